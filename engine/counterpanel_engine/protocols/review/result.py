"""A finished review, as stored and as printed by --json."""

from typing import Literal

from pydantic import BaseModel

from counterpanel_engine.domain.run import MainPoints, Run
from counterpanel_engine.figures.marks import Figure
from counterpanel_engine.protocols.check.result import CheckResult
from counterpanel_engine.rounds.positions import Count, tally_lines
from counterpanel_engine.rounds.seating import Specialist

Decision = Literal["proceed", "proceed_with_caution", "block"]
Ruling = Literal["retain", "needs_more_evidence", "overturn"]
Measure = Literal["cost", "gain"]
Verdict = Literal["GO", "HOLD"]
GateRule = Literal[
    "too-few-reports",
    "too-few-reviews",
    "report-unread",
    "finding",
    "uncosted",
    "small-judge",
    "judge",
    "reviewer-signals",
    "no-judgment",
]


class Requirement(BaseModel):
    text: str
    met: bool | None = None
    """None if it is not known."""
    quote: str | None = None
    working: str | None = None
    """Where code compared two figures."""


class Amount(BaseModel):
    label: str
    shown: str
    working: str
    where: list[str]


class Compared(BaseModel):
    name: str
    total: float | None = None
    shown: str = ""
    settled: bool = False
    """Readings agreed on the total, or the user confirmed it."""
    readings: list[str] = []
    """The totals that able models reached, where it is not settled."""
    lacks: list[str] = []
    """What nobody gave a figure for."""
    amounts: list[Amount] = []
    requirements: list[Requirement] = []

    @property
    def is_known(self) -> bool:
        """Anything of its cost or its needs is."""
        return bool(self.settled or self.readings or any(each.met is not None for each in self.requirements))

    @property
    def missed(self) -> list[Requirement]:
        return [each for each in self.requirements if each.met is False]


class Comparison(BaseModel):
    period: str = ""
    measure: Measure = "cost"
    options: list[Compared] = []
    leaning: str | None = None
    """The option that the person plans or leans to."""
    turning: str | None = None
    """The value at which the winner changes, in a sentence."""

    @property
    def ranked(self) -> list[Compared]:
        """Those with a settled total, the best first."""
        settled = [each for each in self.options if each.settled]
        return sorted(settled, key=lambda each: each.total or 0, reverse=self.measure == "gain")

    @property
    def is_uncosted(self) -> bool:
        """The options compete on money, and there are at best drafts of what they come to."""
        return bool(self.period) and not any(each.settled or each.readings for each in self.options)

    @property
    def figures(self) -> list[str]:
        """Those that seats are told."""
        amounts = [amount.shown for each in self.ranked for amount in each.amounts]
        return [*(shown for each in self.options for shown in [each.shown] * each.settled + each.readings), *amounts]


class Report(BaseModel):
    letter: str
    specialist: Specialist
    method: str
    model: str
    reading: str
    """What it found to matter most."""
    arguments: list[str]
    risks: list[str]
    warning: str
    conclusion: str
    confidence: int
    passages: list[str] = []
    """Of the user's material: the one that each argument rests on, and then each risk."""
    figures: list[Figure] = []

    @property
    def statements(self) -> list[str]:
        return [self.reading, *self.arguments, *self.risks, self.warning, self.conclusion]


class Review(BaseModel):
    role: str
    seat: str
    model: str
    reviewed: list[int]
    """Indices into the reports."""
    oppositions: list[str]
    targets: list[str] = []
    """The conclusion that each opposition is aimed at."""
    overlooked: list[str] = []
    """What follows from facts that no report took up."""
    passages: list[str] = []
    """Of the user's material: the one that each opposition rests on, and then each of those facts."""
    overestimated: list[str]
    underestimated: list[str]
    contradictions: list[str]
    blind_spots: list[str]
    blockers: list[str]
    decision: Decision
    confidence: int
    figures: list[Figure] = []

    @property
    def statements(self) -> list[str]:
        objections = self.overlooked + self.oppositions + self.overestimated + self.underestimated
        return objections + self.contradictions + self.blind_spots + self.blockers


class RuledConclusion(BaseModel):
    conclusion: str
    reports: list[int]
    challenge: str
    ruling: Ruling


class AnsweredBlocker(BaseModel):
    blocker: str
    answer: str


class PlanStep(BaseModel):
    parent: int | None
    """The index of the step before it."""
    branch: str
    """`start`, or whether the parent's exit condition was `met` or `missed`."""
    entry: str
    action: str
    exit: str


class Point(BaseModel):
    text: str
    quote: str


class Judgment(BaseModel):
    model: str
    points: list[Point] = []
    """The facts that weigh most."""
    rulings: list[RuledConclusion]
    blocker_answers: list[AnsweredBlocker]
    questions: list[str]
    plan: list[PlanStep]
    hard_stop: str
    risks: list[str]
    recommendation: str
    option: str | None = None
    """The option that is recommended or, without options, the conclusion."""
    against: list[str] = []
    """What the options' table says against it, in code's words."""
    verdict: Verdict
    confidence: int
    capped_because: str | None = None
    """Why code lowered the judge's own confidence."""
    figures: list[Figure] = []

    @property
    def statements(self) -> list[str]:
        steps = [part for step in self.plan for part in (step.action, step.entry, step.exit)]
        answers = [each.answer for each in self.blocker_answers]
        points, challenges = [each.text for each in self.points], [each.challenge for each in self.rulings]
        return [
            self.recommendation,
            *points,
            *challenges,
            *answers,
            *self.questions,
            *steps,
            self.hard_stop,
            *self.risks,
        ]

    @property
    def passages(self) -> list[str]:
        return [each.quote for each in self.points]


class Opinion(BaseModel):
    """One model's, given without having read any other seat."""

    seat: str
    model: str
    risk: str
    unchecked: str
    affected: str
    other_course: str
    first_step: str
    figures: list[Figure] = []

    @property
    def statements(self) -> list[str]:
        return [self.risk, self.unchecked, self.affected, self.other_course, self.first_step]


class Catch(BaseModel):
    """A passage of a file that a model took for one."""

    quote: str
    where: str


class Gate(BaseModel):
    verdict: Verdict
    rule: GateRule
    reason: str
    reviewers_total: int
    reviewers_parsed: int
    blocked: int
    caution: int
    blockers: list[str]
    conditions: list[str] = []
    """What a GO over a reviewer's block depends on."""


class ReviewResult(CheckResult):
    comparison: Comparison = Comparison()
    judge_failed: bool = False
    """Through a fault of the machine or a server."""
    unweighed: list[str] = []  # noqa: RUF012
    """What the person said and no seat's argument rests on."""
    reports: list[Report]
    reviews: list[Review]
    judgment: Judgment | None
    gate: Gate
    blind_tally: list[Count]
    unchallenged: bool
    judge_is_too_small: bool = False
    """Its judgment is then only on the record, and `opinions` and `small_print` stand in for it."""
    opinions: list[Opinion] = []  # noqa: RUF012
    small_print: list[Catch] = []  # noqa: RUF012

    @property
    def advice(self) -> Judgment | None:
        return None if self.judge_is_too_small else self.judgment


class ReviewRun(Run):
    kind: Literal["review"] = "review"
    result: ReviewResult | None = None

    @property
    def main_points(self) -> MainPoints:
        if self.result is None or self.verdict is None:
            return {}
        judgment = self.result.advice
        rulings = judgment.rulings if judgment else []
        return {
            "verdict": [self.result.gate.verdict],
            "recommendation": [judgment.recommendation] if judgment else [],
            "confidence": [f"{judgment.confidence} of 5"] if judgment else [],
            "findings": [each.text for each in self.result.flaws],
            "tally": tally_lines(self.result.blind_tally),
            "rulings": [f"{each.ruling.replace('_', ' ')}: {each.conclusion}" for each in rulings],
            "blockers": self.result.gate.blockers,
            "questions": self.open_questions,
        }

    @property
    def open_questions(self) -> list[str]:
        return self.result.advice.questions if self.result and self.result.advice else []

    @property
    def exit_conditions(self) -> list[str]:
        return [step.exit for step in self.result.advice.plan] if self.result and self.result.advice else []
