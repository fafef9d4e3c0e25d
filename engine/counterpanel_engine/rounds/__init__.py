"""Asks the seats of a round, and retries, replaces and records them."""
