"""Scores how well a panel tells one view in two wordings from two views.

    views.py PAIRS.jsonl --model A.gguf --replies FILE

Each line has `question`, `first`, `second` and `same`, as in views.jsonl, which is model-written and model-labelled.
Replies are kept in FILE, as in check.py.
"""

import argparse
import json
import threading
from collections import defaultdict
from pathlib import Path

from shares import share_of

from check import Remembering
from counterpanel_engine.protocols.panel.views import Matcher
from counterpanel_engine.rounds.events import Attempt
from counterpanel_engine.rounds.positions import Positions
from counterpanel_engine.rounds.session import Session
from counterpanel_models.gguf.describe import describe_file
from counterpanel_models.scheduler import Scheduler


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("pairs", type=Path)
    parser.add_argument("--model", type=Path, required=True)
    parser.add_argument("--replies", type=Path, required=True)
    arguments = parser.parse_args()
    models, backend = [describe_file(arguments.model)], Remembering(arguments.replies)
    scheduler, joined = Scheduler(backend, backend, threading.Event()), defaultdict(list)
    for row in map(json.loads, arguments.pairs.read_text(encoding="utf-8").splitlines()):
        positions, events = Positions([]), []
        session = Session("", models, 1, scheduler, events.append, lambda _: None)
        first = positions.place(row["first"])
        is_joined = Matcher(row["question"], positions, session, models).place(row["second"]) == first
        joined["like views" if row["same"] else "different views"].append(is_joined)
        if is_joined != row["same"]:
            print("WRONG", row, [each.reply for each in events if isinstance(each, Attempt)], flush=True)
    backend.close()
    for kind, its in sorted(joined.items()):
        print(f"{kind} joined: {share_of(its)}")


if __name__ == "__main__":
    main()
