"""`runs what-if`."""

import argparse
from collections.abc import Sequence

from counterpanel.cli.documents import print_document
from counterpanel.cli.output import print_json
from counterpanel.service.what_if import WhatIf
from counterpanel_engine.domain.run import Run
from counterpanel_engine.domain.scenario import Scenario
from counterpanel_engine.reports.blocks import Block, Blocks, items, section
from counterpanel_engine.whatif import report
from counterpanel_models.errors import InputError

_USUAL_INPUTS = 15


def do_what_if(arguments: argparse.Namespace) -> None:
    settings = settings_from(arguments.set)
    with WhatIf(arguments.id) as numbers:
        scenario = numbers.in_full(settings)
    if arguments.json:
        print_json(scenario.model_dump(mode="json"))
    else:
        print_document(_document(numbers.run, scenario, in_full=arguments.all))


def settings_from(pairs: Sequence[str]) -> dict[str, str]:
    settings: dict[str, str] = {}
    for pair in pairs:
        name, _, value = map(str.strip, pair.rpartition("="))
        if not name:
            raise InputError(f"--set {pair!r} names no input. Write it as NAME=VALUE.")
        # A trailing space tells a range from a value for the same input.
        settings[name + " " * (".." in value)] = value
    return settings


def _document(run: Run, scenario: Scenario, *, in_full: bool) -> Blocks:
    yield Block("heading", f"What if: run {run.id}")
    if not scenario.outputs:
        yield Block("text", report.NOTHING_TO_CHANGE)
    ranked = scenario.ranked
    shown = [each for at, each in enumerate(ranked) if at < _USUAL_INPUTS or each.was]
    yield from report.whole(scenario, [*scenario.series, *scenario.inputs] if in_full else shown)
    if in_full:
        formulas = (f"{each.name}: {report.value_of(each)}, as {each.formula}" for each in scenario.outputs)
        yield from section("Formulas", items("", formulas))
    elif len(shown) < len(scenario.inputs) + len(scenario.series):
        yield Block("subheading", "Add --all for every input and formula.")
    if scenario.changes:
        again = f"`counterpanel runs rerun {run.id}`, with the same --set, runs it again with these values"
        yield Block("subheading", f"The stored verdict is still {run.verdict}. {again}.")
