"""Whether the readings of one test bear each other out."""

import math
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property
from itertools import combinations, product
from typing import Literal

from counterpanel_engine.material.grids import YEAR
from counterpanel_engine.material.relevance import terms_of
from counterpanel_engine.quantities.currencies import currency_of
from counterpanel_engine.quantities.measures import SECONDS, unit_named
from counterpanel_engine.quantities.mentions import numbers_in
from counterpanel_engine.quantities.values import SHARE, Measure, Unlike, aligned, size_of
from counterpanel_engine.rounds.seating import is_able, is_dependable
from counterpanel_engine.worksheet import sensitivity
from counterpanel_engine.worksheet.evaluation import Compared
from counterpanel_engine.worksheet.givens import LARGEST_COUNT, Givens
from counterpanel_engine.worksheet.results import unused
from counterpanel_engine.worksheet.structure import joined, only, quantities_of, unknowns_of
from counterpanel_engine.worksheet.types import Quantity, Worksheet
from counterpanel_models.port import Model

Standing = Literal["fails", "lacks", "guesses", "passes"]
"""`guesses`: the outcome turns within the fair range of an assumed number."""
_ORDER: tuple[Standing, ...] = ("fails", "lacks", "guesses", "passes")
_MOST_PLACES = 4


@dataclass(eq=False)
class Reading:
    """One model's lines for one thing that the person counts on. It may take several comparisons."""

    model: Model
    sheet: Worksheet
    reply: tuple[str, str]
    """Its seat and round."""
    left_out: Sequence[Quantity] = ()
    """The amounts that neither it nor its model's other tests took up."""
    focus: Worksheet | None = None
    """The one comparison that another reading bore out."""

    @property
    def is_complete(self) -> bool:
        """It left out no amount of the kinds that it took from the material."""
        return not _of_their_kinds([each for each in quantities_of(self.sheet) if each.place], self.left_out)

    @cached_property
    def standing(self) -> Standing:
        return min(map(standing_of, self._each), key=_ORDER.index)

    @cached_property
    def deciding(self) -> list[Worksheet]:
        """The comparisons that give it its standing."""
        return [each for each in self._each if standing_of(each) == self.standing]

    @cached_property
    def _each(self) -> list[Worksheet]:
        return [self.focus] if self.focus else [only(self.sheet, each) for each in self.sheet.tests]

    @property
    def _weighed(self) -> list[Worksheet]:
        """A small model's idle failure must not hide a number that it rightly lacks."""
        if is_able(self.model) or self.standing == "passes":
            return self.deciding
        return [each for standing in ("fails", "lacks") for each in self._each if standing_of(each) == standing]

    def as_borne_out_by(self, other: "Reading") -> "Reading | None":
        """With the comparison that they share as the deciding one."""
        able = [is_able(each.model) for each in (self, other)]
        # Able models put one test in many ways, and only a failure is given as a figure.
        if all(able) and self.standing == other.standing and self.standing in ("passes", "lacks"):
            return self
        # Small models leave out the same things, and one of them repeats its own slips.
        is_doubtful = self.standing == "passes" or self.model.identity == other.model.identity
        if is_doubtful and not any(able) and not (self.is_complete and other.is_complete):
            return None
        left_out = [*self.left_out, *other.left_out]
        own = [each for each in self._weighed if any(able) or not (_is_prompted(each) or _may_close(each, left_out))]
        shared = (ours for ours, theirs in product(own, other._weighed) if _agree(ours, theirs))
        return replace(self, focus=found) if (found := next(shared, None)) else None


def _is_prompted(sheet: Worksheet) -> bool:
    """It assumes a number that a model wrote into the test's words, from where every later reader may copy it."""
    written = {float(each.number.value) for each in numbers_in(sheet.tests[0].text)}
    return any(each.source == "assumed" and each.value in written for each in quantities_of(sheet))


def _may_close(sheet: Worksheet, amounts: Sequence[Quantity]) -> bool:
    """It fails by no more than one of them."""
    if standing_of(sheet) != "fails" or not (compared := sensitivity.at_the_kindest(sheet)):
        return False
    for each in _of_their_kinds(quantities_of(sheet), amounts):
        with suppress(Unlike):
            units = ((each.unit, 1),) * (each.unit not in ("", SHARE))
            gap, amount = aligned(compared.gap, Measure(abs(Fraction(each.value or 0)), units))
            if size_of(amount) >= size_of(gap):
                return True
    return False


def _agree(first: Worksheet, second: Worksheet) -> bool:
    if (standing := standing_of(first)) != standing_of(second) or standing == "guesses":
        return False
    return _lack_the_same(first, second) if standing == "lacks" else _come_to_the_same(first, second)


def standing_of(sheet: Worksheet) -> Standing:
    """Of a worksheet with one test."""
    if (holds := sheet.tests[0].holds) is None:
        return "lacks"
    return "guesses" if sensitivity.deciding_assumptions(sheet) else "passes" if holds else "fails"


@dataclass
class Trial:
    words: str
    case: int
    """Which part of the material it was read in."""
    readings: list[Reading] = field(default_factory=list)

    @property
    def agreed(self) -> Sequence[Reading]:
        """The readings that settle it. A pass by a model that has been measured as dependable needs no other."""
        pairs = [(own, other) for e, other in combinations(self.readings, 2) if (own := e.as_borne_out_by(other))]
        if len({each.model.identity for each in self.readings}) > 1:
            # A small model that passes a plan twice does not outvote another.
            pairs = [
                (one, other)
                for one, other in pairs
                if one.standing != "passes" or is_able(one.model) or one.model.identity != other.model.identity
            ]
        if pairs:
            return min(pairs, key=lambda pair: _ORDER.index(pair[0].standing))
        all_pass = all(each.standing == "passes" for each in self.readings)
        return [each for each in self.readings if all_pass and is_dependable(each.model)][:1]

    @property
    def doubt(self) -> Reading | None:
        """A reading against the plan that is worth the user's time, though nothing settled it."""
        against = [each for each in self.readings if each.standing != "passes"]
        able = [each for each in against if is_able(each.model)]
        return next((each for each in against if is_dependable(each.model)), able[0] if len(able) > 1 else None)

    @property
    def shown(self) -> Reading:
        return next(iter(self.agreed), self.doubt or self.readings[0])


def note_what_is_left_out(trials: Sequence[Trial], givens: Givens) -> None:
    every = [reading for trial in trials for reading in trial.readings]
    for reading in every:
        reading.left_out = unused(joined(each.sheet for each in every if each.reply == reading.reply), givens)


def _of_their_kinds(used: Iterable[Quantity], amounts: Sequence[Quantity]) -> list[Quantity]:
    kinds = set(map(_kind, used)) - {None}
    return [each for each in amounts if _kind(each) in kinds]


def _kind(quantity: Quantity) -> str | None:
    """None for a date, a time of day or a small count, of which any text has stray ones."""
    if currency_of(quantity.unit):
        return "money"
    if quantity.unit in SECONDS:
        return "length of time"
    if quantity.unit == SHARE or unit_named(quantity.unit):
        return quantity.unit
    is_a_year = YEAR.fullmatch(quantity.written)
    return None if quantity.unit in sensitivity.MOMENTS or is_a_year or (quantity.value or 0) <= LARGEST_COUNT else ""


def _come_to_the_same(first: Worksheet, second: Worksheet) -> bool:
    """By their gap or, since one may count kWh where the other counts km, by where one number would tip both."""
    ours, theirs = (sensitivity.at_the_kindest(each) for each in (first, second))
    if ours and theirs and _have_one_gap(ours, theirs):
        return True
    placed = {(each.place, each.value) for each in quantities_of(second) if each.place and each.value}
    shared = {each.place: each for each in quantities_of(first) if (each.place, each.value) in placed}
    tipping = [[sensitivity.break_even_of(e, q) for e in (first, second)] for q in list(shared.values())[:_MOST_PLACES]]
    known = [(one, other) for one, other in tipping if one and other]
    return len(known) > 1 and all(math.isclose(one, other, rel_tol=1e-4) for one, other in known)


def _have_one_gap(ours: Compared, theirs: Compared) -> bool:
    if not (ours.excess and theirs.excess):
        # Every right figure has no gap.
        return ours.excess == theirs.excess and _is_the_same(ours.left, theirs.left)
    return _is_the_same(ours.gap, theirs.gap)


def _is_the_same(first: object, second: object) -> bool:
    if not (isinstance(first, Measure) and isinstance(second, Measure)):
        return first == second
    try:
        one, other = aligned(first, second)
    except Unlike:
        return False
    return math.isclose(size_of(one), size_of(other), rel_tol=1e-4)


def _lack_the_same(first: Worksheet, second: Worksheet) -> bool:
    ours, theirs = ({term for name in unknowns_of(each) for term in terms_of(name)} for each in (first, second))
    tipping = [sensitivity.break_even(each, sensitivity.is_unknown) for each in (first, second)]
    return bool(ours & theirs) or (bool(tipping[0]) and tipping[0] == tipping[1])
