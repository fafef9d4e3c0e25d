"""How a review reads."""

from collections.abc import Iterator

from counterpanel_engine.figures.marks import Figure
from counterpanel_engine.protocols.check.report import CheckLayout
from counterpanel_engine.protocols.review.result import Judgment, Report, Review, ReviewResult, RuledConclusion
from counterpanel_engine.reports.blocks import (
    Block,
    Blocks,
    Source,
    Style,
    cell,
    columns,
    drawn,
    grid,
    items,
    section,
    tally_line,
)
from counterpanel_engine.reports.figure_marks import with_marks
from counterpanel_engine.reports.layout import Layout
from counterpanel_engine.reports.page_one import Part, part
from counterpanel_engine.reports.pictures import Step, Tree
from counterpanel_engine.rounds.positions import is_unanimous
from counterpanel_engine.rounds.seating import specialist_label
from counterpanel_engine.text.display import spaced

_JUDGE = Source("Judge")
_BRANCHES = {"start": "First", "met": "If that succeeds", "missed": "If that fails"}
_RULINGS = {"retain": "Retained", "overturn": "Overturned", "needs_more_evidence": "Needs more evidence"}
_UNTESTED = "The specialists all agreed before anyone challenged them. That is untested agreement."


class ReviewLayout(Layout):
    def __init__(self, result: ReviewResult, cost: str) -> None:
        self._result, self._cost, self._check = result, cost, CheckLayout(result)
        replies: list[tuple[Source, Judgment | Report | Review]] = [
            *((_JUDGE, judgment) for judgment in filter(None, [result.judgment])),
            *((_specialist(report), report) for report in result.reports),
            *((Source(review.seat), review) for review in result.reviews),
        ]
        # A statement that is quoted by another seat keeps its marks and its author.
        self._authors = {statement: source for source, reply in replies for statement in reply.statements}
        self._figures: list[Figure] = list(
            {(each.statement, each.end): each for _, reply in replies for each in reply.figures}.values()
        )

    def rule(self) -> Blocks:
        gate = self._result.gate
        reviews = (
            f"{gate.reviewers_parsed} of {gate.reviewers_total} reviews were usable; "
            f"{gate.blocked} blocked, {gate.caution} urged caution."
        )
        unchallenged = "Unchallenged: no reviewer read the reports."
        yield Block("text", f"{gate.reason} {unchallenged if self._result.unchallenged else reviews}")
        yield from self._items("Only if", gate.conditions, _JUDGE)
        if self._result.summary:
            yield Block("note", self._result.summary, "The check")

    def summary(self) -> Iterator[Part]:
        result, judgment = self._result, self._result.judgment
        if judgment:
            label = f"Recommendation (confidence {judgment.confidence} of 5)"
            yield part(
                [Block("lead", self._marked(judgment.recommendation), label, source=_JUDGE)],
                2.5,
                least=200,
                digest=True,
            )
        yield from self._check.summary()
        if judgment:
            yield part(self._survivors(judgment), digest=True, if_crowded=self._survivors(judgment, challenges=False))
            yield part(section("Find out first", self._items("", judgment.questions, _JUDGE)), 1.2, digest=True)
            yield part(section("Plan", [self._tree(judgment), self._hard_stop(judgment)]), 1.3, digest=True)
        else:
            conclusions = (f"{self._marked(each.position)} ({', '.join(each.holders)})" for each in result.blind_tally)
            yield part(section("Conclusions that no judge ruled on", items("", conclusions)), digest=True)
            yield part(section("Unanswered blockers", self._items("", result.gate.blockers)), digest=True)
            yield part(section("Find out first", self._blind_spots()), digest=True)
        yield part(self._cautions(), 3, least=140)

    def seats(self) -> Blocks:
        names = "; ".join(f"{report.letter}, {report.specialist.name}" for report in self._result.reports)
        yield Block("note", names, "Specialists")

    def record(self) -> Blocks:
        result = self._result
        yield from self._check.record()
        yield from section("Before and after", self._before_and_after())
        if result.judgment:
            yield from self._judgment(result.judgment)
        yield from section("Figures", self._figure_summary())
        yield from section("Blind reports", (block for report in result.reports for block in self._report(report)))
        yield from section("Challenges", (block for review in result.reviews for block in self._review(review)))

    def _marked(self, statement: str) -> str:
        return with_marks(statement, self._figures)

    def _items(self, label: str, statements: list[str], source: Source | None = None, depth: int = 0) -> Blocks:
        for each in statements:
            yield Block("item", self._marked(each), label, depth, source or self._authors.get(each))

    def _letters(self, indices: list[int]) -> str:
        return ", ".join(self._result.reports[index].letter for index in indices)

    def _blind_spots(self) -> Blocks:
        spots = dict.fromkeys(spot for review in self._result.reviews for spot in review.blind_spots)
        return self._items("Blind spot", list(spots))

    def _conclusion(self, ruled: RuledConclusion) -> str:
        return f"{self._marked(ruled.conclusion)} ({self._letters(ruled.reports)})"

    def _ruling(self, ruled: RuledConclusion, challenge_style: Style = "item") -> Blocks:
        yield Block("item", self._conclusion(ruled), _RULINGS[ruled.ruling], source=_JUDGE)
        challenger = self._authors.get(ruled.challenge, _JUDGE)
        yield Block(challenge_style, self._marked(ruled.challenge), "Challenge", 1, challenger)

    def _survivors(self, judgment: Judgment, *, challenges: bool = True) -> Blocks:
        def side(title: str, rulings: list[str], otherwise: str) -> Blocks:
            ruled = [each for ruling in rulings for each in judgment.rulings if each.ruling == ruling]
            told = (block for each in ruled for block in self._ruling(each, "note"))
            return section(title, [block for block in told if challenges or not block.depth] or cell(otherwise))

        survived = side("What survived", ["retain"], "No conclusion was retained.")
        fell = side("What fell", ["overturn", "needs_more_evidence"], "No conclusion was overturned.")
        return columns(survived, fell)

    def _tree(self, judgment: Judgment) -> Block:
        steps = (
            Step(step.parent, _BRANCHES[step.branch], step.action, step.entry, step.exit) for step in judgment.plan
        )
        return drawn(self._steps(judgment), picture=Tree(tuple(steps)).reworded(self._marked), source=_JUDGE)

    def _steps(self, judgment: Judgment) -> Blocks:
        for step in judgment.plan:
            depth = 0 if step.parent is None else 1
            yield from self._items(_BRANCHES[step.branch], [step.action], _JUDGE, depth)
            yield from self._items("Start when", [step.entry], _JUDGE, depth + 1)
            yield from self._items("Done when", [step.exit], _JUDGE, depth + 1)

    def _hard_stop(self, judgment: Judgment) -> Block:
        return Block("text", self._marked(judgment.hard_stop), "Hard stop", source=_JUDGE)

    def _cautions(self) -> Blocks:
        if is_unanimous(self._result.blind_tally):
            yield Block("note", _UNTESTED)
        if (judgment := self._result.judgment) and judgment.capped_because:
            yield Block("note", f"Code lowered the judge's confidence, because {judgment.capped_because}.")
        if self._figures:
            yield Block("note", self._figure_counts(), "Figures")

    def _figure_counts(self) -> str:
        counts = {
            "found in what you supplied": sum(each.mark == "found" for each in self._figures),
            "recomputed and right": sum(bool(each.right) for each in self._figures),
            "recomputed and wrong": sum(each.right is False for each in self._figures),
            "assumed by a model": sum(each.mark == "assumed" for each in self._figures),
        }
        return "; ".join(f"{count} {kind}" for kind, count in counts.items() if count) + "."

    def _figure_summary(self) -> Blocks:
        if self._figures:
            yield Block("text", f"{self._figure_counts()} Each is marked in [brackets] where it is stated.")
        wrong = dict.fromkeys(each.statement for each in self._figures if each.right is False)
        yield from self._items("Wrong sum", list(wrong))
        forecasts = dict.fromkeys(each.statement for each in self._figures if each.right and each.rests_on)
        yield from self._items("Rests on an assumption", list(forecasts))

    def _before_and_after(self) -> Blocks:
        result = self._result
        before = [Block("text", tally_line([count])) for count in result.blind_tally]
        after = [Block("text", "There was no usable judgment.")]
        if judgment := result.judgment:
            advice = f"{self._marked(judgment.recommendation)} (confidence {judgment.confidence} of 5)"
            after = [*cell(advice, _JUDGE), *self._items("Exit condition", [s.exit for s in judgment.plan], _JUDGE)]
        in_order = [
            Block("text", tally_line(result.blind_tally), "Before, blind"),
            Block("text", after[0].text, "After", source=after[0].source),
            *after[1:],
        ]
        yield from grid({"Before, blind": 2, "After the challenge": 3}, [(before, after)], in_order)
        yield from self._blind_spots()
        yield Block("text", self._cost, "Cost")

    def _judgment(self, judgment: Judgment) -> Blocks:
        rows = (
            (
                cell(_RULINGS[each.ruling], _JUDGE),
                cell(self._conclusion(each), _specialist(self._result.reports[each.reports[0]])),
                cell(self._marked(each.challenge), self._authors.get(each.challenge, _JUDGE)),
            )
            for each in judgment.rulings
        )
        listed = (block for each in judgment.rulings for block in self._ruling(each))
        yield from section("Rulings", grid({"Ruling": 1, "Conclusion": 2.5, "Challenge": 3}, rows, listed))
        answers = (
            block
            for each in judgment.blocker_answers
            for block in (*self._items("", [each.blocker]), *self._items("Answer", [each.answer], _JUDGE, 1))
        )
        yield from section("Blockers", answers)
        yield from section("Settle first", self._items("", judgment.questions, _JUDGE))
        yield from section("Plan", [*self._steps(judgment), self._hard_stop(judgment)])
        yield from section("Remaining risks", self._items("", judgment.risks, _JUDGE))

    def _report(self, report: Report) -> Blocks:
        conclusion = f"{self._marked(report.conclusion)} (confidence {report.confidence} of 5)"
        source = _specialist(report)
        yield Block("subheading", f"{report.letter}. {report.specialist.name}", source=source)
        yield Block("note", f"{report.specialist.focus} ({report.method}; {report.model})", "Focus")
        yield Block("text", self._marked(report.reading), source=source)
        yield from self._items("For", report.arguments, source)
        yield from self._items("Risk", report.risks, source)
        yield from self._items("Could be wrong", [report.warning], source)
        yield Block("text", conclusion, "Conclusion", source=source)

    def _review(self, review: Review) -> Blocks:
        lists = {
            "Against": review.oppositions,
            "Overestimated": review.overestimated,
            "Underestimated": review.underestimated,
            "Contradiction": review.contradictions,
            "Blind spot": review.blind_spots,
            "Blocker": review.blockers,
        }
        source = Source(review.seat)
        yield Block("subheading", f"{review.seat}, on {self._letters(review.reviewed)}", source=source)
        yield Block("note", review.model)
        for label, statements in lists.items():
            yield from self._items(label, statements, source)
        yield Block("text", f"{spaced(review.decision)} (confidence {review.confidence} of 5)", "Signal", source=source)


def _specialist(report: Report) -> Source:
    return Source(specialist_label(report.letter))
