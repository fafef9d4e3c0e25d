"""How a trial of the gate reads."""

from collections.abc import Iterator

from counterpanel_engine.protocols.compare.report import figures
from counterpanel_engine.protocols.compare.result import CompareResult, GateTrial
from counterpanel_engine.protocols.compare.trial import BY_REVIEW
from counterpanel_engine.reports.blocks import Block, Blocks, items, section
from counterpanel_engine.reports.layout import Layout, headline
from counterpanel_engine.reports.page_one import Part, part


class TrialLayout(Layout):
    def __init__(self, result: CompareResult, trial: GateTrial) -> None:
        self._result, self._trial = result, trial

    def headline(self) -> Block:
        flawed, sound = self._trial.holds[0].on_flawed, self._trial.holds[0].on_sound
        if flawed.low > sound.high:
            return headline("passed", "With these models, a review tells flawed plans from sound ones")
        if (flawed.share or 0) > (sound.share or 0):
            return headline("neutral", "The review held more flawed plans, but that could be luck")
        return headline("held", "With these models, a review does not tell flawed plans from sound ones")

    def reason(self) -> Blocks:
        flawed, sound = self._trial.holds[0].on_flawed, self._trial.holds[0].on_sound
        held = f"{flawed.count} of {flawed.total} flawed briefs and {sound.count} of {sound.total} sound ones"
        yield Block("lead", f"The gate held {held}.")

    def summary(self) -> Iterator[Part]:
        rates, sound = [], []
        for each in self._trial.holds:
            who = "The review" if each.by == BY_REVIEW else f"{each.by} asked directly"
            sound.append(f"{who}, sound briefs")
            rates += [(f"{who}, flawed briefs", each.on_flawed), (sound[-1], each.on_sound)]
        yield part(section("How often the verdict was HOLD", figures.rate_chart(rates, muted=sound)), 6)
        yield part(section("The models asked directly", figures.measurements(self._result)), 4)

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
