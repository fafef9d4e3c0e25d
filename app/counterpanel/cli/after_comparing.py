"""What the terminal offers when a comparison has been printed."""

import sys

from counterpanel.cli import dialogue
from counterpanel.cli.documents import print_document
from counterpanel.service import comparisons
from counterpanel_engine.protocols.compare.report.figures import measurements, ranking_document
from counterpanel_engine.protocols.compare.result import TIE, CompareResult
from counterpanel_engine.reports.blocks import section


def offer_next_step(run_id: str, result: CompareResult, *, may_ask: bool) -> None:
    if result.recommendation:
        print(f"\nTo seat this panel by default: counterpanel runs adopt {run_id}", file=sys.stderr)
    if not result.hidden:
        return
    choices = [*(each.letter for each in result.models if each.asked), TIE]
    choice = dialogue.one_of("\nWhich answer is best?", choices) if may_ask else None
    if choice is None:
        print(f"\nTo vote, and see the names: counterpanel runs vote {run_id} {'|'.join(choices)}", file=sys.stderr)
    elif named := comparisons.vote(run_id, choice).result:
        print_document(
            [*section("Who was who", measurements(named)), *ranking_document(comparisons.personal_ranking())]
        )
