"""Reads, finds and writes GGUF files."""
