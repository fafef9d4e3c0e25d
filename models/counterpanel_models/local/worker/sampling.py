"""Picks a token from logits."""

import numpy as np

from counterpanel_models.local.worker.native import Logits

_TOP_K = 40
_MIN_SHARE_OF_BEST = 0.1


class Sampler:
    def __init__(self, seed: int) -> None:
        self._random = np.random.default_rng(seed)

    def pick(self, logits: Logits, temperature: float) -> int:
        candidates = np.argpartition(logits, -_TOP_K)[-_TOP_K:]
        scores = logits[candidates].astype(np.float64)
        weights = np.exp((scores - scores.max()) / temperature)
        weights[weights < _MIN_SHARE_OF_BEST] = 0
        return int(self._random.choice(candidates, p=weights / weights.sum()))


def masked(logits: Logits, allowed_bits: bytes) -> Logits:
    allowed = np.unpackbits(np.frombuffer(allowed_bits, np.uint8), bitorder="little")[: len(logits)]
    return np.where(allowed, logits, np.float32(-np.inf))
