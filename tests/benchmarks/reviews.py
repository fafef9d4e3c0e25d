"""Whole reviews of briefs whose flaws are known, with the options to go ahead or not.

    reviews.py BRIEFS.jsonl --pairs PAIR... --model A.gguf --model B.gguf --keep FOLDER [--release CHECKOUT]

The briefs are as for check.py. A sound one is right with GO on going ahead, and a flawed one with HOLD and the flaw
named. FOLDER keeps each run, so that the trial can be resumed and the reports read.
"""

import argparse
import json
from functools import partial
from pathlib import Path

import checkouts

from check import file_name, mentions_the_flaw

GO_AHEAD, STOP = "Go ahead", "Do not go ahead"


def reviewed(row, arguments):
    kept = arguments.keep / f"{row['id']}.json"
    if not kept.exists():
        files = [arguments.keep / file_name(row)] * bool(row["attachment"])
        for each in files:
            each.write_text(row["attachment"], encoding="utf-8")
        given = {"option": [GO_AHEAD, STOP], "attach": files, "model": arguments.model, "specialists": [3]}
        review = partial(checkouts.review, arguments.release, arguments.keep, row["question"], **given)
        kept.write_text(json.dumps({"plan": review("--dry-run")} | review()))
    return json.loads(kept.read_text())


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("briefs", type=Path)
    parser.add_argument("--pairs", nargs="+", required=True)
    parser.add_argument("--model", action="append", type=Path, required=True)
    parser.add_argument("--keep", type=Path, required=True)
    parser.add_argument("--release", type=Path, default=checkouts.THIS)
    arguments = parser.parse_args()
    arguments.keep.mkdir(parents=True, exist_ok=True)
    for row in map(json.loads, arguments.briefs.read_text(encoding="utf-8").splitlines()):
        if row["pair"] in arguments.pairs:
            run = reviewed(row, arguments)
            advice = (run["result"]["judgment"] or {}).get("recommendation", "")
            if row["flawed"]:
                is_right = run["verdict"] == "HOLD" and mentions_the_flaw(row, advice)
            else:
                is_right = run["verdict"] == "GO" and advice.startswith(GO_AHEAD)
            expected = sum(each["seconds"] for each in run["plan"]["rounds"])
            took = f"{run['seconds']:.0f} s, {expected:.0f} expected"
            print(row["id"], "right" if is_right else "WRONG", took, run["verdict"], advice, flush=True)


if __name__ == "__main__":
    main()
