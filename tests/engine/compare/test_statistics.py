import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from counterpanel_engine.domain.rates import wilson_interval
from counterpanel_engine.protocols.compare.ranking import Ballot, ranking


@pytest.mark.parametrize(
    ("count", "total", "interval"),
    # Newcombe's worked examples, Statistics in Medicine 17 (1998).
    [(81, 263, (0.2553, 0.3662)), (15, 148, (0.0624, 0.1605)), (0, 20, (0, 0.1611)), (1, 29, (0.0061, 0.1718))],
)
def test_the_interval_matches_published_values(count, total, interval):
    assert wilson_interval(count, total) == pytest.approx(interval, abs=1e-4)


@given(st.integers(20, 120), st.floats(0.1, 0.9))
def test_the_interval_covers_the_true_share_about_as_often_as_it_says(total, share):
    covering = [k for k in range(total + 1) if wilson_interval(k, total)[0] <= share <= wilson_interval(k, total)[1]]
    assert 0.92 < sum(math.comb(total, k) * share**k * (1 - share) ** (total - k) for k in covering) < 0.99


def ballot(winner, *others):
    return Ballot([(name, None) for name in (winner, *others) if name], winner)


def test_a_win_over_a_strong_model_counts_for_more():
    ballots = [*[ballot("strong", "weak")] * 5, ballot("brave", "strong"), ballot("lucky", "weak")]
    chances = {each.model: each.chance for each in ranking(ballots)}
    assert chances["brave"] > chances["lucky"] > 0.5 > chances["weak"]


def test_ties_and_losers_are_level():
    first, second, third = ranking([ballot("a", "b", "c"), ballot(None, "b", "c")])
    assert (first.model, first.won, first.votes) == ("a", 1, 1)
    assert (second.chance, second.tied, second.votes) == (third.chance, 1, 2)
