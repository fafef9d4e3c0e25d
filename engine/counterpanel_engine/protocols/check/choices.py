"""Where one of several things is to be taken, models and code alike are apt to add them all up."""

from collections.abc import Set
from fractions import Fraction

from counterpanel_engine.protocols.check import cues
from counterpanel_engine.protocols.check.limits import Limit, Sides
from counterpanel_engine.protocols.check.translation import Worked

_RIVAL_SHARE = Fraction(2, 3)
"""Things that one chooses between are of about one size."""


def is_a_choice(limit: Limit, case: str) -> bool:
    return limit.is_upper and cues.found("choice", case)


def may_add_rivals(total: Fraction, amounts: Set[Fraction], factors: Set[Fraction], limit: Limit, case: str) -> bool:
    """Whether a total of these amounts may be that of all the things on offer, or twice the price of one."""
    if factors - ({1} if cues.found("twice_over", case) else {1, 2}):
        return False
    dearest = max(amounts, default=Fraction(0))
    return dearest > limit.value / 3 and total - dearest >= dearest * _RIVAL_SHARE


def reading_for_one(usual: Worked | None, amounts: Set[Fraction], limit: Limit, case: str) -> Worked | None:
    """Code's own reading. If the only weight or size that is given is too much, it is so whichever thing is taken."""
    if len(amounts) == 1 and limit.given.noun and not (limit.given.currency or limit.given.span):
        (size,) = amounts
        if size > limit.value:
            return limit.held_against(Sides(size, limit.value, ""))
    total = limit.value - usual.value if usual and usual.value is not None else Fraction(0)
    is_doubled = total / 2 in amounts and may_add_rivals(total, {total / 2}, {Fraction(2)}, limit, case)
    return None if is_doubled else usual
