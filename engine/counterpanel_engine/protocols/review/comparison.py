"""The options side by side: their totals, what they meet, and the value at which the winner changes."""

from collections.abc import Collection, Mapping, Sequence
from fractions import Fraction
from itertools import combinations

from counterpanel_engine.protocols.check.outcomes import spelled_out
from counterpanel_engine.protocols.review.framing import Frame
from counterpanel_engine.protocols.review.result import Amount, Compared, Comparison, Requirement
from counterpanel_engine.quantities.currencies import currency_of
from counterpanel_engine.quantities.printing import money, share
from counterpanel_engine.quantities.values import SHARE
from counterpanel_engine.text.phrases import Phrases
from counterpanel_engine.worksheet import sensitivity
from counterpanel_engine.worksheet.formulas import Name, Operation, parsed
from counterpanel_engine.worksheet.structure import needed_by, only, quantities_of, unknowns_of
from counterpanel_engine.worksheet.types import Line, Quantity, Test, Worksheet

_MOST_TRIED = 20


def compared(
    frame: Frame,
    sheet: Worksheet,
    settled: Collection[str],
    requirements: Mapping[str, list[Requirement]],
    rivals: Mapping[str, list[str]],
    say: Phrases,
) -> Comparison:
    """`rivals` has, by option, the totals that able models reached where they did not agree."""
    totals = {each.name: sheet.line(each.line) for each in sheet.options}
    options = []
    for name in frame.options:
        option, total = Compared(name=name, requirements=requirements.get(name, [])), totals.get(name)
        if total:
            option.settled = name in settled and isinstance(total.value, float)
            option.total = total.value if isinstance(total.value, float) else None
            option.shown, option.readings = total.shown, [] if option.settled else rivals.get(name, [])
            option.amounts = _amounts(sheet, total)
            option.lacks = unknowns_of(Worksheet(lines=tuple(needed_by(sheet, total))))
        options.append(option)
    comparison = Comparison(period=sheet.period, measure=frame.measure, options=options, leaning=frame.leaning)
    usable = [each for each in comparison.ranked if not each.missed]
    if len(ranked := usable if len(usable) > 1 else comparison.ranked) > 1:
        comparison.turning = _turning(sheet, [totals[each.name] for each in ranked[:2]], ranked[1].name, say)
    return comparison


def gaps(comparison: Comparison, sheet: Worksheet) -> list[str]:
    """How far apart the settled totals are."""
    settled = {each.name for each in comparison.ranked}
    totals = [sheet.line(each.line) for each in sheet.options if each.name in settled]
    return [money(abs(float(a.value or 0) - float(b.value or 0)), a.unit) for a, b in combinations(totals, 2)]


def _amounts(sheet: Worksheet, total: Line) -> list[Amount]:
    """The lines that it adds up or, if it is no plain sum of lines, itself."""
    names, spelled = {each.name for each in sheet.lines}, spelled_out(sheet)
    node = parsed(total.formula, names)
    terms = node.arguments if isinstance(node, Operation) and node.sign == "+" else (node,)
    signed = [("−", e.arguments[0]) if isinstance(e, Operation) and e.sign == "-" else ("", e) for e in terms]
    lines = [(sign, sheet.line(term.name)) for sign, term in signed if isinstance(term, Name)]
    amounts = []
    for sign, line in lines if len(lines) == len(terms) else [("", total)]:
        used = quantities_of(Worksheet(lines=tuple(needed_by(sheet, line))))
        places = list(dict.fromkeys(each.where or each.source for each in used if each.source != "constant"))
        amounts.append(
            Amount(label=_label(line, names), shown=sign + line.shown, working=spelled[line.name], where=places)
        )
    return amounts


def _label(line: Line, names: Collection[str]) -> str:
    """Without the number that tells it from another option's line."""
    stem, _, number = line.name.rpartition("_")
    return stem.replace("_", " ") if number.isdigit() and stem in names else line.label


def _turning(sheet: Worksheet, best: Sequence[Line], second: str, say: Phrases) -> str | None:
    """The figure that has to move least, as a share of itself, for the second to draw level."""
    race = only(sheet, Test(text="", formula=f"{best[0].name} <= {best[1].name}"))
    inputs = {each.place: (line, each) for line in race.lines for each in line.quantities if each.place and each.value}
    found: list[tuple[Fraction, Fraction, Line, Quantity]] = []
    for line, each in [pair for pair in inputs.values() if not pair[1].is_converted and not pair[1].step][:_MOST_TRIED]:
        if (currency_of(each.unit) or each.unit == SHARE) and (turn := sensitivity.break_even_of(race, each)):
            found.append((abs(turn / Fraction(each.value or 1) - 1), turn, line, each))
    if not found:
        return None
    _, turn, line, quantity = min(found, key=lambda each: each[0])
    shown = share(turn) if quantity.unit == SHARE else money(turn, quantity.unit)
    return say(
        "winner_turns",
        option=second,
        thing=_label(line, {each.name for each in sheet.lines}),
        now=quantity.written,
        then=shown,
    )
