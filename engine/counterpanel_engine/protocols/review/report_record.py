"""The full record of a review: every statement, with its author and the marks on its figures."""

from counterpanel_engine.protocols.review.result import Judgment, Opinion, Report, Review, ReviewResult, RuledConclusion
from counterpanel_engine.reports.blocks import (
    Block,
    Blocks,
    Source,
    Style,
    cell,
    drawn,
    grid,
    items,
    section,
    tally_line,
)
from counterpanel_engine.reports.figure_marks import marks_of, with_notes
from counterpanel_engine.reports.pictures import Step, Tree
from counterpanel_engine.rounds.seating import specialist_label
from counterpanel_engine.text.display import spaced

JUDGE = Source("Judge")
BRANCHES = {"start": "First", "met": "If that succeeds", "missed": "If that fails"}
_OF_AN_OPINION = ("Risk", "Not checked", "Who else", "Another course", "First step")
_RULINGS = {"retain": "Retained", "overturn": "Overturned", "needs_more_evidence": "Needs more evidence"}


class Record:
    def __init__(self, result: ReviewResult, cost: str) -> None:
        self._result, self._cost = result, cost
        replies: list[tuple[Source, Judgment | Report | Review | Opinion]] = [
            *((JUDGE, judgment) for judgment in filter(None, [result.judgment])),
            *((_specialist(report), report) for report in result.reports),
            *((Source(review.seat), review) for review in result.reviews),
            *((Source(opinion.seat), opinion) for opinion in result.opinions),
        ]
        # A statement that is quoted by another seat keeps its marks and its author.
        self._authors = {statement: source for source, reply in replies for statement in reply.statements}
        figures = {(each.statement, each.end): each for _, reply in replies for each in reply.figures}
        self._figures = list(figures.values())

    def blocks(self) -> Blocks:
        result = self._result
        yield from section("The verdict", with_notes(self._verdict()))
        if result.judge_is_too_small and result.judgment:
            yield Block("text", "The ruling, plan and risks below are those of a judge that is too small to rely on.")
        yield from section("Before and after", with_notes(self._before_and_after() if result.reports else iter(())))
        if result.judgment:
            yield from self._judgment(result.judgment)
        reports = (block for report in result.reports for block in with_notes(self._report(report)))
        yield from section("Blind reports", reports)
        reviews = (block for review in result.reviews for block in with_notes(self._review(review)))
        yield from section("Challenges", reviews)
        yield from section("Second opinions", with_notes(self.opinions()))
        yield from section("Where the models' figures came from", self._figure_sources())

    def said(
        self, style: Style, statement: str, label: str = "", depth: int = 0, source: Source | None = None
    ) -> Block:
        marks = marks_of(statement, self._figures)
        return Block(style, statement, label, depth, source or self._authors.get(statement), marks=marks)

    def items(self, label: str, statements: list[str], source: Source | None = None, depth: int = 0) -> Blocks:
        return (self.said("item", each, label, depth, source) for each in statements)

    def blind_spots(self, label: str) -> Blocks:
        spots = dict.fromkeys(spot for review in self._result.reviews for spot in review.blind_spots)
        return self.items(label, list(spots))

    def opinions(self, *, in_brief: bool = False) -> Blocks:
        """In brief, none with a figure, since small models mix up even those that they were given."""
        with_figures = {each.statement for opinion in self._result.opinions for each in opinion.figures if in_brief}
        for at, label in enumerate(_OF_AN_OPINION):
            said = dict.fromkeys(opinion.statements[at] for opinion in self._result.opinions)
            yield from self.items(label, [each for each in said if each not in with_figures])

    def challenge(self, style: Style, ruled: RuledConclusion, label: str = "", depth: int = 0) -> Block:
        return self.said(style, ruled.challenge, label, depth, self._authors.get(ruled.challenge, JUDGE))

    def _verdict(self) -> Blocks:
        gate = self._result.gate
        reviews = (
            f"{gate.reviewers_parsed} of {gate.reviewers_total} reviews were usable; "
            f"{gate.blocked} blocked, {gate.caution} urged caution."
        )
        unchallenged = "Unchallenged: no reviewer read the reports." if self._result.reports else "No debate was held."
        yield Block("text", f"{gate.reason} {unchallenged if self._result.unchallenged else reviews}", gate.verdict)
        yield from self.items("Only if", gate.conditions, JUDGE)

    def _letters(self, indices: list[int]) -> str:
        return ", ".join(self._result.reports[index].letter for index in indices)

    def _before_and_after(self) -> Blocks:
        result = self._result
        before = [Block("text", tally_line([count])) for count in result.blind_tally]
        after = [Block("text", "There was no usable judgment.")]
        if judgment := result.judgment:
            after = [
                self.said("text", judgment.recommendation, source=JUDGE),
                Block("note", f"{judgment.confidence} of 5", "Confidence"),
            ]
        in_order = [Block("text", tally_line(result.blind_tally), "Before, blind"), Block("subheading", "After")]
        yield from grid({"Before, blind": 2, "After the challenge": 3}, [(before, after)], [*in_order, *after])
        yield from self.blind_spots("Blind spot")
        yield Block("text", self._cost, "Cost")

    def _judgment(self, judgment: Judgment) -> Blocks:
        rows, listed = [], []
        for each in judgment.rulings:
            ruling, holders = _RULINGS[each.ruling], Block("note", self._letters(each.reports), "Held by")
            held = self.said("text", each.conclusion, source=_specialist(self._result.reports[each.reports[0]]))
            rows.append((cell(ruling, JUDGE), [held, holders], [self.challenge("text", each)]))
            listed += [
                self.said("item", each.conclusion, ruling, 0, JUDGE),
                self.challenge("item", each, "Challenge", 1),
            ]
        yield from section("Rulings", with_notes(grid({"Ruling": 1, "Conclusion": 2.5, "Challenge": 3}, rows, listed)))
        grounded = (self._grounded("", each.text, each.quote, JUDGE) for each in judgment.points)
        yield from section("The facts that weigh most", with_notes(block for each in grounded for block in each))
        yield from section("Blockers", with_notes(self.blockers(judgment)))
        yield from section("Settle first", with_notes(self.items("", judgment.questions, JUDGE)))
        yield from section("Plan", with_notes(self.plan(judgment)))
        yield from section("Remaining risks", with_notes(self.items("", judgment.risks, JUDGE)))

    def points(self, judgment: Judgment) -> Blocks:
        return self.items("", list(dict.fromkeys(each.text for each in judgment.points)), JUDGE)

    def blockers(self, judgment: Judgment, *, in_brief: bool = False) -> Blocks:
        """In brief, an answer is given only if a GO depends on it."""
        is_a_condition = bool(self._result.gate.conditions)
        for each in judgment.blocker_answers:
            yield from self.items("", [each.blocker])
            if is_a_condition or not in_brief:
                yield self.said("note", each.answer, "Only if" if is_a_condition else "Answer", 1, JUDGE)

    def plan(self, judgment: Judgment, *, as_a_picture: bool = True) -> Blocks:
        steps = (Step(step.parent, BRANCHES[step.branch], step.action, step.entry, step.exit) for step in judgment.plan)
        listed = list(self._steps(judgment))
        yield from [drawn(listed, picture=Tree(tuple(steps)), source=JUDGE)] if as_a_picture else listed
        yield self.said("item", judgment.hard_stop, "Hard stop", 0, JUDGE)

    def _grounded(self, label: str, statement: str, passage: str | None, source: Source) -> Blocks:
        yield self.said("item", statement, label, 0, source)
        if passage:
            yield Block("note", f"“{passage}”", "Rests on", 1)

    def _argued(self, lists: dict[str, list[str]], passages: list[str], source: Source) -> Blocks:
        """The first statements have a passage each."""
        its = iter(passages)
        for label, statements in lists.items():
            for each in statements:
                yield from self._grounded(label, each, next(its, None), source)

    def _steps(self, judgment: Judgment) -> Blocks:
        for step in judgment.plan:
            depth = 0 if step.parent is None else 1
            yield from self.items(BRANCHES[step.branch], [step.action], JUDGE, depth)
            yield self.said("note", step.entry, "Start when", depth + 1, JUDGE)
            yield self.said("note", step.exit, "Done when", depth + 1, JUDGE)

    def _report(self, report: Report) -> Blocks:
        source = _specialist(report)
        yield Block("subheading", f"{report.letter}. {report.specialist.name}", source=source)
        yield Block("note", f"{report.specialist.focus} ({report.method}; {report.model})", "Focus")
        yield self.said("text", report.reading, "Main point", source=source)
        yield from self._argued({"For": report.arguments, "Risk": report.risks}, report.passages, source)
        yield from self.items("Could be wrong", [report.warning], source)
        yield self.said("text", report.conclusion, f"Conclusion (confidence {report.confidence} of 5)", source=source)

    def _review(self, review: Review) -> Blocks:
        lists = {
            "Against": review.oppositions,
            "Overlooked": review.overlooked,
            "Overestimated": review.overestimated,
            "Underestimated": review.underestimated,
            "Contradiction": review.contradictions,
            "Blind spot": review.blind_spots,
            "Blocker": review.blockers,
        }
        source = Source(review.seat)
        yield Block("subheading", f"{review.seat}, on {self._letters(review.reviewed)}", source=source)
        yield Block("note", review.model)
        yield from self._argued(lists, review.passages, source)
        yield Block("text", f"{spaced(review.decision)} (confidence {review.confidence} of 5)", "Signal", source=source)

    def _figure_sources(self) -> Blocks:
        figures = self._figures
        counts = {
            "found in what you supplied or in the check": sum(each.mark == "found" for each in figures),
            "recomputed and right": sum(bool(each.right) for each in figures),
            "recomputed and wrong": sum(each.right is False for each in figures),
            "assumed by a model": sum(each.mark == "assumed" for each in figures),
        }
        if figures:
            yield Block("text", "; ".join(f"{count} {kind}" for kind, count in counts.items() if count) + ".")
        by_note: dict[str, dict[str, None]] = {}
        for each in figures:
            by_note.setdefault(each.note[0].upper() + each.note[1:], {})[each.text] = None
        yield from items("", (f"{note}. {'; '.join(texts)}" for note, texts in by_note.items() if ":" in note))
        yield from (Block("item", "; ".join(texts), note) for note, texts in by_note.items() if ":" not in note)


def _specialist(report: Report) -> Source:
    return Source(specialist_label(report.letter))
