"""Chooses the panel whose agreement was worth most on the questions asked."""

from collections.abc import Sequence
from itertools import combinations

from counterpanel_engine.domain.rates import Rate
from counterpanel_engine.protocols.compare.result import Asked, Contestant, Recommendation
from counterpanel_engine.protocols.compare.scoring import accuracy, agree, counted_for

SEATS = 3
"""An audit's drafter, re-solver and prober."""
WRONG_COSTS = 4
"""A confirmed wrong answer cancels this many right ones, so confirming pays only above 80% right."""
FEWEST_QUESTIONS = 30


def confirmed_by(questions: Sequence[Asked], members: Sequence[int]) -> tuple[Rate, Rate]:
    """The share of questions on which all members agree, and how many of those are right."""
    counted = counted_for(questions, *members)
    agreed = [each for each in counted if all(agree(each, *pair) for pair in combinations(members, 2))]
    right = sum(each.answers[members[0]].mark == "right" for each in agreed)
    return Rate.of(len(agreed), len(counted)), Rate.of(right, len(agreed))


def worth(confirmed: Rate, right: Rate) -> float:
    return (right.count - WRONG_COSTS * (right.total - right.count)) / max(confirmed.total, 1)


def recommend(
    questions: Sequence[Asked], models: Sequence[Contestant], needs: Sequence[int], budget: int | None
) -> Recommendation | None:
    """`needs` is each model's memory. Models can take turns, so each has only to fit alone."""
    alone = [accuracy(questions, index) for index in range(len(models))]
    # A model that was cut short could win on the few questions that it got.
    scored = sum(each.expected is not None for each in questions)
    complete = [index for index, rate in enumerate(alone) if rate.total == scored > 0]
    fitting = [index for index, need in enumerate(needs) if budget is None or need <= budget]
    ranked = sorted((index for index in fitting if index in complete), key=lambda index: -(alone[index].share or 0))
    if len(ranked) < 2:
        return None
    panels = {members: confirmed_by(questions, members) for members in combinations(ranked, min(SEATS, len(ranked)))}

    def merit(members: tuple[int, ...]) -> tuple[bool, float, int]:
        # A panel that never agrees is never wrong, and of no use. Of equals, the more accurate members come first.
        return panels[members][1].count > 0, worth(*panels[members]), len({models[m].family for m in members})

    members = max(panels, key=merit)
    (confirmed, right), single = panels[members], alone[ranked[0]]
    is_clear = confirmed.total >= FEWEST_QUESTIONS and (right.low > single.high or right.high < single.low)
    return Recommendation(
        letters=[models[index].letter for index in members],
        confirmed=confirmed,
        confirmed_right=right,
        best_single=models[ranked[0]].letter,
        finding="too-few" if not is_clear else "better" if right.low > single.high else "no-better",
        memory_bytes=sum(needs[index] for index in members),
        budget_bytes=budget,
        too_large=[each.letter for index, each in enumerate(models) if index not in fitting],
    )
