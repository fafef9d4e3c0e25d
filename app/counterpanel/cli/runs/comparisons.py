"""`runs vote`, `runs ranking` and `runs adopt`."""

import argparse
from dataclasses import asdict

from counterpanel.cli.documents import print_document
from counterpanel.cli.output import print_json
from counterpanel.service import comparisons
from counterpanel_engine.documents.documents import run_document
from counterpanel_engine.protocols.compare.report.figures import ranking_document
from counterpanel_engine.text.display import printable


def do_vote(arguments: argparse.Namespace) -> None:
    run = comparisons.vote(arguments.id, arguments.choice)
    if arguments.json:
        print_json(run.model_dump(mode="json"))
    else:
        print_document(run_document(run))


def do_ranking(arguments: argparse.Namespace) -> None:
    standings = comparisons.personal_ranking()
    if arguments.json:
        print_json(list(map(asdict, standings)))
    else:
        print_document(ranking_document(standings))


def do_adopt(arguments: argparse.Namespace) -> None:
    names = comparisons.adopt_panel(arguments.id)
    print(printable(f"The default panel is now {', '.join(names)}. `counterpanel settings --panel auto` undoes it."))
