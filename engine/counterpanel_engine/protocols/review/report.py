"""How a review reads: the answer first. The record of the argument is in `report_record`."""

import re
from collections.abc import Iterator
from dataclasses import replace

from counterpanel_engine.protocols.check.report import CheckLayout
from counterpanel_engine.protocols.review.disproved import is_disproved
from counterpanel_engine.protocols.review.judging import stops
from counterpanel_engine.protocols.review.report_record import BRANCHES, JUDGE, Record
from counterpanel_engine.protocols.review.result import Judgment, ReviewResult
from counterpanel_engine.reports.blocks import Block, Blocks, Source, items, section
from counterpanel_engine.reports.layout import Layout, fits_a_headline, headline, opening_of
from counterpanel_engine.reports.page_one import Part, part
from counterpanel_engine.rounds.positions import is_unanimous
from counterpanel_engine.rounds.seating import specialist_label
from counterpanel_engine.text import one_line, words
from counterpanel_engine.text.display import counted

_STANDINGS = {"retain": "Stands", "needs_more_evidence": "Still open", "overturn": "Ruled out"}
_SHARED_BY_A_REPEAT = 0.75
_MOST_REASONS = 2
_DISMISSAL = re.compile(r"^\w+ (\w+ )?is(n.t| not) an? (\w+ )?(blocker|concern|issue|problem)\b")
_INCOMPLETE = ("too-few-reports", "too-few-reviews", "report-unread")


class ReviewLayout(Layout):
    shows_key_figures = True

    def __init__(self, result: ReviewResult, cost: str) -> None:
        self._result, self._check, self._record = result, CheckLayout(result), Record(result, cost)
        self._said = self._record.said

    def headline(self) -> Block:
        """Never green: a GO passes the advice, and the advice may be to stop."""
        result, judgment = self._result, self._result.judgment
        if result.flaws and not (judgment and judgment.option and stops(judgment.option)):
            return self._check.headline()
        if judgment is None:
            if result.gate.verdict == "GO" and result.blind_tally:
                most = result.blind_tally[0]
                return headline("neutral", most.position, source=Source(specialist_label(most.holders[0])))
            return headline("held", "Do not act yet: the review reached no decision")
        # A review that was stored before the judge had to name an option has only its advice.
        advice = judgment.option or opening_of(judgment.recommendation)
        marks = () if judgment.option else self._said("text", judgment.recommendation).marks
        if result.gate.verdict == "GO":
            return headline("neutral", advice, source=JUDGE, marks=marks)
        if not (result.flaws or (judgment.option and stops(advice))):
            advice = f"Not settled yet. The advice so far: {advice}"
        return headline("held", advice, source=JUDGE, marks=marks)

    def reason(self) -> Blocks:
        result, judgment = self._result, self._result.judgment
        if result.flaws:
            if (flaw := result.flaws[0].text) != self.headline().text:
                yield Block("lead", flaw, "Why")
        elif judgment and one_line(judgment.recommendation) not in self.headline().text:
            why = self._why(judgment)
            goes_ahead = judgment.option and not stops(judgment.option) and result.passed
            # A reason that rests on an invented figure is left to the record, where code has a true one.
            is_doubted = any(each.doubt for each in why.marks)
            passed = " ".join(each.text for each in result.passed[:_MOST_REASONS])
            yield Block("lead", passed, "Why") if goes_ahead and is_doubted else why
        if judgment and judgment.option and not fits_a_headline(judgment.option):
            yield Block("text", judgment.option, "Advice", source=JUDGE)
        blockers = {each.answer: each.blocker for each in judgment.blocker_answers} if judgment else {}
        for answer in result.gate.conditions:
            if answer in blockers and _DISMISSAL.search(answer):
                yield self._said("item", blockers[answer], "An objection that the judge set aside")
            else:
                yield self._said("item", answer, "Only if", source=JUDGE)

    def trust(self) -> Blocks:
        result, judgment = self._result, self._result.judgment
        if result.flaws:
            yield from self._check.trust()
        if result.gate.rule in _INCOMPLETE or judgment is None:
            yield Block("text", result.gate.reason)
        if judgment:
            what = "What to do about it is" if result.flaws else "This is"
            capped = f", capped because {judgment.capped_because}" if judgment.capped_because else ""
            opinion = f"{what} the models' opinion, with a confidence of {judgment.confidence} of 5{capped}."
            yield Block("text", " ".join([opinion, *self._support(judgment)]))
        if not result.flaws and result.summary:
            yield Block("text", result.summary, "Your figures")

    def summary(self) -> Iterator[Part]:
        result, judgment = self._result, self._result.judgment
        yield from self._check.findings(result.flaws[0].text if result.flaws else "")
        if judgment:
            yield part(section("What to do next", self._next(judgment)), 8, digest=True)
            fresh = [each for each in judgment.questions if self._is_new(each) and not is_disproved(each, result)]
            asked = self._record.items("", fresh, JUDGE)
            yield part(section("Find out first", asked), 5, most=3, digest=True)
            yield part(section("The options", self._options(judgment)), 4, most=6, digest=True)
        else:
            yield part(section("What to do next", items("", self._without_a_judge())), 8)
            blockers = self._record.items("", result.gate.blockers)
            yield part(section("Unanswered objections", blockers), 6, most=3, digest=True)
            yield part(section("Find out first", self._record.blind_spots("")), 5, most=3, digest=True)
            views = (self._said("item", each.position, f"Held by {len(each.holders)}") for each in result.blind_tally)
            yield part(section("Views that no judge ruled on", views), 4, digest=True)
        yield from self._check.coverage(weight=2)

    def record(self) -> Blocks:
        yield from self._check.record()
        yield from self._record.blocks()

    def _is_new(self, question: str) -> bool:
        """A judge often asks the check's questions again, in another order of words."""
        asked = set(words(question))
        earlier = (set(words(each.text)) for each in self._result.open_findings)
        return all(len(asked & each) < _SHARED_BY_A_REPEAT * len(asked | each) for each in earlier)

    def _why(self, judgment: Judgment) -> Block:
        """The recommendation opens with the option, which the headline has said."""
        said = self._said("lead", judgment.recommendation, "Why" if judgment.option else "Advice", source=JUDGE)
        opening = f"{(judgment.option or '').rstrip('.')}. "
        if not (judgment.option and said.text.startswith(opening)):
            return said
        marks = (replace(each, after=each.after - opening.count(each.text)) for each in said.marks)
        return replace(said, text=said.text.removeprefix(opening), marks=tuple(e for e in marks if e.after >= 0))

    def _support(self, judgment: Judgment) -> Iterator[str]:
        result, gate = self._result, self._result.gate
        if gate.rule == "judge" and gate.verdict == "HOLD":
            yield "The judge wants the open questions settled before you act."
        if is_unanimous(result.blind_tally):
            chosen = result.blind_tally[0].position
            worth = " instead" if judgment.option not in (None, chosen) else ", which is untested agreement"
            yield f"Working alone, all {len(result.reports)} specialists chose “{chosen}”{worth}."
        elif judgment.option:
            held = sum(len(each.holders) for each in result.blind_tally if each.position == judgment.option)
            yield f"Working alone, {held} of {counted(len(result.reports), 'specialist')} chose “{judgment.option}”."
        if result.unchallenged:
            yield "No reviewer challenged it."
        elif gate.blocked and not result.flaws:
            # After a flaw, a reviewer's block is aimed at the plan and would read as one against stopping.
            yield f"{gate.blocked} of {counted(gate.reviewers_parsed, 'reviewer')} called the advice they read unsafe."

    def _next(self, judgment: Judgment) -> Blocks:
        for step in judgment.plan:
            label = BRANCHES[step.branch]
            yield self._said("item", step.action, "" if step.action.startswith(label) else label, source=JUDGE)
            if step.parent is None and self._result.flaws:
                yield Block("note", step.exit, "Done when", depth=1)
        yield self._said("item", judgment.hard_stop, "When to give up", source=JUDGE)

    def _without_a_judge(self) -> list[str]:
        if self._result.flaws:
            return self._check.steps()
        return ["Run it again, with a larger model if you have one, since no judge weighed the arguments."]

    def _options(self, judgment: Judgment) -> Blocks:
        flaws = {each.text for each in self._result.flaws}
        order = list(_STANDINGS)
        if judgment.option and all(each.conclusion != judgment.option for each in judgment.rulings):
            yield Block("item", judgment.option, "Recommended", source=JUDGE)
        for each in sorted(judgment.rulings, key=lambda e: (e.conclusion != judgment.option, order.index(e.ruling))):
            standing, is_flawed = _STANDINGS[each.ruling], each.challenge in flaws
            if is_flawed and each.ruling != "overturn":
                standing = "Not as it stands"
            elif each.conclusion == judgment.option:
                standing = "Recommended" + ", but needs more evidence" * (each.ruling != "retain")
            yield self._said("item", each.conclusion, standing, source=JUDGE)
            if is_flawed:
                yield Block("note", "The flaw that the check found.", "Against it", 1)
            elif not is_disproved(each.challenge, self._result):
                yield self._record.challenge("note", each, "Against it", 1)
