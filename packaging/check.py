"""Uses an installed Counterpanel from an empty folder, with nothing on the PATH.

    python packaging/check.py ARCHIVE_OR_PROGRAM [--model FILE]

It needs openpyxl, which build/venv has. Without --model it downloads SmolLM2-135M-Instruct (0.3 GB).
The window needs a display, or QT_QPA_PLATFORM=offscreen.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from typing import Any

from openpyxl import Workbook

_TEST_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
_SIGNATURES = {"pdf": b"%PDF", "docx": b"PK", "html": b"<!", "md": b"#", "json": b"{"}
_PATIENCE_SECONDS = 60
_FINISHED = (0, 3)
_SLOW_TOOL = """import os, pathlib, sys, time
pathlib.Path(sys.argv[1]).write_text(os.getcwd(), encoding="utf-8")
time.sleep(120)
"""


class Installation:
    def __init__(self, program: Path, folder: Path) -> None:
        self.program, self.folder = program, folder
        inherited = {name: value for name, value in os.environ.items() if not name.startswith(("PYTHON", "VIRTUAL"))}
        self.environment = inherited | {"PATH": str(folder / "nothing"), "COUNTERPANEL_HOME": str(folder / "data")}
        # It must prepare its own sandbox, and not find one that another installation has left.
        self.environment["XDG_CACHE_HOME"] = str(folder / "cache")

    def start(self, *arguments: str, stdin: int | None = None) -> "subprocess.Popen[str]":
        command = [str(self.program), *arguments]
        return subprocess.Popen(
            command, cwd=self.folder, env=self.environment, stdin=stdin, stdout=subprocess.PIPE, encoding="utf-8"
        )

    def run(self, *arguments: str, codes: tuple[int, ...] = (0,)) -> str:
        process = self.start(*arguments)
        printed = process.communicate()[0]
        expect(process.returncode in codes, f"`{' '.join(arguments[:2])}` exits with one of {codes}")
        return printed

    def ask(self, *arguments: str, codes: tuple[int, ...] = (0,)) -> Any:
        return json.loads(self.run(*arguments, "--json", codes=codes))


def expect(holds: object, what: str) -> None:
    print(f"{'ok' if holds else 'FAILED'}: {what}", flush=True)
    if not holds:
        raise SystemExit(1)


def soon(holds: Callable[[], object]) -> bool:
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while not holds() and time.monotonic() < deadline:
        time.sleep(0.2)
    return bool(holds())


def program_in(given: Path, folder: Path) -> Path:
    if not given.name.endswith((".tar.gz", ".zip")):
        return given.absolute()
    shutil.unpack_archive(given, folder)
    places = (
        "Counterpanel.app/Contents/MacOS/counterpanel",
        "counterpanel/counterpanel.exe",
        "counterpanel/counterpanel",
    )
    return next(folder / each for each in places if (folder / each).is_file())


def check_sandbox(installed: Installation) -> None:
    (installed.folder / "tests.jsonl").write_text('{"args": [3], "expected": 6}\n', encoding="utf-8")
    draft = "def double(n):\n    return n + 2"
    run = installed.ask("audit", "Write double(n).", "--draft", draft, "--tests", "tests.jsonl", "--yes", codes=(3,))
    expect(run["result"]["counterexample"]["actual"] == "5", "the sandbox finds the counterexample")
    (installed.folder / "tests.txt").write_text(">>> least([3, 1, 2])\n[1, 2]\n", encoding="utf-8")
    draft = "import heapq\ndef least(numbers):\n    return heapq.nsmallest(2, numbers)"
    run = installed.ask("audit", "Write least().", "--draft", draft, "--tests", "tests.txt", "--route", "tests", "-y")
    expect(run["verdict"] == "confirmed", "the sandbox has the standard library, and doctests are read")


def check_audit(installed: Installation, model: str) -> str:
    asked = ("audit", "How many metres are 3 km and 200 m?", "--draft", "3200 m", "-m", model, "--seed", "1", "--yes")
    run = installed.ask(*asked, codes=(1, *_FINISHED))
    finishes = {attempt["finish"] for attempt in installed.ask("runs", "show", run["id"], "--attempts")}
    expect("stop" in finishes and finishes <= {"stop", "length"}, f"the worker writes replies ({run['verdict']})")
    return str(run["id"])


def check_files(installed: Installation, run_id: str, model: str) -> None:
    for extension, signature in _SIGNATURES.items():
        installed.run("runs", "export", run_id, "-o", f"report.{extension}")
        expect((installed.folder / f"report.{extension}").read_bytes().startswith(signature), f"it is {extension}")
    attached = ("--attach", "report.pdf", "--attach", "report.docx")
    plan = installed.ask("review", "Faut-il renouveler le bail de la boutique ?", *attached, "-m", model, "--dry-run")
    expect(all("metres" in file["shown"] for file in plan["files"]), "it reads its PDF and Word files back")
    expect(any("French" in note for note in plan["notes"]), "it knows the question's language")
    book = Workbook()
    for row in (["item", "cost"], ["Café", "=6*7"]):
        book.worksheets[0].append(row)
    book.save(installed.folder / "sum.xlsx")
    (installed.folder / "price.txt").write_bytes("£5".encode("cp1252"))
    plan = installed.ask("review", "Well?", "--attach", "sum.xlsx", "--attach", "price.txt", "-m", model, "--dry-run")
    shown = " ".join(file["shown"] for file in plan["files"])
    expect("Café | 42" in shown and "£5" in shown, "it calculates a formula and reads Windows-1252")


class _StandIn(BaseHTTPRequestHandler):
    """Lists one model and refuses every question."""

    def do_GET(self) -> None:
        self._send(200, {"data": [{"id": "listed-model"}], "has_more": False})

    def do_POST(self) -> None:
        self.rfile.read(int(self.headers["Content-Length"]))
        self._send(402, {"error": {"message": "the stand-in was asked"}})

    def _send(self, status: int, body: object) -> None:
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *_: object) -> None:
        pass


def check_providers(installed: Installation) -> None:
    installed.environment["STAND_IN_KEY"] = "not-a-key"
    with HTTPServer(("127.0.0.1", 0), _StandIn) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        where = ("--url", f"http://127.0.0.1:{server.server_port}/v1", "--key-env", "STAND_IN_KEY")
        for name, kind in (("one", "openai-compatible"), ("two", "anthropic")):
            installed.run("providers", "add", name, "--kind", kind, *where)
            expect("listed-model" in installed.run("providers", "test", name), f"{kind} lists its models")
            run = installed.ask("ask", "What is the capital of France?", "-m", f"{name}:listed-model", "-y", codes=(1,))
            expect("the stand-in was asked" in run["error"], f"{kind} is asked")
        server.shutdown()


def check_command_seat(installed: Installation) -> None:
    tool, told = installed.folder / "tool.py", installed.folder / "its-folder.txt"
    tool.write_text(_SLOW_TOOL, encoding="utf-8")
    told.touch()
    command = " ".join(f'"{Path(each).as_posix()}"' for each in (sys.executable, tool, told))
    installed.run("providers", "add", "slow", "--kind", "command", "--command", command)
    with installed.start("ask", "What is the capital of France?", "-m", "slow", "-y") as asking:
        was_asked = soon(lambda: told.stat().st_size)
        asking.kill()
    expect(was_asked, "a command-line seat is asked")
    expect(soon(lambda: not Path(told.read_text(encoding="utf-8")).exists()), "its folder goes after a kill")


def check_agent_server(installed: Installation, model: str) -> None:
    with installed.start("mcp", "-m", model, stdin=subprocess.PIPE) as server:

        def send(**message: object) -> None:
            print(json.dumps({"jsonrpc": "2.0", **message}), file=server.stdin, flush=True)

        def ask(method: str, **params: object) -> Any:
            send(id=os.urandom(4).hex(), method=method, params=params)
            assert server.stdout
            return json.loads(server.stdout.readline())["result"]

        def finished(**arguments: object) -> Any:
            state = ask("tools/call", name="start", arguments=arguments)["structuredContent"]
            while state.get("status", "running") == "running":
                state = ask("tools/call", name="result", arguments={"id": state["id"]})["structuredContent"]
            return state

        ask("initialize", protocolVersion="2025-06-18", capabilities={}, clientInfo={"name": "check", "version": "1"})
        send(method="notifications/initialized")
        expect("start" in [tool["name"] for tool in ask("tools/list")["tools"]], "the agents' server lists its tools")
        code = {"draft": "def double(n):\n    return n + 2", "tests": [{"args": [3], "expected": 6}]}
        expect(finished(kind="audit", question="Write double(n).", **code)["verdict"] == "refuted", "it audits code")
        expect(finished(kind="ask", question="What is the capital of France?", seed=1)["calls"], "it seats a model")
        expect(server.communicate()[0] == "" and server.returncode == 0, "it ends with its input")


def check_window(installed: Installation) -> None:
    fresh = Installation(installed.program, installed.folder / "window")
    fresh.folder.mkdir()
    # The window makes the store once it is up and lists its runs.
    store = fresh.folder / "data" / "counterpanel.db"
    with fresh.start() as window:
        soon(lambda: window.poll() is not None or store.exists())
        time.sleep(2)
        is_open = window.poll() is None and store.exists()
        window.kill()
    expect(is_open, "the window opens and stays open")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("given", type=Path, metavar="ARCHIVE_OR_PROGRAM")
    parser.add_argument("--model", type=Path)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="counterpanel é ", ignore_cleanup_errors=True) as scratch:
        installed = Installation(program_in(arguments.given, Path(scratch)), Path(scratch))
        print(installed.run("doctor"))
        model = str(arguments.model.absolute()) if arguments.model else installed.run("models", "pull", _TEST_MODEL)
        check_sandbox(installed)
        check_files(installed, check_audit(installed, model.strip()), model.strip())
        check_providers(installed)
        check_command_seat(installed)
        check_agent_server(installed, model.strip())
        check_window(installed)


if __name__ == "__main__":
    main()
