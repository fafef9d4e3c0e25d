"""What the judge must write. Code narrows the choices, so that a judgment cannot contradict itself or a finding."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated

from pydantic import Field

from counterpanel_engine import text
from counterpanel_engine.forms.base import Rejected
from counterpanel_engine.forms.composites import Group, Listing
from counterpanel_engine.forms.contract import CONFIDENCE, Confidence, Contract, Form, Restatement, UpTo, layout
from counterpanel_engine.forms.leaves import Choice
from counterpanel_engine.protocols.check import cues
from counterpanel_engine.protocols.review.result import Ruling, Verdict

PLAN_BRANCHES = {"start": "First step", "met": "If the first step succeeds", "missed": "If the first step fails"}
MENDED = "Your changed plan passes the check."
"""Ends the first step after a flaw. Left to choose, a judge goes ahead once something else has been settled."""
_ONCE_MENDED = {
    "action": "Decide again with the new figures, since this advice is about the plan as it stands.",
    "entry": MENDED,
    "exit": "You have decided.",
}
_NEVER_MENDED = "No change that you can accept passes the check."
"""A small judge cannot imagine the flaw gone: it would repeat it as the outcome, or give up over something else."""
_UNSETTLED: Ruling = "needs_more_evidence"
# A small judge has forgotten the brief by now, and goes by the heading.
_OPTION_WHEN_ALL_PASSED = "Every test of your figures passed. So the best option is"
_RULING_WHEN_ALL_PASSED = (
    "Every test passed, and a mere worry overturns nothing. Ruling (retain, needs more evidence, or overturn)"
)
_VERDICT_WHEN_ALL_PASSED = (
    "Every test passed, and a mere worry is no reason to wait. Verdict (GO, or HOLD for a real flaw)"
)


class ConclusionRuling(Contract):
    challenge: str = Field(title="Strongest challenge to it")
    ruling: Ruling = Field(title="Ruling in the light of it (overturn, needs more evidence, or retain)")


class BlockerAnswer(Contract):
    answer: Restatement = Field(title="How you can deal with it")


class Step(Contract):
    action: Restatement = Field(title="What to do")
    entry: Restatement = Field(title="What must be true before starting it")
    exit: Restatement = Field(title="The measurable target that ends it")


class Ruled(Contract):
    recommendation: Restatement = Field(title="The fact that decides your case, in one sentence")
    option: str = Field(title="So the best option is")
    rulings: list[ConclusionRuling] = Field(title="Rulings")
    blocker_answers: list[BlockerAnswer] = Field(default=[], title="Blockers")
    questions: Annotated[list[Restatement], UpTo(2)] = Field(title="Questions to settle first", min_length=1)
    plan: list[Step] = Field(title="Plan")
    hard_stop: Restatement = Field(title="Hard stop, the condition under which to give up for good")
    risks: Annotated[list[Restatement], UpTo(2)] = Field(title="Remaining risks", min_length=1)
    verdict: Verdict = Field(title="Verdict (GO if safe to act on, HOLD if something must be settled first)")
    confidence: Confidence = Field(title=CONFIDENCE)


def _given(sentence: str) -> Choice:
    return Choice.of([sentence], open_to_remote=True)


def stops(option: str) -> bool:
    """Whether it leaves the user's plan undone."""
    return cues.found("stops", text.wording(option))


@dataclass(frozen=True)
class Docket:
    """What the judge has to rule on."""

    challenges: Mapping[str, Sequence[str]]
    """For each conclusion, the most held first, those that were aimed at it."""
    options: Sequence[str] = ()
    blockers: Sequence[str] = ()
    flaw: str | None = None
    """The first finding that holds the plan."""
    all_passed: bool = False
    is_a_gap: bool = False
    """That finding is a missing fact, so the plan may yet be sound."""

    @property
    def choices(self) -> list[str]:
        every = list(dict.fromkeys([*self.challenges, *self.options]))
        return [each for each in every if self.flaw and stops(each)] or every

    def form(self) -> Form[Ruled]:
        branches = list(PLAN_BRANCHES.values())
        steps = [layout(Step).about(branch) for branch in branches]
        if self.flaw:
            mend = "How to get that figure" if self.is_a_gap else "What to change so that this is no longer so"
            first = layout(Step).having(exit=_given(MENDED)).headed(action=mend)
            steps[0] = first.about(f"{branches[0]}, to deal with this: {self.flaw}")
            steps[1] = steps[1].having(**{key: _given(each) for key, each in _ONCE_MENDED.items()})
        group = layout(Ruled).having(
            option=Choice.of(self.choices),
            rulings=self._rulings(None, "HOLD"),
            blocker_answers=Listing.exactly(
                [layout(BlockerAnswer).about(f"Blocker: {each}") for each in self.blockers]
            ),
            plan=Listing.exactly(steps),
        )
        if self.flaw:
            group = group.having(hard_stop=_given(_NEVER_MENDED))
        if not self.blockers:
            group = group.without("blocker_answers")
        if self.all_passed:
            group = group.headed(option=_OPTION_WHEN_ALL_PASSED, verdict=_VERDICT_WHEN_ALL_PASSED)
        return Form(Ruled, group.narrowed_to(*self._variants(group)))

    def check(self, ruled: Ruled) -> None:
        """For a remote seat, which no grammar holds to these rules."""
        rulings = dict(zip(self.challenges, (each.ruling for each in ruled.rulings), strict=True))
        if rulings.get(ruled.option) == "overturn":
            raise Rejected("it recommended an option that it had overturned")
        if self.options and any(ruling == "retain" for each, ruling in rulings.items() if each != ruled.option):
            raise Rejected("it retained an option other than the one that it recommended")
        if ruled.verdict == "GO" and rulings.get(ruled.option) != "retain" and not self.flaw:
            raise Rejected("it said GO but did not retain the conclusion that it recommended")

    def _variants(self, group: Group) -> Iterator[Group]:
        for option in self.choices:
            verdicts: list[Verdict] = ["GO", "HOLD"] if option in self.challenges and not self.flaw else ["HOLD"]
            for verdict in verdicts:
                only = {"option": group["option"].only(option), "verdict": group["verdict"].only(verdict)}
                yield group.having(rulings=self._rulings(option, verdict), **only)

    def _rulings(self, option: str | None, verdict: Verdict) -> Listing:
        parts = []
        for conclusion, challenges in self.challenges.items():
            is_held_up = self.flaw and not stops(conclusion)
            offered = Choice.of([self.flaw] if self.flaw and is_held_up else challenges, open_to_remote=True)
            ruling = layout(ConclusionRuling)
            if self.all_passed and not stops(conclusion):
                # Any other ruling rules out a GO, so the reminder at the verdict would come too late.
                ruling = ruling.headed(ruling=_RULING_WHEN_ALL_PASSED)
            allowed = ruling["ruling"].only(*self._allowed(conclusion, option, verdict))
            parts.append(ruling.having(challenge=offered, ruling=allowed).about(f"Conclusion: {conclusion}"))
        return Listing.exactly(parts)

    def _allowed(self, conclusion: str, option: str | None, verdict: Verdict) -> set[Ruling]:
        allowed: set[Ruling] = {"retain", _UNSETTLED, "overturn"}
        if self.flaw and not stops(conclusion):
            # With no way to stop on offer, going ahead is recommended once it is mended.
            return {_UNSETTLED if self.is_a_gap or not any(map(stops, self.choices)) else "overturn"}
        if self.flaw:
            # A flaw in the plan is no reason to overturn the advice to stop.
            allowed.remove("overturn")
        if conclusion == option:
            return {"retain"} if verdict == "GO" or self.flaw else allowed - {"overturn"}
        return allowed - {"retain"} if option and self.options else allowed
