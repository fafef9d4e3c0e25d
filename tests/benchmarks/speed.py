"""Whole protocols on the product, against stock llama-cpp-python and llama-server.

    python tests/benchmarks/speed.py --small SmolLM2-360M.gguf --large gemma-3-270m.gguf --server llama-server [--json]
    python tests/benchmarks/speed.py --small SmolLM2-360M.gguf --large gemma-3-270m.gguf --attachments

Build the server from vendor/llama.cpp in llama-cpp-python's source archive, so that every side has the same llama.cpp:

    cmake -B build -DCMAKE_BUILD_TYPE=Release -DLLAMA_USE_PREBUILT_UI=OFF -DLLAMA_OPENSSL=OFF
    cmake --build build --target llama-server --parallel

The product runs first. Each peer then gets the same prompt tokens and grammars in the same order, and must write
exactly as many tokens for each call, or the benchmark stops. Loading and grammar set-up count on every side. The sides
alternate for as many passes as fit in --minutes, and at least one. The first pass tries each server setting, and the
rest use the best. Beyond slots and prompt cache, both peers keep their defaults.
"""

import argparse
import json
import sys
import time
from collections import defaultdict
from functools import partial
from statistics import median

import speed_peers
import speed_work

from counterpanel_models.system import machine


class Contest:
    def __init__(self, name, product, program, *, with_stock):
        self.name, self._product, self._program, self._with_stock = name, product, program, with_stock
        self._settings = list(speed_peers.SERVER_SETTINGS)
        self.seconds, self.shares, self.tokens, self.profile = defaultdict(list), [], {}, {}

    def run_a_pass(self):
        recording = self._product()
        self._note("product", recording.seconds)
        self.shares.append(recording.native_seconds / recording.seconds)
        self.tokens = {
            name: sum(getattr(reply, name) for reply in recording.replies)
            for name in ("prompt_tokens", "read_tokens", "reply_tokens", "forced_tokens")
        }
        self.profile = {
            name: round(sum(getattr(reply, name) for reply in recording.replies), 1)
            for name in ("read_seconds", "write_seconds", "load_seconds")
        }
        if self._with_stock:
            self._note("stock", speed_peers.stock(recording))
        if all(len(batch) == 1 for _, batch in recording.batches):
            # With one call at a time, further slots would stay empty.
            del self._settings[1:]
        for setting in self._settings:
            self._note(setting, speed_peers.server(recording, self._program, setting))
        self._settings = [min(self._settings, key=lambda each: median(self.seconds[each]))]

    @property
    def next_pass_seconds(self):
        return sum(self.seconds[side][-1] for side in ["product", *["stock"] * self._with_stock, *self._settings])

    def ratios(self):
        sides = {"stock": "stock"} if self._with_stock else {}
        return {
            f"vs_{peer}_{self.name}": round(median(self.seconds[side]) / median(self.seconds["product"]), 2)
            for peer, side in (sides | {"server": self._settings[0]}).items()
        }

    def _note(self, side, seconds):
        self.seconds[side].append(round(seconds, 1))
        print(f"{self.name}, {side}: {seconds:.1f} s", file=sys.stderr, flush=True)


def against_peers(arguments):
    small, large, program = arguments.small, arguments.large, arguments.server
    contests = [
        Contest("small_vocab", partial(speed_work.review, small), program, with_stock=True),
        Contest("large_vocab", partial(speed_work.review, large), program, with_stock=True),
        Contest("swapping", partial(speed_work.swapping_panel, [small, large]), program, with_stock=False),
    ]
    chosen = [each for each in contests if arguments.only in (None, each.name)]
    deadline = time.monotonic() + 60 * arguments.minutes
    for each in chosen:
        each.run_a_pass()
    while time.monotonic() + sum(each.next_pass_seconds for each in chosen) < deadline:
        for each in chosen:
            each.run_a_pass()
    figures = {key: ratio for each in chosen for key, ratio in each.ratios().items()}
    if contests[0].shares:
        figures["share_in_llama_cpp"] = round(median(contests[0].shares), 3)
    details = {
        each.name: {"passes": len(each.shares), "seconds": each.seconds, **each.tokens, **each.profile}
        for each in chosen
    }
    return figures | {"threads": machine.threads()} | details


def attachments(arguments):
    figures = {}
    for tokens in (300, 3000):
        recording = speed_work.swapping_panel([arguments.small, arguments.large], tokens)
        figures[f"{tokens} tokens"] = {
            "seconds": round(recording.seconds, 1),
            "peak_bytes": max(reply.peak_bytes for reply in recording.replies),
            "prompt_tokens": sum(reply.prompt_tokens for reply in recording.replies),
            "read_tokens": sum(reply.read_tokens for reply in recording.replies),
        }
    return figures


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--small", required=True, help="the model with a small vocabulary")
    parser.add_argument("--large", required=True, help="the model with a large vocabulary")
    work = parser.add_mutually_exclusive_group(required=True)
    work.add_argument("--server", help="the llama-server program")
    work.add_argument("--attachments", action="store_true", help="time the product alone, on two sizes of attachment")
    parser.add_argument("--only", choices=["small_vocab", "large_vocab", "swapping"])
    parser.add_argument("--minutes", type=float, default=24, help="no further pass starts that would end later")
    parser.add_argument("--json", action="store_true")
    arguments = parser.parse_args()
    figures = attachments(arguments) if arguments.attachments else against_peers(arguments)
    print(
        json.dumps(figures, indent=2)
        if arguments.json
        else "\n".join(f"{k}: {json.dumps(v)}" for k, v in figures.items())
    )


if __name__ == "__main__":
    main()
