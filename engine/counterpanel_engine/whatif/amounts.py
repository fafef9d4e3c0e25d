"""How what-if reads and writes a number."""

from counterpanel_engine.material.formulas import Value


def amount(value: float, unit: str = "") -> str:
    """As the check writes money, but without fractions, which are too slow for ten thousand cells."""
    size = abs(value) * (100 if unit == "%" else 1)
    if size < 1e-9:
        digits = "0"
    elif size >= 1e15 or (size < 1 and (unit in ("", "%") or size < 0.1)):
        digits = f"{size:.4g}"
    else:
        digits = f"{size:,.2f}".removesuffix(".00")
        digits = digits.rstrip("0") if "." in digits and unit in ("", "%") else digits
    sign = "−" * (value < 0 and digits != "0")
    return f"{sign}{digits}%" if unit == "%" else f"{sign}{unit}{digits}"


def shown(value: Value, unit: str = "") -> str:
    if isinstance(value, bool):
        return str(value).upper()
    return "not given" if value is None else value if isinstance(value, str) else amount(value, unit)


def number_in(value: Value) -> float | None:
    return None if value is None or isinstance(value, bool | str) else float(value)


def words_in(value: Value) -> str | None:
    return shown(value) if isinstance(value, bool | str) else None
