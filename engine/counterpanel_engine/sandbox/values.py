"""The plain data that goes into a function and comes out of it."""

import ast
import json
import math
import warnings
from decimal import Decimal
from fractions import Fraction
from typing import Any

_DEEPEST = 40
_LONGEST_LITERAL = 100_000
_SHOWN_CHARS = 400
_SEQUENCES, _SETS = (list, tuple), (set, frozenset)
_Number = int | float | Decimal | Fraction


class _JsonNames(ast.NodeTransformer):
    def visit_Name(self, node: ast.Name) -> ast.AST:
        constants = {"true": True, "false": False, "null": None, "NaN": math.nan, "Infinity": math.inf}
        return ast.Constant(constants[node.id]) if node.id in constants else node


def read_literal(text: str) -> Any:
    """A value written as JSON, as Python, or as a mix of the two. Raises ValueError."""
    try:
        try:
            value = json.loads(text)
        except ValueError:
            with warnings.catch_warnings(action="ignore"):
                tree = ast.parse(text.strip() if len(text) < _LONGEST_LITERAL else "", mode="eval")
            value = ast.literal_eval(_JsonNames().visit(tree))
    except (SyntaxError, TypeError, RecursionError, MemoryError):
        raise ValueError(text) from None
    if not is_plain(value):
        raise ValueError(text)
    return value


def is_plain(value: object, depth: int = 0) -> bool:
    if isinstance(value, dict):
        value = [*value, *value.values()]
    if isinstance(value, _SEQUENCES + _SETS):
        return depth < _DEEPEST and all(is_plain(each, depth + 1) for each in value)
    if isinstance(value, str):
        return value.isascii() or not any("\ud800" <= char <= "\udfff" for char in value)
    return value is None or isinstance(value, int | float | complex | bytes | Decimal | Fraction)


def shown(value: object) -> str:
    try:
        text = repr(value)
    except ValueError:
        return "a value with a number of over 4,300 digits"
    return text if len(text) <= _SHOWN_CHARS else f"{text[:_SHOWN_CHARS]}… ({len(text):,} characters)"


def is_as_expected(actual: Any, expected: Any) -> bool:
    """JSON has no tuple, set or numeric key, so an expected list or text key stands for those too."""
    if isinstance(actual, bool) or isinstance(expected, bool):
        return actual is expected
    if isinstance(actual, _Number) and isinstance(expected, _Number):
        return _same_number(actual, expected)
    if isinstance(actual, _SETS) and isinstance(expected, _SEQUENCES + _SETS):
        members = [tuple(each) if isinstance(each, list) else each for each in expected]
        try:
            return len(members) == len(actual) and set(members) == actual
        except TypeError:
            return False
    if isinstance(actual, _SEQUENCES) and isinstance(expected, _SEQUENCES):
        return len(actual) == len(expected) and all(map(is_as_expected, actual, expected))
    if isinstance(actual, dict) and isinstance(expected, dict):
        keyed = {key if key in expected else shown(key): each for key, each in actual.items()}
        same_keys = len(keyed) == len(actual) and keyed.keys() == expected.keys()
        return same_keys and all(is_as_expected(keyed[key], expected[key]) for key in keyed)
    return bool(actual == expected)


def _same_number(first: _Number, second: _Number) -> bool:
    if isinstance(first, int) and isinstance(second, int):
        return first == second
    try:
        ours, theirs = float(first), float(second)
    except (OverflowError, ValueError):
        return False
    if ours.is_integer() and theirs.is_integer():
        return first == second
    return math.isclose(ours, theirs, rel_tol=1e-9, abs_tol=1e-12) or (math.isnan(ours) and math.isnan(theirs))
