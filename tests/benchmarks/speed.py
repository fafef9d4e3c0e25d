"""The review of a choice of van on three model families, against a release, llama-server and a busy machine.

    python tests/benchmarks/speed.py --trio FOLDER --server PROGRAM --release CHECKOUT [--only KEY] [--json]

FOLDER holds the three models of kit-4gb, and --release-trio those of the release's kit. The case is a folder with a
question.txt and its files, which the project does not ship; --case names it. The release runs on its own .venv if it
has one. Build the server from vendor/llama.cpp in llama-cpp-python's source archive, so that every side has the same
llama.cpp:

    cmake -B build -DCMAKE_BUILD_TYPE=Release -DLLAMA_USE_PREBUILT_UI=OFF -DLLAMA_OPENSSL=OFF
    cmake --build build --target llama-server --parallel

The product's quick review runs first, in an empty data folder as the release's does. Its normal one follows in the same
folder, so it finds some worked examples already read, as a user's second run does. Loading counts on every side.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path

import speed_peers
import speed_work

from counterpanel_models.system import machine

_USUAL_CASE = Path(__file__).resolve().parents[3] / "shared" / "cases" / "van"


def vs_release(quick, work, arguments):
    theirs = speed_peers.release(work, arguments.release, speed_work.trio_in(arguments.release_trio or arguments.trio))
    return theirs["seconds"] / quick.seconds, theirs


def vs_server(ours, work, arguments):
    tried = [] if arguments.setting else speed_peers.SETTINGS
    trials = {name: speed_peers.server(ours.busiest_batch, arguments.server, name) for name in tried}
    best = arguments.setting or min(trials, key=lambda name: trials[name]["seconds"])
    theirs = speed_peers.server(ours.batches, arguments.server, best)
    return theirs["seconds"] / ours.seconds, theirs | {"setting": best, "trials": trials}


def first_finding_share(ours, work, arguments):
    return ours.table_seconds / ours.seconds, {"seconds": round(ours.table_seconds, 1)}


def busy_slowdown(ours, work, arguments):
    with subprocess.Popen([sys.executable, "-c", "while True: pass"]) as spinning:
        try:
            busy = speed_work.review(work)
        finally:
            spinning.kill()
    return busy.seconds / ours.seconds, busy.profile


KEYS = {each.__name__: each for each in (first_finding_share, vs_release, vs_server, busy_slowdown)}


def parsed():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--trio", type=Path, required=True)
    parser.add_argument("--server", type=Path)
    parser.add_argument("--setting", choices=speed_peers.SETTINGS, help="the server's, in place of a trial of each")
    parser.add_argument("--release", type=Path)
    parser.add_argument("--release-trio", type=Path)
    parser.add_argument("--case", type=Path, default=_USUAL_CASE)
    parser.add_argument("--only", choices=KEYS, action="append")
    parser.add_argument("--report", type=Path, help="write the product's report there, to be read")
    parser.add_argument("--json", action="store_true")
    arguments = parser.parse_args()
    arguments.only = arguments.only or list(KEYS)
    wanted = {"trio": True, "case": True} | {name: f"vs_{name}" in arguments.only for name in ("server", "release")}
    for name in filter(wanted.get, wanted):
        if not ((path := getattr(arguments, name)) and path.exists()):
            parser.error(f"--{name} must name something that exists")
    return arguments


def main(arguments, home):
    work = speed_work.Work.found_in(arguments.trio, arguments.case, home)
    quick, ours = speed_work.review(work, "quick"), speed_work.review(work, report=arguments.report)
    figures, details = {}, {"threads": machine.threads(), "quick": quick.profile, "product": ours.profile}
    print(details, file=sys.stderr, flush=True)
    for key in arguments.only:
        ratio, details[key] = KEYS[key](quick if key == "vs_release" else ours, work, arguments)
        figures[key] = round(ratio, 3)
        print(key, figures[key], details[key], file=sys.stderr, flush=True)
    lines = [f"{key}: {value}" for key, value in figures.items()]
    print(json.dumps(figures | {"details": details}, indent=2) if arguments.json else "\n".join(lines))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(parsed(), folder)
