"""One written amount: a numeral of any kind with its currency and multiplier."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction

from counterpanel_engine.equivalence.number_words import CJK, ENGLISH, read_cjk, read_english
from counterpanel_engine.equivalence.numbers import Number, read_digits
from counterpanel_engine.text import UNSPACED

PERCENT = Fraction(1, 100)
# Words for 10^12 in other languages are left out: a German Billion is not an English one.
_MULTIPLIER_WORDS: dict[Fraction | int, str] = {
    PERCENT: "%|percent|per cent|pct|prozent|pour cent|por ciento|por cento|procent|процентов|процента",
    Fraction(1, 1000): "‰|per mille",
    12: "dozen|dutzend|douzaine|douzaines|docena|docenas|dozzina|dozzine|dúzia|dúzias|dozijn|дюжин",
    100: "hundred",
    10**3: "thousand|tausend|tsd.|tsd|тыс.|тыс|тысяч|тысячи",
    10**5: "lakh|lakhs|hundred thousand",
    10**6: "million|millions|millionen|millones|millón|milhões|milhão|milioni|milione|miljoen|mio.|mio|mn|mln|млн"
    "|миллион|миллиона|миллионов",
    10**7: "crore|crores",
    10**8: "hundred million",
    10**9: "billion|bn|bln|mld|milliard|milliards|milliarde|milliarden|miliardi|miljard|mrd.|mrd|млрд",
    10**12: "trillion",
}
_MULTIPLIERS = {word: Fraction(value) for value, words in _MULTIPLIER_WORDS.items() for word in words.split("|")}
_LETTERS = {"k": 10**3, "K": 10**3, "m": 10**6, "M": 10**6, "MM": 10**6, "b": 10**9, "B": 10**9, "T": 10**12}
_CURRENCIES = {
    written: currency
    for currency, forms in {
        "$": "$|US$|USD|dollar|dollars|US dollars|美元|ドル",
        "€": "€|EUR|euro|euros|евро|欧元",
        "£": "£|GBP|pounds sterling",
        "¥": "¥|JPY|yen|円",
        "₹": "₹|INR|Rs.|rupees",
        "₩": "₩|KRW|원",
        "₽": "₽|RUB|руб",
        "CNY": "CNY|RMB|yuan|元",
        "CAD": "CAD|CA$|C$|Canadian dollars",
        "AUD": "AUD|AU$|A$|Australian dollars",
        "NZD": "NZD|NZ$",
        "HKD": "HKD|HK$",
        "SGD": "SGD|S$",
        "MXN": "MXN|MX$",
        "BRL": "BRL|R$",
        "ZAR": "ZAR|rand",
        "MYR": "MYR|ringgit",
        "IDR": "IDR|rupiah",
        "KES": "KES|KSh",
        "GHS": "GHS|GH₵|₵|cedis",
        "PLN": "PLN|zł|złoty|zloty|zlotys",
        "HUF": "HUF|forint|forints",
        "NGN": "NGN|naira",
        "CZK": "CZK|Kč|koruna",
        **{own: own for own in ("CHF", "SEK", "NOK", "DKK", "AED", "SAR", "QAR", "EGP", "PKR")},
        "kr": "kr|kroner|kronor",
        **{own: own for own in ("₺", "₪", "₫", "₴", "₦", "₱")},
        "฿": "฿|baht",
    }.items()
    for written in forms.lower().split("|")
}
# One character for one, so that positions in the text hold.
TYPOGRAPHY = str.maketrans("−’\u00a0\u202f\u2009⁄٫٬٪％＄￥￡．", "-'   /.,%%$¥£.")
LETTER = rf"(?![{UNSPACED}\uac00-\ud7af])[^\W\d_¼-¾⅐-⅞]"


def _any_of(words: Iterable[str]) -> str:
    longest_first = sorted(words, key=len, reverse=True)
    return f"(?i:{'|'.join(map(re.escape, longest_first))})"


_WORD_END = rf"(?:(?<!{LETTER})|(?!{LETTER}))"
_SIGNS = _any_of(form for form in _CURRENCIES if not form.isalpha() or (len(form) == 3 and form.isascii()))
# These count only before a sum and in this case: R32 is a name, and 2rs is algebra.
_SHORT_SIGNS = {"RM": "MYR", "Rs": "₹", "Rp": "IDR", "R": "ZAR"}
AMOUNT = re.compile(
    rf"""(?:(?<![A-Za-z])(?P<currency>{_SIGNS}|(?:RM|Rs|Rp)(?=\ ?\d)|R(?=\d{{3}}|\d\d?[,.]\d\d))\ ?(?P<minus>-)?)?
    (?: (?P<out_of_100>百分之)?(?P<cjk>{CJK})
      | (?:(?P<whole>\d{{1,20}})\ )?(?P<numerator>\d{{1,200}})/(?P<denominator>\d{{1,200}})(?![\d/]|[.,]\d)
      | (?:(?P<units>\d{{1,20}})\ ?)?(?P<vulgar>[¼-¾⅐-⅞])
      | (?P<digits>\d{{1,3}}(?:\ \d{{3}}(?!\d)){{1,30}}(?:[.,]\d{{1,200}})?
                  |\d{{1,1000}}+(?:[.,'_]\d{{1,1000}}+){{0,30}}+|\.\d{{1,200}}+)
        (?:(?:[eE]|\ ?[x×*·]\ ?10\^)(?P<exponent>[-+]?\d{{1,3}}(?!\d)|(?<=\^)\([-+]?\d{{1,3}}\)))?
      | (?<!{LETTER})(?P<english>(?i-x:{ENGLISH})) )
    (?: \ ?(?P<multiplier>{_any_of(_MULTIPLIERS)}){_WORD_END} | (?<=\d)(?P<letter>MM|[kKmMbBT])(?![\w/^²³]) )?
    (?: \ ?(?P<named>{_any_of(_CURRENCIES)}){_WORD_END}(?!\d) )?""",
    re.VERBOSE,
)


@dataclass(frozen=True)
class Amount:
    figure: Number
    multiplier: Fraction
    currency: str
    end: int

    @property
    def number(self) -> Number:
        return self.figure.times(self.multiplier)


def read_amount(found: re.Match[str], *, letters: str) -> Amount | None:
    """A match of AMOUNT. `letters` are those that multiply without a currency: 5m is metres, $5m is not."""
    if (figure := _figure(found)) is None:
        return None
    before, after = (_CURRENCIES.get((found[group] or "").lower(), "") for group in ("currency", "named"))
    before = _SHORT_SIGNS.get(found["currency"], before)
    narrowed = (before == "$" and after in ("CAD", "AUD", "NZD", "HKD", "SGD", "MXN")) or before + after == "¥CNY"
    if before and after and before != after and not narrowed:
        return None
    currency, end = after or before, found.end()
    multiplier = _MULTIPLIERS.get(found["multiplier"].casefold()) if found["multiplier"] else Fraction(1)
    if multiplier is None:
        return None
    if multiplier == 1 and (scale := _MULTIPLIERS.get((found["english"] or "").lower().rpartition(" ")[2], 0)) > 100:
        # Kept apart so that it can hold for both ends of "two to three million".
        figure, multiplier = figure.times(1 / Fraction(scale)), Fraction(scale)
    if found["out_of_100"]:
        multiplier = PERCENT
    if letter := found["letter"]:
        if currency or letter in letters:
            multiplier = Fraction(_LETTERS[letter])
        else:
            end = found.start("letter")
    return Amount(figure.times(-1 if found["minus"] else 1), multiplier, currency, end)


def _figure(found: re.Match[str]) -> Number | None:
    if found["cjk"]:
        return read_cjk(found["cjk"])
    if found["english"]:
        return read_english(found["english"])
    if found["vulgar"]:
        part = Fraction(unicodedata.numeric(found["vulgar"])).limit_denominator(10)
        return Number(int(found["units"] or 0) + part)
    if found["numerator"]:
        denominator = int(found["denominator"])
        return (
            Number(int(found["whole"] or 0) + Fraction(int(found["numerator"]), denominator)) if denominator else None
        )
    # Python refuses to convert much longer runs of digits.
    if len(found["digits"]) > 2000 or (number := read_digits(found["digits"])) is None:
        return None
    return number.times(Fraction(10) ** int((found["exponent"] or "0").strip("()")))
