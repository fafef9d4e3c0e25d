"""The check: finds flaws in the user's own words and files by working them out. It also opens every review."""
