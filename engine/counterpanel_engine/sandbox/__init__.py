"""Runs Python from models and users on CPython in WebAssembly, with no files, environment or network."""
