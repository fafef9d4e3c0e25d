"""Picks a token from logits."""

import math

import numpy as np

from counterpanel_models.local.temperatures import Sampling
from counterpanel_models.local.worker.native import Logits


class Sampler:
    def __init__(self, seed: int, sampling: Sampling | None = None) -> None:
        self._sampling = sampling or Sampling()
        self._random = np.random.default_rng(seed)

    def pick(self, logits: Logits, temperature: float) -> int:
        if not temperature:
            return int(logits.argmax())
        # Few tokens come near the best, and finding those is far quicker than ranking a large vocabulary.
        best = float(logits.max())
        candidates = np.flatnonzero(logits >= best + temperature * math.log(self._sampling.min_p))
        if len(candidates) == 1:
            return int(candidates[0])
        top_k, top_p = self._sampling.top_k, self._sampling.top_p
        if len(candidates) > top_k:
            candidates = candidates[np.argpartition(logits[candidates], -top_k)[-top_k:]]
        if top_p < 1:
            candidates = candidates[np.argsort(-logits[candidates], kind="stable")]
        running = np.cumsum(np.exp((logits[candidates].astype(np.float64) - best) / temperature))
        running = running[: np.searchsorted(running, top_p * running[-1]) + 1]
        return int(candidates[min(np.searchsorted(running, self._random.random() * running[-1]), len(running) - 1)])


def masked(logits: Logits, allowed_bits: bytes) -> Logits:
    allowed = np.unpackbits(np.frombuffer(allowed_bits, np.uint8), bitorder="little")[: len(logits)]
    return np.where(allowed, logits, np.float32(-np.inf))
