"""Reads one number, with its multiplier and unit, exactly."""

import re
import unicodedata
from dataclasses import dataclass
from fractions import Fraction

_LONGEST = 200
_MULTIPLIERS = {
    **dict.fromkeys(["%", "percent", "per cent"], Fraction(1, 100)),
    "‰": Fraction(1, 1000),
    "dozen": Fraction(12),
    "hundred": Fraction(100),
    "thousand": Fraction(10**3),
    "million": Fraction(10**6),
    "billion": Fraction(10**9),
    "trillion": Fraction(10**12),
    "万": Fraction(10**4),
    **dict.fromkeys(["億", "亿"], Fraction(10**8)),
}
_CURRENCIES = {"dollar": "$", "usd": "$", "euro": "€", "eur": "€", "gbp": "£", "yen": "¥", "jpy": "¥"}
# Words after a number that change its value or its meaning, and so are no unit.
_NOT_A_UNIT = re.compile(
    r"\b(or|to|and|not|is|no|than|less|fewer|plus|minus|times|squared|cubed|factorial|over|below|under|at|pi|grand|lakh"
    r"|crore|half|halves|(third|quarter|fourth|fifth|tenth|hundredth|dozen|hundred|thousand)s?|th|nd|rd|st|bc|bce|am|pm"
    r"|[kbeinxyz]|bn|mn|mio|mrd|mil|mille|tausend|\w*(ill[ií][oóa]|ilh[ãõ])\w*|pro[cz]ent\w*|cento?|ciento|percent\w*)\b"
    r"|[π千百兆万億亿割만억]|тыс|млн|млрд|миллион|процент",
    re.IGNORECASE,
)
_DIGITS = r"\d[\d,.' ]*\d|\d|\.\d+"
_NUMBER = re.compile(
    rf"""(?P<sign>[-+]?)(?P<currency>[$€£¥]?)\ ?(?P<inner_sign>-?)
    (?: (?:(?P<whole>\d+)\ )?(?P<numerator>\d+)\ ?/\ ?(?P<denominator>\d+)
      | (?P<digits>{_DIGITS})(?:(?:[eE]|\ ?[x×*]\ ?10\^)(?P<exponent>[-+]?\d{{1,3}}))? )
    \ ?(?P<multiplier>(?i:{"|".join(_MULTIPLIERS)})(?![a-z]))?
    \ ?(?P<unit>[$€£¥]|(?:[^\W\d_]|°)(?:[^\W\d_]|[ /°'-]|\^\d)*)?""",
    re.VERBOSE,
)


@dataclass(frozen=True)
class Number:
    value: Fraction
    rounding: Fraction = Fraction(0)
    """Half of the last place, for a decimal of three or more significant digits."""

    def matches(self, other: "Number") -> bool:
        gap = abs(self.value - other.value)
        # Only the coarser of two decimals can be a rounding of the other.
        return gap == 0 or any(
            gap <= rounded.rounding and (not full.rounding or full.rounding < rounded.rounding)
            for rounded, full in ((self, other), (other, self))
        )


@dataclass(frozen=True)
class Quantity:
    number: Number
    currency: str
    unit: str


def plain(answer: str) -> str:
    """Without LaTeX, Markdown and typographic forms."""
    answer = re.sub("[⁰¹²³⁴-⁹⁻]+", lambda raised: "^" + raised[0], answer)
    answer = re.sub("(?<=\\d)(?=[¼-¾⅐-⅞])", " ", answer)
    answer = unicodedata.normalize("NFKC", answer).translate({0x2212: "-", 0x2044: "/", 0x2019: "'"})
    answer = re.sub(r"(?<=\d)(?=\\[dt]?frac)", " ", answer)
    answer = re.sub(r"\\[dt]?frac\{(\d+)\}\{(\d+)\}", r"\1/\2", answer)
    answer = re.sub(r"\\(?:text|mathrm|boxed)\{([^{}]*)\}", r"\1", answer)
    answer = re.sub(r"\\([$%])", r"\1", answer).replace("{,}", ",")
    return re.sub(r"\\[()\[\]]|(?<!\d)\*\*|\*\*(?![\d (-])", "", answer)


def read_quantity(answer: str) -> Quantity | None:
    if len(answer) > _LONGEST:
        return None
    cleaned = " ".join(plain(answer).split()).removesuffix(".").removesuffix("。")
    found = _NUMBER.fullmatch(re.sub(r"^\$(.+)\$$", r"\1", cleaned))
    if not found or (found["sign"] and found["inner_sign"]):
        return None
    unit, currency = (found["unit"] or "").strip(), found["currency"]
    # "5M" may be five million, and "$5m" is.
    if _NOT_A_UNIT.search(unit) or unit in ("M", "MM", "T") or (currency and unit == "m"):
        return None
    unit = unit.lower().removesuffix("s") if len(unit) > 3 else unit
    if named := _CURRENCIES.get(unit.lower(), unit if unit in _CURRENCIES.values() else ""):
        if currency not in ("", named):
            return None
        currency, unit = named, ""
    scale = _MULTIPLIERS.get((found["multiplier"] or "").lower(), Fraction(1))
    scale *= Fraction(10) ** int(found["exponent"] or 0)
    sign = -1 if "-" in (found["sign"], found["inner_sign"]) else 1
    if (number := _number(found)) is None:
        return None
    return Quantity(Number(sign * number.value * scale, number.rounding * scale), currency, unit)


def _number(found: re.Match[str]) -> Number | None:
    if found["digits"] is None:
        denominator = int(found["denominator"])
        if not denominator:
            return None
        return Number(int(found["whole"] or 0) + Fraction(int(found["numerator"]), denominator))
    # A lone comma or point before three digits is read as in English: 1,234 is whole and 1.234 is not.
    for point, groups in ((".", ",' "), (",", ".' ")):
        whole, _, decimals = found["digits"].partition(point)
        if re.fullmatch(rf"\d*|[1-9]\d{{0,2}}([{groups}])(\d{{3}}\1)*\d{{3}}", whole) and re.fullmatch(
            r"\d*", decimals
        ):
            digits = re.sub(r"\D", "", whole) + decimals
            value = Fraction(int(digits), 10 ** len(decimals))
            # A whole number is exact even when written 12.0.
            rounds = len(str(int(digits))) >= 3 and value.denominator > 1
            return Number(value, Fraction(1, 2 * 10 ** len(decimals)) if rounds else Fraction(0))
    return None
