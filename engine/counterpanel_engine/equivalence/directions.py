"""Words that say which way a number goes: profit or loss, over or under, who owes whom."""

import functools
import re
from typing import NamedTuple

from counterpanel_engine.text import UNSPACED

SIGNED = ("outcome", "change")
"""On these, a minus sign says the same as the word. The others set one party against another."""
PAYS = r"(?:(?:re)?pa(?:ys?|id)|g[ia]ves?|[ls]en(?:ds?|t)|transfers?|reimburses?)(?= +(?:back )?(?:to )?(?-i:[A-Z]))"
"""Before a name. It then matters who pays whom."""
OVER = r"over(?! the (?:next|last|past|course|\d)| \w+ (?:hour|day|week|month|year)s)"
"""Not as in "over the next year"."""
# For each axis, the words for one way and for the other: English, then other languages.
_WORDS = {
    "outcome": (
        r"profits?|gain(?:s|ed)?|surplus|in the black"
        r"|gewinn\w*|überschuss|bénéfice|ganancia|beneficio|lucro|guadagno|utile|winst|zysk|прибыл\w+|利润|盈利|赚|利益|黒字",
        r"loss(?:es)?|los(?:e|es|t|ing)|deficit|shortfall|in the red"
        r"|verlust\w*|defizit|perte|déficit|pérdida|prejuízo|perdita|verlies|strata|убыт\w+|亏损?|损失|損失|赤字",
    ),
    "change": (
        r"ris(?:e|es|en|ing)|rose|increas\w+|gr[oe]w(?:s|n|th)?|(?:climb|soar)(?:s|ed)?|appreciat\w+|mark-?up"
        r"|(?:is|are|was|were|go|goes|gone|went|^) ?up(?! to)|(?<!-)(?<!pick )up(?= by|\W*$)"
        r"|steig\w+|(?:an|ge)?stieg\w*|zunahme|hausse|augment\w+|aument\w+|sube|рост|вырос\w*|增加|增长|上涨|増加|上昇",
        r"f[ae]ll(?:s|en|ing)?|drop(?:s|ped)?|decreas\w+|declin\w+|reduc\w+|shr[iau]nks?|depreciat\w+|discount"
        r"|slump(?:s|ed)?|plung\w+|dip(?:s|ped)|tumbl(?:es|ed)|contraction|mark-?down"
        r"|(?:is|are|was|were|go|goes|gone|went|^) ?down(?! to| payment)|down(?= by|\W*$)"
        r"|s[iau]nkt?|gesunken|fällt|rückgang|abnahme|baisse|diminu\w+|disminu\w+|baja|сниж\w+|падени\w|减少|下降|下跌|減少",
    ),
    "size": (
        r"more|extra|higher|greater|larger|bigger|longer|taller|heavier|older|dearer|costlier|further|farther|warmer"
        rf"|(?<!left ){OVER}|above|excess|exceed(?:s|ed)?|too (?:many|much|long)|over(?:spen|charg|pa[iy])\w*"
        r"|mehr|teurer|über|de plus|plus cher|más|больше|дороже|多|贵",
        r"less|fewer|lower|smaller|shorter|lighter|younger|cheaper|closer|colder|cooler|under|below|short|saves?"
        r"|too (?:few|little)|under(?:spen|charg|pa[iy])\w*|weniger|billiger|günstiger|unter|moins|menos|меньше|дешевле"
        r"|(?<![多减])少|便宜",
    ),
    "speed": ("faster|quicker|schneller", "slower|slowly|langsamer"),
    "time": ("later?|später|plus tard", "earlier|early|sooner|ago|früher|plus tôt"),
    "lead": ("ahead|wins?|won|beats?|leads|better", "behind|trails|worse"),
    "owing": (
        r"owes?|owing|debts?|arrears|overdra\w+|schulde[nt]|doit|dette|debe|deuda|долг|долж\w+|欠|debit(?:ed)?"
        rf"|{PAYS}",
        r"(?:is|are|am|was|were) owed|credit|refund(?:ed)?|guthaben",
    ),
    "latitude": (r"north(?:wards?)?", r"south(?:wards?)?"),
    "longitude": (r"east(?:wards?)?", r"west(?:wards?)?"),
    "height": (r"upwards|uphill|upstream", r"downwards?|downhill|downstream"),
    "side": ("to the right|clockwise", "to the left|(?:anti|counter)-?clockwise"),
}
_SPACED = rf"(?![{UNSPACED}])[^\W\d]"


class Direction(NamedTuple):
    axis: str
    sign: int

    @property
    def opposite(self) -> "Direction":
        return Direction(self.axis, -self.sign)


@functools.cache
def pattern() -> re.Pattern[str]:
    ways = "|".join(f"(?P<{axis}_{at}>{words})" for axis, both in _WORDS.items() for at, words in enumerate(both))
    edge = rf"(?-i:(?<!{_SPACED})|(?!{_SPACED}))"
    return re.compile(f"{edge}(?:{ways}){edge}", re.IGNORECASE)


def directions_in(passage: str) -> frozenset[Direction]:
    named = ((found.lastgroup or "").partition("_") for found in pattern().finditer(passage))
    return frozenset(Direction(axis, 1 if at == "0" else -1) for axis, _, at in named)
