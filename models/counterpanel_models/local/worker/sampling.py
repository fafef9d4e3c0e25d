"""Picks a token from logits."""

import math

import numpy as np

from counterpanel_models.local.worker.native import Logits

_TOP_K = 40
_MIN_SHARE_OF_BEST = 0.1


class Sampler:
    def __init__(self, seed: int) -> None:
        self._random = np.random.default_rng(seed)

    def pick(self, logits: Logits, temperature: float) -> int:
        if not temperature:
            return int(logits.argmax())
        # Few tokens come near the best, and finding those is far quicker than ranking a large vocabulary.
        best = float(logits.max())
        candidates = np.flatnonzero(logits >= best + temperature * math.log(_MIN_SHARE_OF_BEST))
        if len(candidates) == 1:
            return int(candidates[0])
        if len(candidates) > _TOP_K:
            candidates = candidates[np.argpartition(logits[candidates], -_TOP_K)[-_TOP_K:]]
        running = np.cumsum(np.exp((logits[candidates].astype(np.float64) - best) / temperature))
        return int(candidates[min(np.searchsorted(running, self._random.random() * running[-1]), len(running) - 1)])


def masked(logits: Logits, allowed_bits: bytes) -> Logits:
    allowed = np.unpackbits(np.frombuffer(allowed_bits, np.uint8), bitorder="little")[: len(logits)]
    return np.where(allowed, logits, np.float32(-np.inf))
