"""How the benchmarks print a count out of a total."""

from counterpanel_engine.domain.rates import Rate


def share_of(marks):
    """How many are true, with the 95% interval."""
    rate = Rate.of(sum(marks), len(marks))
    return f"{rate.count} of {rate.total} ({rate.low:.0%} to {rate.high:.0%})"
