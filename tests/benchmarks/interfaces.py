"""Seconds for each feature through each interface that offers it, on a small and a large input. No model is called.

    python tests/benchmarks/interfaces.py [--only FEATURE] [--size small|large] [--cpu]

The seats are an instant stand-in on loopback, so all the time is the product's own. Small is a question and a 20-row
workbook. Large is 30,000 rows with a formula each, and a PDF of 200 pages. Each column is one pass in a fresh process
and its own home, so its first figure includes late imports. A command includes starting Python, and MCP leaves out
starting its server. The window is off screen, and is timed from the click until the result is shown. For a run, that
click attaches the files, and Start is pressed once the plan is there. The features from `worksheet` on use one check.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager, suppress
from functools import partial
from multiprocessing import get_context
from pathlib import Path

import psutil

sys.path[0] = str(Path(__file__).parents[1])

MODEL = "lab:qwen3"
QUESTION = "Our costs are $9,000, and the orders must cover them. How much is left?"
READING = "You count on this: The orders cover the costs.\ncosts = $9,000\nsales = Totals!B1\ncheck sales >= costs"
FOLLOW_UP = "What did the shipping team use?"
SIZES = {"small": (20, 0), "large": (30_000, 200)}
"""Rows and pages."""
KINDS = ("check", "review", "panel", "audit")
FORMATS = ("pdf", "docx", "html")
FEATURES = (*KINDS, "worksheet", "what-if", "follow-up", *(f"export {each}" for each in FORMATS), "search", "delete")
SLOW = {"review", "panel", "what-if python"}
"""On the large input these are timed only under --only, which keeps the whole to four minutes."""


def write(folder, rows, pages):
    from support import sample_files as samples
    from support.workbooks import workbook

    head, *orders = samples.orders(rows)
    worked = [[*order[:-1], (f"=F{row}*G{row}", order[-1])] for row, order in enumerate(orders, 2)]
    total = (f"=SUM(Orders!H2:H{rows + 1})", sum(order[-1] for order in orders))
    files = [workbook(folder / "orders.xlsx", {"Orders": [head, *worked], "Totals": [["Sales", total]]})]
    if pages:
        files.append(folder / "report.pdf")
        files[-1].write_bytes(samples.pdf(samples.report(pages)))
    return list(map(str, files))


def script(asked):
    usual = {"worksheet": READING, "quote": "No passage says."}
    asked.reply |= {key: value for key, value in usual.items() if key in asked.reply}


def run_command(*arguments):
    done = subprocess.run([sys.executable, "-m", "counterpanel", *arguments], capture_output=True, check=False)
    assert done.returncode in (0, 3), done.stderr.decode()
    return done.stdout


@contextmanager
def python(files, check):
    import counterpanel
    from counterpanel.export import export_run
    from counterpanel.service import history

    run = check and history.run(check)
    yield {
        **{kind: partial(getattr(counterpanel, kind), QUESTION, attach=files, models=MODEL) for kind in KINDS},
        "worksheet": partial(counterpanel.worksheet, check),
        "what-if": partial(counterpanel.what_if, check, values={"costs": "+10%"}),
        "follow-up": partial(counterpanel.follow_up, check, FOLLOW_UP),
        **{f"export {each}": partial(export_run, run, f"out.{each}") for each in FORMATS},
    }


@contextmanager
def command(files, check):
    attach = [f"--attach={each}" for each in files]
    runs = partial(run_command, "runs")
    yield {
        **{kind: partial(run_command, kind, QUESTION, *attach, "-m", MODEL, "-y") for kind in KINDS},
        "worksheet": partial(runs, "worksheet", check),
        "what-if": partial(runs, "what-if", check, "--set", "costs=+10%"),
        "follow-up": partial(runs, "follow-up", check, FOLLOW_UP, "-y"),
        **{f"export {each}": partial(runs, "export", check, "-o", f"out.{each}") for each in FORMATS},
        "search": partial(runs, "search", "orders"),
        "delete": partial(runs, "delete", check, "-y"),
    }


@contextmanager
def mcp(files, check):
    from anyio.from_thread import start_blocking_portal
    from mcp import Client, StdioServerParameters

    def call(tool, **arguments):
        answer = portal.call(client.call_tool, tool, arguments)
        assert not answer.is_error, answer.content[0].text
        return json.loads(answer.content[0].text)

    def run(kind):
        run_id = call("start", kind=kind, question=QUESTION, attach=files)["id"]
        while call("result", id=run_id)["status"] == "running":
            pass

    flags = ["-m", "counterpanel", "mcp", "-m", MODEL, "--all-runs", "--folder", str(Path(files[0]).parent)]
    server = Client(StdioServerParameters(command=sys.executable, args=flags, env=dict(os.environ)))
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(server) as client:
        yield {
            **{kind: partial(run, kind) for kind in KINDS},
            "worksheet": partial(call, "worksheet", id=check),
            "search": partial(call, "search", query="orders"),
        }


@contextmanager
def window(files, check):
    from PySide6.QtCore import QEventLoop, QTimer

    from counterpanel.cli.main import collect_garbage_seldom
    from counterpanel.gui.compose import plan_panel, planning
    from counterpanel.gui.kit import messages
    from counterpanel.gui.launch import make_application
    from counterpanel.gui.live import pause
    from counterpanel.gui.state import Draft, WindowState
    from counterpanel.gui.window import MainWindow
    from counterpanel.gui.worksheet.work import setting
    from support.driving import PATIENCE, words_in

    def until(done):
        loop, timer = QEventLoop(), QTimer(interval=10)
        timer.timeout.connect(lambda: done() and loop.quit())
        timer.start()
        QTimer.singleShot(PATIENCE, loop, loop.quit)
        loop.exec()
        timer.stop()
        assert done(), words_in(shown)

    def run(kind):
        planning._read.cache_clear()
        shown.turn_to("new")
        shown.composer.fill(Draft(kind=kind, question=QUESTION, files=files, references=[MODEL]))
        until(shown.composer.plan.start.isEnabled)
        shown.composer.plan.start.click()
        until(lambda: shown.runs.current is None and page.run and page.run.kind == kind and page.report.toPlainText())

    def open_tab(view):
        if not (page.run and page.run.id == check):
            shown.open_run(check)
            until(lambda: page.run and page.run.id == check)
        page.tabs.setCurrentWidget(view.parentWidget())

    def worksheet():
        open_tab(page.what_if)
        until(lambda: sheet.worked)

    def what_if():
        worksheet()
        sheet.take(setting(next(e.row for e in sheet.outline.every_item() if e.row.name == "costs"), "+10%"))
        until(lambda: sheet.worked.scenario.changes)

    def follow_up():
        open_tab(page.asking)
        page.asking.question.setText(FOLLOW_UP)
        page.asking.ask.click()
        until(lambda: "Nobody challenged it" in words_in(page.asking))

    def export(kind):
        open_tab(page.report)
        page.exports.export(f".{kind}")
        until(lambda: "Saved" in words_in(page.notice))

    def search():
        past.search.setText("nowhere")
        until(lambda: "No run has those words" in words_in(past))

    def delete():
        open_tab(page.report)
        page.delete.click()
        until(lambda: not page._deleting.busy)

    collect_garbage_seldom()
    plan_panel._PAUSE_MS = pause.PATIENCE_SECONDS = 0
    messages.confirms, messages.file_to_save = lambda *_: True, lambda _, name, __: name
    application, shown = make_application(), MainWindow(WindowState(welcomed=True))
    page, sheet, past = shown.run_page, shown.run_page.what_if.view, shown.sidebar.history
    shown.show()
    until(lambda: shown.inventory.snapshot is not None)
    yield {
        **{kind: partial(run, kind) for kind in KINDS},
        **{f"export {each}": partial(export, each) for each in FORMATS},
        **{"worksheet": worksheet, "what-if": what_if, "follow-up": follow_up, "search": search, "delete": delete},
    }
    shown.stop_work()
    application.quit()


def cpu_seconds():
    total, own = 0, psutil.Process()
    for each in (own, *own.children(recursive=True)):
        with suppress(psutil.NoSuchProcess):
            total += sum(each.cpu_times()[:4])
    return total


def column(interface, files, check, features, clock):
    seconds = {}
    with interface(files, check) as offered:
        for feature in filter(offered.get, features):
            started = clock()
            offered[feature]()
            seconds[feature] = f"{clock() - started:.2f}"
    return seconds


def in_a_fresh_process(folder, *arguments):
    os.environ["COUNTERPANEL_HOME"] = str(folder)
    with ProcessPoolExecutor(1, get_context("spawn"), os.chdir, [folder]) as pool:
        return pool.submit(column, *arguments).result()


def columns(url, size, features, clock):
    with tempfile.TemporaryDirectory() as scratch:
        files, first = write(Path(scratch), *SIZES[size]), Path(scratch, "first")
        os.environ |= {"COUNTERPANEL_HOME": str(first), "QT_QPA_PLATFORM": "offscreen"}
        run_command("providers", "add", "lab", "--kind", "openai-compatible", "--url", f"{url}/v1")
        done, check = {}, ""
        if features[-1] not in KINDS:
            # Python's check is also the one that every home starts with.
            done[python] = in_a_fresh_process(first, python, files, "", ["check"], clock)
            check = json.loads(run_command("runs", "list", "--json"))[0]["id"]
        for interface in (python, command, mcp, window):
            seconds = done.get(interface, {})
            left_out = SLOW if size == "large" and len(features) > 1 else set()
            its = [e for e in features if e not in seconds and not {e, f"{e} {interface.__name__}"} & left_out]
            folder = shutil.copytree(first, Path(scratch, interface.__name__))
            yield (
                f"{size} {interface.__name__}",
                seconds | in_a_fresh_process(folder, interface, files, check, its, clock),
            )


if __name__ == "__main__":
    from support.servers import ChatServer

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=dict.fromkeys(each.split()[0] for each in FEATURES))
    parser.add_argument("--size", choices=SIZES)
    parser.add_argument("--cpu", action="store_true", help="count CPU seconds, with those of child processes")
    given = parser.parse_args()
    wanted = [each for each in FEATURES if given.only in (None, each.split()[0])]
    clock, table = cpu_seconds if given.cpu else time.perf_counter, {}
    with ChatServer() as stand_in:
        stand_in.author.script = script
        for size in [given.size] if given.size else SIZES:
            table.update(columns(stand_in.url, size, wanted, clock))
    print(f"{'':12}", *(f"{name:>13}" for name in table))
    for feature in wanted:
        print(f"{feature:12}", *(f"{seconds.get(feature, ''):>13}" for seconds in table.values()))
