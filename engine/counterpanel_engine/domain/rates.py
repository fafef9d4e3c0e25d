"""A count out of a total, with how far it can be trusted."""

import math

from pydantic import BaseModel

_Z = 1.96


def wilson_interval(count: int, total: int) -> tuple[float, float]:
    """At 95%. Unlike the usual formula, it holds for small samples and for shares near 0 or 1."""
    if not total:
        return 0.0, 1.0
    share, weight = count / total, _Z**2 / total
    centre = (share + weight / 2) / (1 + weight)
    reach = _Z * math.sqrt(share * (1 - share) / total + weight / (4 * total)) / (1 + weight)
    return max(0.0, centre - reach), min(1.0, centre + reach)


class Rate(BaseModel):
    count: int
    total: int
    share: float | None
    """None of nothing."""
    low: float
    high: float

    @classmethod
    def of(cls, count: int, total: int) -> "Rate":
        low, high = (round(each, 4) for each in wilson_interval(count, total))
        return cls(count=count, total=total, share=round(count / total, 4) if total else None, low=low, high=high)
