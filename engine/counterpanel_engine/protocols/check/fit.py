"""For a plan that words no limit as one: a model names what could run out, and code compares the two sides."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from counterpanel_engine.figures.arithmetic import money
from counterpanel_engine.figures.formulas import Step, worked_steps
from counterpanel_engine.figures.recipes import Goal, RecipeWriter
from counterpanel_engine.forms.contract import Form
from counterpanel_engine.protocols.check.cases import with_gaps_marked
from counterpanel_engine.protocols.check.givens import Given, stems
from counterpanel_engine.protocols.check.origins import Origins
from counterpanel_engine.protocols.check.result import Finding, Passed
from counterpanel_engine.protocols.check.translation import Arithmetic, Translation, Worked, steps_form
from counterpanel_engine.rounds import prompts

FEWEST_NUMBERS = 3
_WIDEST_RATIO = 3
"""Sides that lie further apart are seldom the same thing."""


@dataclass(frozen=True)
class FitTest(Translation):
    case: str
    givens: Sequence[Given]

    examples = "check/fit_examples"
    is_a_guess = True

    @property
    def subject(self) -> str:
        return self.case

    def task(self, method: int) -> str:
        return prompts.render("check/fit", case=with_gaps_marked(self.case), method=method)

    def form(self, method: int) -> Form[Arithmetic]:
        return steps_form(needed=None, available=None)

    def work_out(self, arithmetic: str, method: int) -> Worked | None:
        steps = worked_steps(arithmetic, self.case) or {}
        if not ((needed := steps.get("needed")) and (available := steps.get("available"))):
            return None
        unknowns = needed.unknowns + available.unknowns
        known = [each for each in (available, needed) if not each.unknowns]
        # A side that is one of the user's own numbers says what is being counted.
        plain = [given for side in known if not side.working for given in self._behind(side)]
        used = plain or [given for side in known for given in self._behind(side)]
        if not used or not _are_comparable(needed, available) or any(not stems(e) & stems(self.case) for e in unknowns):
            return None
        unit, writer, origins = used[0], RecipeWriter(), Origins(self.givens)
        currency = next((each.currency for each in used if each.currency), "")

        def shown(value: Fraction) -> str:
            return f"{money(value, currency)} {unit.noun if plain else ''}".strip()

        total, goal = origins.formula(needed.term, writer), origins.formula(available.term, writer)
        recipe = writer.recipe(
            total, name="needed", label="What the plan needs", unit=currency, goal=Goal(kind="at_most", bound=goal)
        )
        working = "; ".join(dict.fromkeys(needed.working + available.working)) or shown(known[0].value)
        place = {"quote": unit.sentence.text, "where": unit.sentence.where, "working": working, "recipe": recipe}
        if unknowns:
            told = f"The figure for {unknowns[0]} is not given, so nobody can tell whether the plan fits."
            return Worked.lacking(unknowns[0], Finding(kind="missing_fact", status="open", text=told, **place))
        margin, told = available.value - needed.value, f"Your plan needs {shown(needed.value)}"
        if margin >= 0:
            told += f", and has {shown(available.value)}."
            return Worked(margin, Passed(kind="limit", text=told, **place), may_omit=True)
        told += f", but has only {shown(available.value)}."
        return Worked(margin, Finding(kind="broken_limit", status="open", text=told, **place))

    def _behind(self, side: Step) -> list[Given]:
        return [each for each in self.givens if each.value in side.numbers]


def _are_comparable(needed: Step, available: Step) -> bool:
    if needed.unknowns or available.unknowns:
        return True
    low, high = sorted((needed.value, available.value))
    is_one_kind = bool(needed.units.is_money) == bool(available.units.is_money)
    is_worked = bool(needed.working or available.working) and not needed.numbers >= available.numbers
    return is_one_kind and is_worked and 0 < high <= low * _WIDEST_RATIO
