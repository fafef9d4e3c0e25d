"""What each seat of a review must write."""

from collections.abc import Sequence
from typing import Annotated, Literal, Self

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


class Hire(Contract):
    name: Annotated[str, Line("NAME", tokens=6)] = Field(title="Job title")
    focus: Sentence = Field(title="The question this expert will answer")


class Hiring(Contract):
    specialists: list[Hire] = Field(title="Experts")


class BlindReport(Contract):
    arguments: list[Sentence] = Field(title="Three reasons for my advice", min_length=3, max_length=3)
    risks: list[Sentence] = Field(title="Two risks or unchecked assumptions", min_length=2, max_length=2)
    warning: Sentence = Field(title="Where my advice could be wrong")
    conclusion: Phrase = Field(title="My advice")
    confidence: Confidence = Field(title=CONFIDENCE)


class Challenge(Contract):
    oppositions: list[Sentence] = Field(
        title="Three arguments against the reports", min_length=3, max_length=3
    )
    overestimated: list[Sentence] = Field(title="Two things they overestimate", min_length=2, max_length=2)
    underestimated: list[Sentence] = Field(title="One thing they underestimate", min_length=1, max_length=1)
    contradictions: Annotated[list[Sentence], UpTo(2)] = Field(
        title="Contradictions between the reports, or none"
    )
    blind_spots: Annotated[list[Sentence], UpTo(2)] = Field(
        title="Facts that are needed and that nobody has given", min_length=1
    )
    blockers: Annotated[list[Sentence], UpTo(2)] = Field(
        title="Flaws that make it unsafe to act at all, or none"
    )
    decision: Decision = Field(title="Signal (proceed, proceed with caution, or block)")
    confidence: Confidence = Field(title=CONFIDENCE)

    @model_validator(mode="after")
    def _block_names_a_blocker(self) -> Self:
        if self.decision == "block" and not self.blockers:
            raise ValueError("it said block but named no blocker")
        return self


class ConclusionRuling(Contract):
    challenge: Restatement = Field(title="Strongest challenge to it")
    ruling: Ruling = Field(title="Ruling (retain, needs more evidence, or overturn)")


class BlockerAnswer(Contract):
    answer: Sentence = Field(title="How to deal with it")


class Step(Contract):
    entry: Restatement = Field(title="Start when")
    action: Restatement = Field(title="Action")
    exit: Restatement = Field(title="Measurable result that ends this step")


class Ruled(Contract):
    rulings: list[ConclusionRuling] = Field(title="Rulings")
    blocker_answers: list[BlockerAnswer] = Field(default=[], title="Blockers")
    questions: Annotated[list[Sentence], UpTo(3)] = Field(title="Questions to settle first", min_length=1)
    plan: list[Step] = Field(title="Plan")
    hard_stop: Sentence = Field(title="Hard stop, the limit at which to give up")
    risks: Annotated[list[Restatement], UpTo(2)] = Field(title="Remaining risks", min_length=1)
    recommendation: Restatement = Field(title="Recommendation")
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
    return Form(Challenge, group.narrowed_to(unblocked, group.having(blockers=group["blockers"].at_least(1))))


def judgment_form(conclusions: Sequence[str], blockers: Sequence[str]) -> Form[Ruled]:
    rulings = [layout(ConclusionRuling).about(f"Conclusion: {conclusion}") for conclusion in conclusions]
    group = layout(Ruled).having(
        rulings=Listing.exactly(rulings),
        blocker_answers=Listing.exactly(
            [layout(BlockerAnswer).about(f"Blocker: {each}") for each in blockers]
        ),
        plan=Listing.exactly([layout(Step).about(branch) for branch in PLAN_BRANCHES.values()]),
    )
    if not blockers:
        group = group.without("blocker_answers")
    may_go = [group.having(rulings=_retaining(rulings, index)) for index in range(len(rulings))]
    return Form(Ruled, group.narrowed_to(group.having(verdict=group["verdict"].only("HOLD")), *may_go))


def _retaining(rulings: list[Group], index: int) -> Listing:
    retained = rulings[index].having(ruling=rulings[index]["ruling"].only("retain"))
    return Listing.exactly([*rulings[:index], retained, *rulings[index + 1 :]])
