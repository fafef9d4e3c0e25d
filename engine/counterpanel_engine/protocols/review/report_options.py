"""The table of a review's options."""

from counterpanel_engine.protocols.review.report_record import JUDGE
from counterpanel_engine.protocols.review.result import Compared, Comparison, Requirement, ReviewResult
from counterpanel_engine.reports.blocks import Block, Blocks, cell, grid
from counterpanel_engine.rounds.events import Costed

_STANDINGS = {"retain": "Stands", "needs_more_evidence": "Still open", "overturn": "Ruled out"}
_MET = {True: "Met", False: "Not met", None: "Not known"}


def summary(result: ReviewResult) -> Blocks:
    comparison, judgment = result.comparison, result.advice
    standings = {each.conclusion: _STANDINGS[each.ruling] for each in judgment.rulings} if judgment else {}
    if judgment and judgment.option:
        standings[judgment.option] = "Advised"
    options = comparison.options or [Compared(name=each) for each in standings]
    columns = {"Option": (2.6, [cell(each.name) for each in options])}
    if any(each.settled or each.readings for each in options):
        columns[_heading(comparison)] = 1.7, [cell(_total(each)) for each in options]
    if any(need.met is not None for each in options for need in each.requirements):
        columns["Your needs"] = 3, [cell(_needs(each)) for each in options]
    if judgment:
        columns["Ruling"] = 1, [cell(standings.get(each.name, "Nobody chose it"), JUDGE) for each in options]
    rows = list(zip(*(cells for _, cells in columns.values()), strict=True))
    if len(columns) == 1:
        return
    # Without its table, a cell needs its heading.
    headed = [
        [f"{name}: {each[0].text}".removeprefix("Ruling: ") for name, each in zip(columns, row, strict=True)]
        for row in rows
    ]
    listed = (Block("item", ". ".join(its[1:]) + ".", row[0][0].text) for its, row in zip(headed, rows, strict=True))
    yield from grid({name: width for name, (width, _) in columns.items()}, rows, listed)
    if comparison.turning:
        yield Block("note", comparison.turning)
    elif comparison.is_uncosted:
        yield Block("note", "The models did not agree on any option's total. You can put that right in the worksheet.")


def so_far(comparison: Comparison) -> Costed:
    totals = [(each.name, _total_or_draft(each) if each.amounts else "Not costed") for each in comparison.options]
    return Costed(_heading(comparison), totals)


def in_full(comparison: Comparison) -> Blocks:
    for option in (each for each in comparison.options if each.amounts or each.requirements):
        yield Block("subheading", option.name)
        rows = [(each.label, each.working, each.shown, "; ".join(each.where)) for each in option.amounts]
        listed = (Block("item", f"{working} = {shown} ({where})", label) for label, working, shown, where in rows)
        yield from grid({"Amount": 1.5, "Working": 3, "Comes to": 1, "From": 2}, (map(cell, r) for r in rows), listed)
        if option.amounts:
            yield Block("text", _total_or_draft(option), _heading(comparison))
        for need in option.requirements:
            grounds = " ".join(filter(None, [need.working and f"({need.working})", need.quote and f"“{need.quote}”"]))
            yield Block("item", f"{need.text} {grounds}".strip(), _MET[need.met])


def _heading(comparison: Comparison) -> str:
    return comparison.measure.capitalize() + f" over {comparison.period}" * bool(comparison.period)


def _total(option: Compared) -> str:
    if option.settled:
        return option.shown
    if option.lacks and option.readings:
        return f"Not known without {', '.join(option.lacks)}"
    return f"Unsettled: {' or '.join(option.readings)}" if option.readings else "Unsettled"


def _total_or_draft(option: Compared) -> str:
    return _total(option) + ("" if option.settled or option.readings else f". A draft comes to {option.shown}")


def _needs(option: Compared) -> str:
    def told(need: Requirement) -> str:
        return f"{_MET[False]}: {need.text}" + f" ({need.working})" * bool(need.working)

    unknown = sum(each.met is None for each in option.requirements)
    met = sum(each.met is True for each in option.requirements)
    counts = [f"{count} {state}" for count, state in ((met, "met"), (unknown, "not known")) if count]
    return "; ".join([*map(told, option.missed), *counts])
