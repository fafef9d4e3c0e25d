"""Lays out plans and runs once, as blocks of plain text that any view can draw."""
