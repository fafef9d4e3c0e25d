"""How a review reads: the answer first. The record of the argument is in `report_record`."""

from collections.abc import Iterator
from dataclasses import replace

from counterpanel_engine.protocols.check.report import CheckLayout
from counterpanel_engine.protocols.review import report_options
from counterpanel_engine.protocols.review.report_record import JUDGE, Record
from counterpanel_engine.protocols.review.result import Judgment, ReviewResult
from counterpanel_engine.reports.blocks import Block, Blocks, Source, items, section
from counterpanel_engine.reports.layout import Layout, fits_a_headline, headline, opening_of
from counterpanel_engine.reports.page_one import Part, part
from counterpanel_engine.rounds.positions import is_unanimous
from counterpanel_engine.rounds.seating import specialist_label
from counterpanel_engine.text import one_line, retells, says_the_same
from counterpanel_engine.text.display import counted
from counterpanel_engine.text.phrases import Phrases

_INCOMPLETE = ("too-few-reports", "too-few-reviews", "report-unread", "uncosted")


class ReviewLayout(Layout):
    shows_key_figures = True
    runs_on_from = 8

    def __init__(self, question: str, result: ReviewResult, cost: str, say: Phrases, *, has_failed: bool) -> None:
        self._result, self._check, self._record = result, CheckLayout(result), Record(result, cost)
        self._has_failed = has_failed
        self._question, self._said, self._say = question, self._record.said, say

    def headline(self) -> Block:
        """Never green: a GO passes the advice, and the advice may be to stop."""
        result, judgment = self._result, self._result.advice
        if result.flaws and not self._advises_another_way:
            return self._check.headline()
        if result.judge_is_too_small:
            return headline("held", self._say("too_small_to_choose"))
        if judgment is None:
            if result.gate.verdict == "GO" and result.blind_tally:
                most = result.blind_tally[0]
                return headline("neutral", most.position, source=Source(specialist_label(most.holders[0])))
            return headline("held", "Do not act yet: the review reached no decision")
        advice = judgment.option or opening_of(judgment.recommendation)
        marks = () if judgment.option else self._said("text", judgment.recommendation).marks
        if result.gate.verdict == "GO":
            return headline("neutral", advice, source=JUDGE, marks=marks)
        told = advice if result.flaws else self._say("not_settled", advice=advice)
        return headline("held", told, source=JUDGE, marks=marks)

    @property
    def _advises_another_way(self) -> bool:
        """Than the plan in which the flaw was found."""
        judgment, leaning = self._result.advice, self._result.comparison.leaning
        return bool(judgment and leaning and judgment.option not in (None, leaning))

    def reason(self) -> Blocks:
        result, judgment = self._result, self._result.advice
        if result.flaws and (flaw := result.flaws[0].text) != self.headline().text:
            yield Block("lead", flaw, "Flaw in your plan" if judgment else "Why")
        if judgment is None:
            return
        if judgment.option and (not fits_a_headline(judgment.option) or judgment.option not in self.headline().text):
            yield Block(
                "lead", judgment.option, "Advice, once that is settled" if result.flaws else "Advice", source=JUDGE
            )
        why = self._why(judgment)
        if judgment.option and retells(self._question, why.text):
            # The question again is no reason, so a specialist who chose the same option gives one.
            reasons = [one for each in result.reports if each.conclusion == judgment.option for one in each.arguments]
            yield from (self._said("lead", each, "Why") for each in reasons[:1])
        elif one_line(why.text) not in self.headline().text and not any(
            says_the_same(why.text, e.text) for e in result.flaws
        ):
            yield why
        yield from items("Against it", judgment.against)

    def trust(self) -> Blocks:
        result, judgment = self._result, self._result.advice
        if result.flaws:
            yield from self._check.trust()
        has_points = bool(result.opinions or result.small_print)
        if result.gate.rule in _INCOMPLETE or not (judgment or has_points):
            yield Block("text", result.gate.reason)
        if has_points:
            yield Block("text", self._say("too_small_because"))
        if judgment:
            what = "What to do about it is" if result.flaws else "This is"
            capped = f", capped because {judgment.capped_because}" if judgment.capped_because else ""
            opinion = f"{what} the models' opinion, with a confidence of {judgment.confidence} of 5{capped}."
            yield Block("text", " ".join([opinion, *self._support(judgment)]))

    def summary(self) -> Iterator[Part]:
        result, judgment, record = self._result, self._result.advice, self._record
        yield from self._check.findings(result.flaws[0].text if result.flaws else "", in_brief=True)
        yield part(section("The options", report_options.summary(result)), 11, digest=True)
        if judgment:
            yield part(section("What weighs most", record.points(judgment)), 14, digest=True)
            yield part(section("What to do next", record.plan(judgment, as_a_picture=False)), 11, digest=True)
            yield part(section("Blockers", record.blockers(judgment, in_brief=True)), 10, digest=True)
            left = [*list(record.blind_spots("Blind spot"))[:1], *record.items("Risk", judgment.risks, JUDGE)]
            left += record.items("Settle first", judgment.questions, JUDGE)
            yield part(section("What is left open", left), 10, digest=True)
        elif result.judge_is_too_small:
            catches = (Block("item", f"“{each.quote}”", each.where) for each in result.small_print)
            yield part(section("Read this in your files", catches), 14)
            yield part(section("Points to weigh", record.opinions(in_brief=True)), 11, digest=True)
            yield part(section("What to do next", items("", self._without_a_judge())), 8)
        else:
            yield part(section("What to do next", items("", self._without_a_judge())), 8)
            yield part(section("Unanswered objections", record.items("", result.gate.blockers)), 6, most=3, digest=True)
            yield part(section("Find out first", record.blind_spots("")), 5, most=3, digest=True)
            views = (self._said("item", each.position, f"Held by {len(each.holders)}") for each in result.blind_tally)
            yield part(section("Views that no judge ruled on", views), 4, digest=True)
        yield part(section("Nobody weighed this", items("", (f"“{each}”" for each in result.unweighed))), 9, most=4)
        yield from self._check.coverage(weight=2)

    def record(self) -> Blocks:
        yield from section("The options in full", report_options.in_full(self._result.comparison))
        yield from self._check.record()
        if not self._has_failed:
            yield from self._record.blocks()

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
        if is_unanimous(result.blind_tally):
            chosen = result.blind_tally[0].position
            what = f"“{chosen}” instead" if judgment.option not in (None, chosen) else "it, which is untested agreement"
            yield f"Working alone, all {len(result.reports)} specialists chose {what}."
        elif judgment.option:
            held = sum(len(each.holders) for each in result.blind_tally if each.position == judgment.option)
            yield f"Working alone, {held} of {counted(len(result.reports), 'specialist')} chose it."
        if result.unchallenged:
            yield "No reviewer challenged it."
        elif gate.blocked and not result.flaws:
            # After a flaw, a reviewer's block is aimed at the plan and would read as one against stopping.
            yield f"{gate.blocked} of {counted(gate.reviewers_parsed, 'reviewer')} called the advice they read unsafe."

    def _without_a_judge(self) -> list[str]:
        if self._result.flaws:
            return self._check.steps()
        if self._has_failed:
            return []
        if self._result.judge_failed:
            return ["A fault kept the judge from answering. Put that right, and resume the run."]
        if self._result.judge_is_too_small:
            return [self._say("try_a_larger_model")]
        return ["Run it again, with a larger model if you have one, since no judge weighed the arguments."]
