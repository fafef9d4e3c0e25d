"""Plain data as JSON, which is how it leaves the sandbox. A pickle from there could not be trusted."""

import json
from collections import deque
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from typing import Any

DEEPEST = 50
_READERS: dict[str, Callable[[Any], object]] = {
    "int": lambda digits: int(digits, 16),
    "tuple": tuple,
    "set": set,
    "frozenset": frozenset,
    "dict": dict,
    "bytes": bytes.fromhex,
    "complex": lambda parts: complex(*parts),
    "decimal": Decimal,
    "fraction": lambda parts: Fraction(int(parts[0]), int(parts[1])),
}


class NotPlain(Exception):
    """It holds an object that only the sandbox knows, or holds itself."""


def written(value: object) -> str:
    return json.dumps(_tagged(value, 0))


def read(line: str) -> Any:
    return json.loads(line, object_pairs_hook=lambda pairs: _READERS[pairs[0][0]](pairs[0][1]))


def _tagged(value: object, depth: int) -> object:
    if value is None or isinstance(value, bool | float | str):
        return value
    if isinstance(value, int):
        # Python refuses to write a very long number in decimal.
        return value if value.bit_length() < 64 else {"int": hex(value)}
    if depth >= DEEPEST:
        raise NotPlain
    if isinstance(value, dict):
        return {"dict": [[_tagged(key, depth + 1), _tagged(each, depth + 1)] for key, each in value.items()]}
    if isinstance(value, list | deque):
        return [_tagged(each, depth + 1) for each in value]
    for kind in (tuple, set, frozenset):
        if isinstance(value, kind):
            return {kind.__name__: [_tagged(each, depth + 1) for each in value]}
    if isinstance(value, bytes | bytearray):
        return {"bytes": value.hex()}
    if isinstance(value, complex):
        return {"complex": [value.real, value.imag]}
    if isinstance(value, Decimal):
        return {"decimal": str(value)}
    if isinstance(value, Fraction):
        return {"fraction": [_tagged(value.numerator, depth), _tagged(value.denominator, depth)]}
    raise NotPlain
