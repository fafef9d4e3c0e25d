"""Counts right answers, and what each pair of models has in common."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import combinations

from counterpanel_engine.domain.rates import Rate
from counterpanel_engine.equivalence import Equivalence, Shape, compare
from counterpanel_engine.protocols.compare.choices import letter_of, options_in
from counterpanel_engine.protocols.compare.result import Asked, Contestant, Pair


def counted_for(questions: Sequence[Asked], *members: int, marked: bool = True) -> list[Asked]:
    """Those that reached every member, and that have a known answer unless `marked` is off."""
    return [
        each
        for each in questions
        if (each.expected is not None or not marked) and all(each.answers[m].mark != "fault" for m in members)
    ]


def accuracy(questions: Sequence[Asked], member: int) -> Rate:
    counted = counted_for(questions, member)
    return Rate.of(sum(each.answers[member].mark == "right" for each in counted), len(counted))


def agree(question: Asked, first: int, second: int) -> bool:
    ours, theirs = question.answers[first], question.answers[second]
    if ours.answer is None or theirs.answer is None:
        return False
    return ours.mark == theirs.mark == "right" or _are_same(
        ours.answer, theirs.answer, question.shape, question.question
    )


@lru_cache(maxsize=2**16)
def _are_same(first: str, second: str, shape: Shape | None, question: str) -> bool:
    if (options := options_in(question)) and (picked := letter_of(first, options)):
        return picked == letter_of(second, options)
    return compare(first, second, shape, question) is Equivalence.SAME


def pairs_of(questions: Sequence[Asked], models: Sequence[Contestant]) -> list[Pair]:
    pairs = []
    for (a, first), (b, second) in combinations(enumerate(models), 2):
        reached, marked = counted_for(questions, a, b, marked=False), counted_for(questions, a, b)
        missed = [each for each in marked if "right" not in (each.answers[a].mark, each.answers[b].mark)]
        pairs.append(
            Pair(
                first=first.letter,
                second=second.letter,
                same_family=first.family == second.family if first.family and second.family else None,
                same_answer=Rate.of(sum(agree(each, a, b) for each in reached), len(reached)),
                both_wrong=Rate.of(len(missed), len(marked)),
                same_wrong=Rate.of(sum(agree(each, a, b) for each in missed), len(marked)),
            )
        )
    return pairs
