"""The plan's estimate against the real time, over one model's first runs in an empty data folder.

    python tests/benchmarks/estimate.py MODEL.gguf [KIND...]

Each run is a protocol's example with a new seed. The first has only the formula to go by.
"""

import argparse
import os
import tempfile

import counterpanel
from counterpanel_resources import load


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("model")
    parser.add_argument("kinds", nargs="*", default=["review", "review", "panel", "panel", "audit", "audit"])
    arguments = parser.parse_args()
    plans = []
    for seed, kind in enumerate(arguments.kinds, 1):
        example = dict(load("examples")[kind])
        run = getattr(counterpanel, kind)(
            example.pop("question"),
            **example,
            models=arguments.model,
            seed=seed,
            confirm=lambda it: not plans.append(it),
        )
        expected = sum(each.seconds for each in plans[-1].rounds)
        print(
            f"{kind}: {expected:.0f} s expected, {run.seconds:.0f} s taken, {expected / run.seconds - 1:+.0%};",
            f"{run.status}, {run.calls} calls of {plans[-1].calls} planned",
            flush=True,
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["COUNTERPANEL_HOME"] = home
        main()
