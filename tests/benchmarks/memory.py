"""The estimate of a model's memory against its measured peak, and the peak of a review with one model resident.

    python tests/benchmarks/memory.py fit MODEL.gguf...
    python tests/benchmarks/memory.py swap LARGER.gguf SMALLER.gguf [--seed N]

`fit` fills the cache to the usual context with four seats. `swap` runs the example review on the larger model alone,
then on both, and sums the resident memory of the command and its workers. Both read /proc, so they need Linux.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path

import psutil

from counterpanel_models.gguf.describe import describe_file
from counterpanel_models.local.backend import LocalBackend
from counterpanel_models.local.inquiries import inspect_model
from counterpanel_models.port import Call
from counterpanel_models.system import memory

SENTENCE = "The shop sold more bread in spring than in winter. "


def fit(paths):
    print("| model | estimate | peak | error |\n|---|---|---|---|")
    for model in map(describe_file, map(Path, paths)):
        tokens = inspect_model(model, "", SENTENCE * 100).prompt_tokens
        brief = SENTENCE * int((memory.USUAL_CONTEXT - memory.CONTEXT_STEP / 2) * 100 / tokens)
        calls = [Call("", f"{brief}Seat {n}?", 20, "start: /[a-z ]{40}/", shared_chars=len(brief)) for n in range(4)]
        backend = LocalBackend(gpu_layers=0)
        backend.complete(model, calls, lambda *_: None)
        (worker,) = psutil.Process().children()
        peak = int(re.search(r"VmHWM:\s+(\d+)", Path(f"/proc/{worker.pid}/status").read_text())[1]) * 1024
        backend.close()
        estimate = memory.needed(model)
        print(
            f"| {model.name} | {estimate / 1e6:.0f} MB | {peak / 1e6:.0f} MB | {estimate / peak - 1:+.0%} |", flush=True
        )


def review(paths, seed):
    with tempfile.TemporaryDirectory() as home, tempfile.TemporaryFile() as output:
        command, environment = [sys.executable, "-m", "counterpanel"], os.environ | {"COUNTERPANEL_HOME": home}
        room_for_one = memory.needed(describe_file(Path(paths[0]))) / 1e9 + 0.01
        subprocess.run(
            [*command, "settings", "--memory", str(room_for_one)],
            env=environment,
            check=True,
            stdout=subprocess.DEVNULL,
        )
        arguments = ["review", "--example", "--yes", "--json", f"--seed={seed}", *(f"-m{path}" for path in paths)]
        process = psutil.Popen([*command, *arguments], env=environment, stdout=output, stderr=subprocess.DEVNULL)
        peak = most_workers = 0
        while process.poll() is None:
            with suppress(psutil.Error):
                workers = process.children()
                peak = max(peak, sum(each.memory_info().rss for each in [process, *workers]))
                most_workers = max(most_workers, len(workers))
            time.sleep(0.02)
        output.seek(0)
        run = json.load(output)
    used = dict(Counter(seat["model"] for seat in run["seats"]))
    print(f"{peak / 1e6:.0f} MB, at most {most_workers} worker; {run['verdict']}, {run['independence']}; seats {used}")
    print(*(f"  {warning['text']}\n" for warning in run["warnings"] if "seat" in warning["code"]), end="", flush=True)
    return peak


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("measure", choices=["fit", "swap"])
    parser.add_argument("models", nargs="+")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    if arguments.measure == "fit":
        fit(arguments.models)
    else:
        alone = review(arguments.models[:1], arguments.seed)
        print(f"Both against the larger alone: {review(arguments.models, arguments.seed) / alone:.2f}")


if __name__ == "__main__":
    main()
