"""How a scorecard reads."""

from collections.abc import Iterator

from counterpanel_engine.domain.rates import Rate
from counterpanel_engine.protocols.compare.report import figures
from counterpanel_engine.protocols.compare.report.figures import name_of, worded
from counterpanel_engine.protocols.compare.result import CompareResult, Given, Recommendation
from counterpanel_engine.protocols.compare.scoring import accuracy
from counterpanel_engine.reports.blocks import Block, Blocks, cell, grid, section
from counterpanel_engine.reports.layout import Layout, headline
from counterpanel_engine.reports.names import listed, plain_names
from counterpanel_engine.reports.page_one import Part, part

_MOST_LISTED = 200
_NO_PANEL = "No panel is recommended: that takes two models that fit the memory and answered everything."
_MARKS = {"right": "right", "wrong": "wrong", "unsure": "not matched", "unusable": "unusable", "fault": "not asked"}
_FINDINGS = {
    "better": "What it confirms is right more often than the best model alone.",
    "no-better": "What it confirms is right less often than the best model alone, so trust that model instead.",
    "too-few": "The sample is too small to tell whether it beats the best model alone. Ask more questions.",
}


class ScorecardLayout(Layout):
    says_who_sat = True

    def __init__(self, result: CompareResult) -> None:
        self._result = result
        self._scored = [(each, each.accuracy) for each in result.models if each.accuracy]
        complete = [each for each in self._scored if each[0].asked == len(result.questions)]
        self._ranked = sorted(complete, key=lambda each: -(each[1].share or 0))
        self._names = plain_names(each.model for each in result.models)

    def headline(self) -> Block:
        if not self._ranked:
            return headline("neutral", "No model could be scored")
        rate = self._ranked[0][1]
        best = [self._names[model.model] for model, its in self._ranked if its.share == rate.share]
        often = " most often" * (len(best) < len(self._ranked))
        were = "were each" if len(best) > 1 else "was"
        return headline("neutral", f"{listed(best)} {were} right{often}: {rate.count} of {rate.total}")

    def trust(self) -> Blocks:
        if not any(each.expected for each in self._result.questions):
            yield Block("text", "No question has an answer to mark against, so only agreement and speed are shown.")
        if self._ranked:
            rate = self._ranked[0][1]
            rivals = [
                self._names[m.model] for m, its in self._ranked if its.share != rate.share and its.high >= rate.low
            ]
            doubt = f" The sample is too small to set it apart from {listed(rivals)}." if rivals else ""
            yield Block("text", f"The best score is {worded(rate)}.{doubt}")

    def summary(self) -> Iterator[Part]:
        result = self._result
        yield part(section("Right answers", figures.rate_chart([(name_of(m), rate) for m, rate in self._scored])), 9)
        if result.recommendation:
            yield part(section("Recommended panel", self._panel(result.recommendation)), 9)
        elif len(self._scored) > 1:
            yield part([Block("text", _NO_PANEL)], 4)
        if chart := list(figures.heat_map(result, errors=bool(self._scored))):
            title, what = ("Shared errors", "are wrong with") if self._scored else ("Agreement", "give")
            legend = Block("note", f"How often both {what} the same answer. “Related” models are of one family.")
            yield part(section(title, [*chart, legend]), 4)
        yield part(section("Measurements", figures.measurements(result)), 4)

    def record(self) -> Blocks:
        result = self._result
        yield from section("Speed", figures.speed_chart(result.models))
        yield from section("By topic", self._by_topic())
        shown = result.questions[:_MOST_LISTED]
        answers = [
            [Block("note", _marked(given), model.letter) for model, given in zip(result.models, q.answers, strict=True)]
            for q in shown
        ]
        table = grid(
            {"Question": 5, "Expected": 1.5, "Answers": 3.5},
            ((cell(q.question), cell(q.expected or ""), its) for q, its in zip(shown, answers, strict=True)),
            (
                line
                for q, its in zip(shown, answers, strict=True)
                for line in (
                    Block("item", q.question + (f" (expected: {q.expected})" if q.expected else "")),
                    Block("item", "; ".join(each.line for each in its), depth=1),
                )
            ),
        )
        yield from section("Every answer", table)
        if len(result.questions) > len(shown):
            yield Block("note", f"These are the first {_MOST_LISTED}. The CSV and JSON exports have them all.")

    def _panel(self, panel: Recommendation) -> Blocks:
        result = self._result
        best = result.contestant(panel.best_single)
        yield Block("lead", listed(self._names[result.contestant(each).model] for each in panel.letters))
        yield Block("text", _FINDINGS[panel.finding])
        rates = [
            ("Panel: questions confirmed", panel.confirmed),
            ("Panel: right when confirmed", panel.confirmed_right),
        ]
        alone = f"Alone: {self._names[best.model]}"
        yield from figures.rate_chart([*rates, (alone, best.accuracy or Rate.of(0, 0))], muted=[alone])
        notes = [f"Confirmed means that all {len(panel.letters)} gave the same answer."]
        if panel.budget_bytes and panel.memory_bytes > 0:
            turns = "so they take turns" if panel.memory_bytes > panel.budget_bytes else "so all can stay loaded"
            sizes = f"{figures.size(panel.memory_bytes)} of the {figures.size(panel.budget_bytes)} for models"
            notes.append(f"Together they need about {sizes}, {turns}.")
        if panel.too_large:
            notes.append(f"Too large for it: {', '.join(result.contestant(each).model for each in panel.too_large)}.")
        yield Block("note", " ".join(notes))

    def _by_topic(self) -> Blocks:
        result, rows = self._result, {}
        for topic in dict.fromkeys(each.topic for each in result.questions if each.topic and each.expected):
            its = [each for each in result.questions if each.topic == topic]
            rates = [accuracy(its, index) for index in range(len(result.models))]
            rows[topic] = [f"{rate.count} of {rate.total}" for rate in rates]
        letters = [each.letter for each in result.models]
        return grid(
            {"Topic": 2, **dict.fromkeys(letters, 1)},
            ([cell(topic), *map(cell, counts)] for topic, counts in rows.items()),
            (
                Block("item", "; ".join(map(" ".join, zip(letters, counts, strict=True))), topic)
                for topic, counts in rows.items()
            ),
        )


def _marked(given: Given) -> str:
    mark = _MARKS.get(given.mark)
    return mark or "" if given.answer is None else given.answer + (f" ({mark})" if mark else "")
