"""Keeps a minus sign on the same line as its number."""

import re

SIGNED = re.compile(r"(?<![\w)\]%-])([-−–])([A-Z]{0,3}[$€£¥₹]?\.?\d[\d,.]*)")
JOINER = "\u2060"


def joined(text: str) -> str:
    return SIGNED.sub(rf"\1{JOINER}\2", text)


def with_true_minus(text: str) -> str:
    """Word breaks a line after any hyphen, and some of its fonts draw a joiner as a box."""
    return SIGNED.sub(r"−\2", text)
