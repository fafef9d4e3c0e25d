"""The decision review: what should I do?"""
