"""The audit loop: is this answer right?"""
