"""How what-if reads and writes a number."""

from fractions import Fraction

from counterpanel_engine.figures.arithmetic import money
from counterpanel_engine.material.formulas import Value


def amount(value: float, unit: str = "") -> str:
    if abs(value) >= 1e15:
        return f"{value:.4g}"
    exact = Fraction(f"{value * (100 if unit == '%' else 1):.12g}") if abs(value) > 1e-9 else Fraction(0)
    return f"{money(exact, '')}%" if unit == "%" else money(exact, unit)


def shown(value: Value, unit: str = "") -> str:
    if isinstance(value, bool):
        return str(value).upper()
    return "not given" if value is None else value if isinstance(value, str) else amount(value, unit)


def number_in(value: Value) -> float | None:
    return None if value is None or isinstance(value, bool | str) else float(value)


def words_in(value: Value) -> str | None:
    return shown(value) if isinstance(value, bool | str) else None
