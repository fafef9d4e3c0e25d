"""How long a workbook of 10,000 formulas takes to answer one change. Run it with python.

With a folder of workbooks, it counts those whose break-evens are not all found in the time that the product allows.
"""

import statistics
import sys
import tempfile
import time
from pathlib import Path

import psutil

from counterpanel.service.what_if import SECONDS_AFTER_A_RUN, SECONDS_WHEN_ASKED
from counterpanel_engine.material.attachments import read_attachment
from counterpanel_engine.whatif.changes import changes_from
from counterpanel_engine.whatif.model import Model
from counterpanel_engine.whatif.scenarios import scenario_of
from counterpanel_engine.whatif.sensitivity import explored
from counterpanel_engine.worksheet.givens import Givens
from counterpanel_engine.worksheet.types import Worksheet

sys.path.insert(0, str(Path(__file__).parents[1]))
from support.workbooks import workbook

ROWS, CHANGES = 2000, 20


def seconds():
    """Of the processor, with the engine's process."""
    return time.process_time() + sum(sum(each.cpu_times()[:2]) for each in psutil.Process().children())


def timed(work):
    started = seconds()
    return work(), seconds() - started


def sales():
    yield ["Order", "Units", "Revenue", "Cost", "Tax", "Profit", "So far"]
    for row in range(2, ROWS + 2):
        formulas = [f"=B{row}*Given!B1", f"=ROUND(B{row}*Given!B2,2)", f"=IF(C{row}>D{row},(C{row}-D{row})*Given!B3,0)"]
        yield [f"No. {row}", row % 37 + 1, *formulas, f"=C{row}-SUM(D{row}:E{row})", f"=F{row}+N(G{row - 1})"]


def seconds_to_break_even(file):
    """On the clock, as the product counts them. None if it has no result."""
    with Model(Givens("", [file]), Worksheet()) as model:
        changes = changes_from({}, model)
        first, started = scenario_of(model, changes), time.monotonic()
        explored(first, model, changes, lambda: time.monotonic() - started > SECONDS_WHEN_ASKED)
        return time.monotonic() - started if first.outputs else None


def out_of_time(folder):
    took = list(filter(None, (seconds_to_break_even(read_attachment(each)) for each in folder.glob("*.xlsx"))))
    print(f"{len(took)} workbooks have results. The median search took {statistics.median(took):.2f} s.")
    for most in (SECONDS_AFTER_A_RUN, SECONDS_WHEN_ASKED):
        print(f"Over {most} s: {sum(each > most for each in took)}")


def main():
    given = [["Price", 12], ["Unit cost", 7], ["Tax", 0.2], ["Fixed", 90000], ["Left", f"=Sales!G{ROWS + 1}-B4"]]
    with tempfile.TemporaryDirectory() as folder:
        file = read_attachment(workbook(Path(folder, "big.xlsx"), {"Given": given, "Sales": sales()}))
    model, opening = timed(lambda: Model(Givens("", [file]), Worksheet()))
    with model:
        first = scenario_of(model, changes_from({}, model))
        took = [
            timed(lambda n=n: scenario_of(model, changes_from({"price": 13 + n}, model)))[1] for n in range(CHANGES)
        ]
        deadline = seconds() + 15
        full = explored(first, model, changes_from({}, model), lambda: seconds() > deadline)
    print(f"{len(first.outputs):,} formulas, in processor seconds. Opening: {opening:.2f}.")
    print(f"One change, with every result: median {statistics.median(took):.3f}, slowest {max(took):.3f}.")
    print(*(f"{each.label}: {each.turning}" for each in full.ranked[:4]), *full.notes, sep="\n")


if __name__ == "__main__":
    if sys.argv[1:]:
        out_of_time(Path(sys.argv[1]))
    else:
        main()
