"""What each audit verdict is worth, by the product's own comparer, sandbox and table.

    python tests/benchmarks/audit_table.py DATA_FOLDER
    python tests/benchmarks/audit_table.py DATA_FOLDER --live MODEL.gguf [--questions 50] [--seed N]

The folder holds recorded_answers.jsonl, {id, task, question, gold, answers: {model: {final}}}, and programs.jsonl,
{id, program}, whose programs leave their value in `ans`. A replay takes the draft, the re-solve and the third answer
from three families, over every ordered triple of models. A live run audits a seeded sample of the gsm questions.
"""

import argparse
import json
import random
import re
from collections import Counter
from dataclasses import dataclass
from functools import cache, partial
from itertools import permutations
from pathlib import Path

import counterpanel
from counterpanel_engine.equivalence import compare, final_value
from counterpanel_engine.protocols.audit import table
from counterpanel_engine.sandbox.programs import run_program
from counterpanel_models.family import identify

SHAPES = {"gsm": "number", "math-l5": None, "crux": None}
TOO_SMALL = re.compile(r"\b2b\b", re.IGNORECASE)
# Each pair of answers meets in many triples.
table.compare = cached_compare = cache(compare)


@dataclass(frozen=True)
class Audited:
    verdict: str | None
    draft_right: bool
    final_right: bool
    """Of the answer given or, where none is, of the draft."""
    third_right: bool = False
    third_differs: bool = False
    """From a draft that the re-solve agreed with."""


def is_right(answer, row):
    return bool(answer) and cached_compare(answer, row["gold"], SHAPES[row["task"]], row["question"] or "") == "same"


def audited(draft, resolve, third, row):
    decision = table.decide(draft or "", resolve, third, SHAPES[row["task"]], row["question"] or "")
    return Audited(
        decision.verdict,
        is_right(draft, row),
        is_right(decision.answer or draft, row),
        is_right(third, row),
        decision.verdict == "contested",
    )


def finals(row):
    """As the product reads a reply: one with no single number is missing, where a number is wanted."""
    read = partial(final_value, problem=row["question"]) if SHAPES[row["task"]] else str.strip
    answers = {name: each["final"] for name, each in row["answers"].items() if not TOO_SMALL.search(name)}
    return {name: None if final is None else read(str(final)) or None for name, final in answers.items()}


def strangers(names, count):
    return [chosen for chosen in permutations(names, count) if len(set(map(family_of, chosen))) == count]


@cache
def family_of(name):
    return identify({}, name) or name


def replay(rows, task):
    for row in rows:
        if row["task"] == task:
            answers = finals(row)
            for chosen in strangers(answers, 3):
                yield audited(*(answers[name] for name in chosen), row)


def replay_with_programs(rows, programs):
    for row in rows:
        if program := programs.get(row["id"]):
            answers, printed = finals(row), run_program(f"{program}\nprint(ans)").value
            value = printed and final_value(printed)
            for draft, resolve in strangers(answers, 2):
                yield audited(answers[draft], answers[resolve], value, row)


def share(flags):
    flags = list(flags)
    return f"{sum(flags) / len(flags):.1%}" if flags else "none"


def column(audits):
    confirmed = [each for each in audits if each.verdict == "confirmed"]
    two = [each for each in audits if each.verdict in ("supported", "contested", "revised")]
    return {
        "all three agree: share of questions": share(each.verdict == "confirmed" for each in audits),
        "all three agree: right": share(each.final_right for each in confirmed),
        "only two agree: right": share(each.final_right for each in two),
        "wrong drafts not confirmed": share(each.verdict != "confirmed" for each in audits if not each.draft_right),
        "right drafts wrongly revised": share(
            each.verdict == "revised" and not each.final_right for each in audits if each.draft_right
        ),
        "accuracy, draft → final": f"{share(each.draft_right for each in audits)[:-1]} → "
        + share(each.final_right for each in audits),
        "final accuracy if any differing third answer won": share(
            each.third_right if each.third_differs else each.final_right for each in audits
        ),
    }


def print_table(columns):
    print("| |", " | ".join(columns), "|\n" + "|---" * (len(columns) + 1) + "|")
    for row in next(iter(columns.values())):
        print("|", " | ".join([row, *(each[row] for each in columns.values())]), "|")


def run_live(rows, model, count, seed):
    audits, routes = [], Counter()
    for row in random.Random(seed).sample([row for row in rows if row["task"] == "gsm"], count):
        run = counterpanel.audit(row["question"], models=model, seed=seed)
        draft, answer = (run.result.draft.answer, run.result.answer) if run.result else (None, None)
        right = [is_right(each, row) for each in (draft, answer or draft)]
        audits.append(Audited(run.verdict, *right))
        routes[f"{run.result.route}, {run.result.shape}" if run.result else "no draft"] += 1
        print(run.id, row["id"], run.verdict, f"draft {draft}, answer {answer}, gold {row['gold']}", flush=True)
    print("Triage:", dict(routes))
    groups = {
        verdict or "failed": [a for a in audits if a.verdict == verdict]
        for verdict in Counter(a.verdict for a in audits)
    }
    print("| verdict | share | draft right | final answer right |\n|---|---|---|---|")
    for verdict, group in {**groups, "all": audits}.items():
        drafts, answers = sum(each.draft_right for each in group), sum(each.final_right for each in group)
        print(f"| {verdict} | {len(group) / count:.0%} | {drafts} of {len(group)} | {answers} of {len(group)} |")


def read_lines(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").split("\n") if line]


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--live", metavar="MODEL")
    parser.add_argument("--questions", type=int, default=50)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    rows = read_lines(arguments.folder / "recorded_answers.jsonl")
    if arguments.live:
        run_live(rows, arguments.live, arguments.questions, arguments.seed)
        return
    programs = {row["id"]: row["program"] for row in read_lines(arguments.folder / "programs.jsonl")}
    audits = {
        "gsm": replay(rows, "gsm"),
        "gsm, third is an executed program": replay_with_programs(rows, programs),
        "math-l5": replay(rows, "math-l5"),
        "crux": replay(rows, "crux"),
    }
    print_table({name: column(list(each)) for name, each in audits.items()})


if __name__ == "__main__":
    main()
