"""How the answers to one question read, side by side."""

from collections.abc import Iterator

from counterpanel_engine.protocols.compare.contestants import label_of
from counterpanel_engine.protocols.compare.report import figures
from counterpanel_engine.protocols.compare.report.figures import name_of
from counterpanel_engine.protocols.compare.result import TIE, CompareResult, Contestant, Given
from counterpanel_engine.reports.blocks import Block, Blocks, Source, grid, section
from counterpanel_engine.reports.layout import Layout
from counterpanel_engine.reports.page_one import Part, part

_MOST_COLUMNS = 3


class QuestionLayout(Layout):
    says_who_sat = True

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
