"""Seeded damage to sound input. For a longer hunt, set COUNTERPANEL_TEST_FUZZ to a multiple of the usual count."""

import os
import random

EFFORT = int(os.environ.get("COUNTERPANEL_TEST_FUZZ", "1"))
_TEXT = [
    *"\n\r\t\0{}[]()\"'`\\:.,-*#$%^/=<>|0 9",
    *[
        "```",
        "</think>",
        "\\boxed{",
        "\\frac{",
        "1e999",
        "9" * 5000,
        "NaN",
        "\ud800",
        "\\ud800",
        "語",
        "İ",
        "²",
        "٣",
        "null",
    ],
]
_BYTES = [b"\0", b"\xff", b"\x08\0\0\0", b"\x09\0\0\0", b"\xff" * 4, b"\xff" * 8, b"\0" * 7 + b"\x40", b"\x01"]


def mutants(samples, count, seed=0):
    chance = random.Random(seed)
    for _ in range(count * EFFORT):
        sample = chance.choice(samples)
        for _ in range(chance.randint(1, 3)):
            start = chance.randint(0, len(sample))
            end = min(start + chance.choice([0, 1, 1, 4, 30]), len(sample))
            odd = chance.choice(_BYTES if isinstance(sample, bytes) else _TEXT)
            before, part, after = sample[:start], sample[start:end], sample[end:]
            sample = chance.choice(
                [
                    before,
                    before + after,
                    before + odd + after,
                    before + odd + sample[start + len(odd) :],
                    before + odd + sample[start + len(odd) :],
                    before + (part or odd[:9]) * chance.choice([2, 300]) + after,
                    before + chance.choice(samples)[start:],
                ]
            )
        yield sample
