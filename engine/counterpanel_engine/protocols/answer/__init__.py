"""The direct answer."""
