"""Carries a planned run out, and estimates its progress."""
