"""What each seat of a review must write."""

from collections.abc import Sequence
from typing import Annotated, Self

from pydantic import Field, model_validator

from counterpanel_engine.forms.composites import Group, Listing
from counterpanel_engine.forms.contract import (
    CONFIDENCE,
    Confidence,
    Contract,
    Form,
    Phrase,
    Restatement,
    Sentence,
    UpTo,
    layout,
)
from counterpanel_engine.forms.leaves import Choice, Line
from counterpanel_engine.protocols.review.result import Decision, Ruling, Verdict

# Two labels that start with the same word would draw a small model to both.
_SIGNALS = Choice({"proceed": "safe", "proceed_with_caution": "risky", "block": "unsafe"})
_VERDICT_ON_A_WRONG_SUM = "Their sum is wrong. Unless the right figure changes nothing, the verdict is HOLD. Verdict"


class Hire(Contract):
    name: Annotated[str, Line("NAME", tokens=6)] = Field(title="Job title")
    focus: Sentence = Field(title="Their question, in under 15 words")


class Hiring(Contract):
    specialists: list[Hire] = Field(title="Experts")


class BlindReport(Contract):
    # Without a line of thought to support, a small model writes one argument for each option.
    reading: Restatement = Field(title="What matters most in their case, and the course that it calls for")
    arguments: list[Sentence] = Field(title="Three arguments for that course", min_length=3, max_length=3)
    risks: list[Sentence] = Field(title="Two risks or unchecked assumptions in that course", min_length=2, max_length=2)
    warning: Sentence = Field(title="One sign that would show me to be wrong")
    conclusion: Phrase = Field(title="So my advice is")
    confidence: Confidence = Field(title=CONFIDENCE)


class Challenge(Contract):
    oppositions: list[Sentence] = Field(title="Three reasons why this advice could fail", min_length=3, max_length=3)
    overestimated: list[Sentence] = Field(title="Two things that the experts overestimate", min_length=2, max_length=2)
    underestimated: list[Sentence] = Field(title="One thing that they underestimate", min_length=1, max_length=1)
    contradictions: Annotated[list[Sentence], UpTo(2)] = Field(title="Does one report contradict another?")
    blind_spots: Annotated[list[Sentence], UpTo(2)] = Field(
        title="Questions that nobody has asked, about facts that are missing", min_length=1
    )
    blockers: Annotated[list[Sentence], UpTo(2)] = Field(
        title="Is there a flaw so grave that the person must not act until it is fixed?"
    )
    decision: Annotated[Decision, _SIGNALS] = Field(title="So acting on the advice now is (risky, safe or unsafe)")
    confidence: Confidence = Field(title=CONFIDENCE)

    @model_validator(mode="after")
    def _block_names_a_blocker(self) -> Self:
        if self.decision == "block" and not self.blockers:
            raise ValueError("it said block but named no blocker")
        return self


class ConclusionRuling(Contract):
    challenge: str = Field(title="Strongest challenge to it")
    ruling: Ruling = Field(title="Ruling in the light of it (overturn, needs more evidence, or retain)")


class BlockerAnswer(Contract):
    answer: Restatement = Field(title="How to deal with it")


class Step(Contract):
    action: Restatement = Field(title="What to do")
    entry: Restatement = Field(title="What must be true before starting it")
    exit: Restatement = Field(title="The measurable target that ends it")


class Ruled(Contract):
    rulings: list[ConclusionRuling] = Field(title="Rulings")
    blocker_answers: list[BlockerAnswer] = Field(default=[], title="Blockers")
    questions: Annotated[list[Restatement], UpTo(2)] = Field(title="Questions to settle first", min_length=1)
    plan: list[Step] = Field(title="Plan")
    hard_stop: Restatement = Field(title="Hard stop, the condition under which to give up for good")
    risks: Annotated[list[Restatement], UpTo(2)] = Field(title="Remaining risks", min_length=1)
    recommendation: Restatement = Field(title="So my advice to them, in one sentence, is")
    verdict: Verdict = Field(title="Verdict (GO if safe to act on, HOLD if something must be settled first)")
    confidence: Confidence = Field(title=CONFIDENCE)

    @model_validator(mode="after")
    def _go_retains_something(self) -> Self:
        if self.verdict == "GO" and all(each.ruling != "retain" for each in self.rulings):
            raise ValueError("it said GO but retained no conclusion")
        return self


PLAN_BRANCHES = {
    "start": "First step",
    "met": "If the first step succeeds",
    "missed": "If the first step fails",
}


def hiring_form(count: int) -> Form[Hiring]:
    return Form.of(Hiring, specialists=Listing.exactly([layout(Hire)] * count))


def report_form(options: Sequence[str]) -> Form[BlindReport]:
    return Form.of(BlindReport, conclusion=Choice.of(options)) if options else Form.of(BlindReport)


def challenge_form() -> Form[Challenge]:
    group = layout(Challenge)
    unblocked = group.having(
        blockers=Listing([], 0), decision=group["decision"].only("proceed", "proceed_with_caution")
    )
    blocked = group.having(
        blockers=group["blockers"].at_least(1), decision=group["decision"].only("proceed_with_caution", "block")
    )
    return Form(Challenge, group.narrowed_to(unblocked, blocked))


def judgment_form(
    conclusions: Sequence[str], challenges: Sequence[str], blockers: Sequence[str], *, has_wrong_sum: bool = False
) -> Form[Ruled]:
    ruling = layout(ConclusionRuling).having(challenge=Choice.of(challenges, open_to_remote=True))
    rulings = [ruling.about(f"Conclusion: {conclusion}") for conclusion in conclusions]
    group = layout(Ruled).having(
        rulings=Listing.exactly(rulings),
        blocker_answers=Listing.exactly([layout(BlockerAnswer).about(f"Blocker: {each}") for each in blockers]),
        plan=Listing.exactly([layout(Step).about(branch) for branch in PLAN_BRANCHES.values()]),
    )
    if not blockers:
        group = group.without("blocker_answers")
    if has_wrong_sum:
        # A small judge has forgotten the brief by now, and goes by the heading.
        group = group.headed(verdict=_VERDICT_ON_A_WRONG_SUM)
    may_go = [group.having(rulings=_retaining(rulings, index)) for index in range(len(rulings))]
    return Form(Ruled, group.narrowed_to(group.having(verdict=group["verdict"].only("HOLD")), *may_go))


def _retaining(rulings: list[Group], index: int) -> Listing:
    retained = rulings[index].having(ruling=rulings[index]["ruling"].only("retain"))
    return Listing.exactly([*rulings[:index], retained, *rulings[index + 1 :]])
