"""How findings read, in a check's report and in a review's."""

from collections.abc import Iterator, Sequence

from counterpanel_engine.protocols.check.result import CODE, CheckResult, Finding, Outcome
from counterpanel_engine.reports.blocks import Block, Blocks, Source, section
from counterpanel_engine.reports.layout import Layout
from counterpanel_engine.reports.page_one import Part, part


class CheckLayout(Layout):
    def __init__(self, result: CheckResult) -> None:
        self._result = result

    def rule(self) -> Blocks:
        yield Block("text", self._result.summary)

    def summary(self) -> Iterator[Part]:
        result = self._result
        yield part(section("Flaws", _listed(result.flaws)), 5, digest=True)
        yield part(section("Questions for you", _listed(result.open_findings)), 3, digest=True, if_crowded=())
        passed = (Block("item", each.text) for each in result.passed)
        yield part(section("What holds", passed), digest=True, if_crowded=())
        yield part(section("Not tested", (Block("item", each) for each in result.untested)), 1.5)

    def record(self) -> Blocks:
        result = self._result
        yield from section("Findings", _listed(result.findings, in_full=True))
        yield from section("Tests that passed", _listed(result.passed, in_full=True))


def _listed(outcomes: Sequence[Outcome], *, in_full: bool = False) -> Blocks:
    for each in outcomes:
        label = each.status.capitalize() if in_full and isinstance(each, Finding) else ""
        yield Block("item", each.text, label, source=Source(*each.reply) if each.reply else None)
        yield Block("note", f"“{each.quote}” ({each.where})", depth=1)
        if each.working:
            yield Block("note", each.working, "Working", depth=1)
        if in_full:
            by = "Code alone." if each.by == [CODE] else f"{' and '.join(each.by)}."
            yield Block("note", by, "By", depth=1)
