"""Who sits in a review, and which reviewer reads which reports."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from counterpanel_engine.protocols.review.request import ReviewRequest
from counterpanel_engine.rounds.seating import Seat, SeatAssigner, is_tiny, letter, specialist_label
from counterpanel_models.port import Model

FEWEST_TO_CHALLENGE = 3
FEWEST_FOR_SKEPTIC = 4


def rotation(reports: int) -> list[list[int]]:
    if reports < FEWEST_TO_CHALLENGE:
        return []
    return [[(2 * reviewer + offset) % reports for offset in range(3)] for reviewer in range((reports + 1) // 2)]


@dataclass(frozen=True)
class Roster:
    coordinator: Seat
    specialists: list[Seat]
    reviewers: list[Seat]
    skeptic: list[Seat]
    """Empty when there are too few specialists for one."""
    judge: Seat


def seat_roster(request: ReviewRequest, models: Sequence[Model]) -> Roster:
    assigner, count = SeatAssigner(models), request.specialists
    roster = Roster(
        assigner.seat("coordinator"),
        [assigner.seat("specialist", specialist_label(letter(index))) for index in range(count)],
        [assigner.seat("reviewer", f"Reviewer {index + 1}") for index in range(len(rotation(count)))],
        [assigner.seat("global_skeptic")] if count >= FEWEST_FOR_SKEPTIC else [],
        assigner.seat("judge"),
    )
    ablest = assigner.ablest("judge")
    # A tiny judge's ruling is set aside, so it would waste the larger models' work.
    gives_way = is_tiny(roster.judge.model) and not is_tiny(ablest.model)
    return replace(roster, judge=ablest) if request.seats_by_ability or gives_way else roster
