"""Sizes of files and memory, in words."""


def gigabytes(size: float) -> str:
    return f"{size / 1e9:.1f} GB"
