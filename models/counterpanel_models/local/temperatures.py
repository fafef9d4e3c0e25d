"""How a model's tokens are drawn: as its file advises, and otherwise as suits most small models."""

import re
from collections.abc import Callable
from dataclasses import dataclass

_PROSE, _THOUGHT, _EXACT = 0.6, 0.7, 0.2
_MINISTRAL = 0.05
"""Its makers advise under 0.1, and not every file of it says so."""


@dataclass(frozen=True)
class Sampling:
    temperature: float | None = None
    top_k: int = 40
    top_p: float = 1.0
    min_p: float = 0.1

    @classmethod
    def advised(cls, metadata: Callable[[str], str]) -> "Sampling":
        def number(key: str, most: float) -> float | None:
            written = metadata(f"general.sampling.{key}")
            return float(written) if re.fullmatch(r"\d+(\.\d+)?", written) and float(written) <= most else None

        temperature, name = number("temp", 2), metadata("general.name").lower()
        is_ministral_3 = metadata("general.architecture") == "mistral3" and "ministral" in name
        if temperature is None and is_ministral_3 and "reasoning" not in name:
            temperature = _MINISTRAL
        # A zero switches a filter off. Ours stay on, since ranking a whole vocabulary is slow.
        top_k = int(number("top_k", 1000) or 0) or cls.top_k
        return cls(temperature, top_k, number("top_p", 1) or cls.top_p, number("min_p", 1) or cls.min_p)

    @property
    def for_prose(self) -> float:
        return _PROSE if self.temperature is None else self.temperature

    @property
    def for_thought(self) -> float:
        return _THOUGHT if self.temperature is None else self.temperature

    @property
    def for_calculation(self) -> float:
        return min(self.for_prose, _EXACT)
