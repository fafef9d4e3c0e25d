"""How a comparison reads."""

from collections.abc import Iterator

from counterpanel_engine.protocols.compare.contestants import label_of
from counterpanel_engine.protocols.compare.result import (
    TIE,
    CompareResult,
    Contestant,
    GateTrial,
    Given,
    Recommendation,
)
from counterpanel_engine.protocols.compare.scoring import accuracy
from counterpanel_engine.protocols.compare.trial import BY_REVIEW
from counterpanel_engine.rates import Rate
from counterpanel_engine.reports import compare_figures as figures
from counterpanel_engine.reports.blocks import Block, Blocks, Source, cell, grid, items, section
from counterpanel_engine.reports.compare_figures import name_of, worded
from counterpanel_engine.reports.page_one import Part, part

_MOST_COLUMNS, _MOST_LISTED = 3, 200
_MARKS = {"right": "right", "wrong": "wrong", "unsure": "not matched", "unusable": "unusable", "fault": "not asked"}
_FINDINGS = {
    "better": "What it confirms is right more often than the best model alone.",
    "no-better": "What it confirms is right less often than the best model alone, so trust that model instead.",
    "too-few": "The sample is too small to tell whether it beats the best model alone. Ask more questions.",
}


def layout_of(result: CompareResult) -> "QuestionLayout | ScorecardLayout | TrialLayout":
    if result.gate:
        return TrialLayout(result, result.gate)
    return QuestionLayout(result) if result.mode == "question" else ScorecardLayout(result)


class QuestionLayout:
    def __init__(self, result: CompareResult) -> None:
        self._result = result

    def rule(self) -> Blocks:
        if self._result.hidden:
            yield Block("text", "The names stay hidden until you vote for the best answer.")
        elif vote := self._result.vote:
            chosen = "a tie" if vote == TIE else name_of(self._result.contestant(vote))
            yield Block("text", f"Before seeing the names, you voted for {chosen}.")

    def summary(self) -> Iterator[Part]:
        result = self._result
        answers = list(zip(result.models, result.questions[0].answers, strict=True))
        across = 2 if len(answers) == 4 else _MOST_COLUMNS
        tables = [
            block
            for shown in (answers[start : start + across] for start in range(0, len(answers), across))
            for block in grid(
                {name_of(model): 1 for model, _ in shown},
                [[_said(*each) for each in shown]],
                (line for each in shown for line in (Block("subheading", name_of(each[0])), *_said(*each))),
            )
        ]
        yield part(section("Answers", tables), 4)
        if not result.hidden:
            yield part(section("Measurements", figures.measurements(result)), 4)

    def seats(self) -> Blocks:
        return iter(())

    def record(self) -> Blocks:
        return section("Speed", figures.speed_chart(self._result.models))


def _said(model: Contestant, given: Given) -> Blocks:
    source = Source(label_of(model.letter))
    if given.answer is not None:
        yield Block("text", given.answer, "Answer" if given.text else "", source=source)
    if given.problem:
        yield Block("text", f"{given.problem}.", "No usable reply", source=source)
    if given.text:
        yield Block("text", given.text, source=source)


class ScorecardLayout:
    def __init__(self, result: CompareResult) -> None:
        self._result = result
        self._scored = [(each, each.accuracy) for each in result.models if each.accuracy]

    def rule(self) -> Blocks:
        complete = [each for each in self._scored if each[0].asked == len(self._result.questions)]
        ranked = sorted(complete, key=lambda each: -(each[1].share or 0))
        if not any(each.expected for each in self._result.questions):
            yield Block("text", "No question has an answer to mark against, so only agreement and speed are shown.")
        if not ranked:
            return
        (best, rate), rivals = ranked[0], [m.model for m, its in ranked[1:] if its.high >= ranked[0][1].low]
        doubt = f" The sample is too small to set it apart from {', '.join(rivals)}." if rivals else ""
        lead = f"{best.model} was right most often" if len(ranked) > 1 else f"{best.model} was right"
        yield Block("text", f"{lead}: {worded(rate)}.{doubt}")

    def summary(self) -> Iterator[Part]:
        result = self._result
        yield part(section("Right answers", figures.rate_chart([(name_of(m), rate) for m, rate in self._scored])), 4)
        if result.recommendation:
            yield part(section("Recommended panel", self._panel(result.recommendation)), 5, least=300)
        elif len(self._scored) > 1:
            yield part(
                [
                    Block(
                        "text",
                        "No panel is recommended: that takes two models that fit the memory and answered everything.",
                    )
                ],
                4,
            )
        if chart := list(figures.heat_map(result, errors=bool(self._scored))):
            title, what = ("Shared errors", "are wrong with") if self._scored else ("Agreement", "give")
            legend = Block("note", f"How often both {what} the same answer. “Related” models are of one family.")
            yield part(section(title, [*chart, legend]), 4, least=120)
        yield part(section("Measurements", figures.measurements(result)), 4)

    def seats(self) -> Blocks:
        return iter(())

    def record(self) -> Blocks:
        result = self._result
        yield from section("Speed", figures.speed_chart(result.models))
        yield from section("By topic", self._by_topic())
        listed = result.questions[:_MOST_LISTED]
        answers = [
            [Block("note", _marked(given), model.letter) for model, given in zip(result.models, q.answers, strict=True)]
            for q in listed
        ]
        table = grid(
            {"Question": 5, "Expected": 1.5, "Answers": 3.5},
            ((cell(q.question), cell(q.expected or ""), its) for q, its in zip(listed, answers, strict=True)),
            (
                line
                for q, its in zip(listed, answers, strict=True)
                for line in (
                    Block("item", q.question + (f" (expected: {q.expected})" if q.expected else "")),
                    Block("item", "; ".join(each.line for each in its), depth=1),
                )
            ),
        )
        yield from section("Every answer", table)
        if len(result.questions) > len(listed):
            yield Block("note", f"These are the first {_MOST_LISTED}. The CSV and JSON exports have them all.")

    def _panel(self, panel: Recommendation) -> Blocks:
        result = self._result
        best = result.contestant(panel.best_single)
        yield Block("lead", ", ".join(result.contestant(each).model for each in panel.letters))
        yield Block("text", _FINDINGS[panel.finding])
        rates = [
            ("Panel: questions confirmed", panel.confirmed),
            ("Panel: right when confirmed", panel.confirmed_right),
        ]
        alone = f"Alone: {best.model}"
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


class TrialLayout:
    def __init__(self, result: CompareResult, trial: GateTrial) -> None:
        self._result, self._trial = result, trial

    def rule(self) -> Blocks:
        flawed, sound = self._trial.holds[0].on_flawed, self._trial.holds[0].on_sound
        if flawed.low > sound.high:
            finding = "So it tells them apart."
        elif (flawed.share or 0) > (sound.share or 0):
            finding = "The sample is too small to tell that difference from luck."
        else:
            finding = "So with these models it does not tell them apart."
        held = f"{flawed.count} of {flawed.total} flawed briefs and {sound.count} of {sound.total} sound ones"
        yield Block("text", f"The gate held {held}. {finding}")

    def summary(self) -> Iterator[Part]:
        rates, sound = [], []
        for each in self._trial.holds:
            who = "The review" if each.by == BY_REVIEW else f"{each.by} asked directly"
            sound.append(f"{who}, sound briefs")
            rates += [(f"{who}, flawed briefs", each.on_flawed), (sound[-1], each.on_sound)]
        yield part(section("How often the verdict was HOLD", figures.rate_chart(rates, muted=sound)), 6)
        yield part(section("The models asked directly", figures.measurements(self._result)), 4)

    def seats(self) -> Blocks:
        return iter(())

    def record(self) -> Blocks:
        for tried, asked in zip(self._trial.briefs, self._result.questions, strict=True):
            yield Block("heading", f"{tried.name}: {tried.flaw or 'sound'}")
            yield Block("text", tried.brief)
            verdict = f"{tried.verdict} (rule: {tried.rule})" if tried.verdict else "no verdict, since it failed"
            yield Block("item", f"{verdict}. {tried.recommendation or ''}".strip(), "The review")
            yield from items("Blocker", tried.blockers, 1)
            yield from items("To settle first", tried.questions, 1)
            for model, given in zip(self._result.models, asked.answers, strict=True):
                said = f"{given.answer}. {given.text}" if given.answer else "no usable reply."
                yield Block("item", said, f"{model.letter} asked directly")
