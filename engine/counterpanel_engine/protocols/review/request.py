"""What a user asks of a review."""

from typing import Literal, Self

from pydantic import model_validator

from counterpanel_engine.domain.request import RequestWithOptions
from counterpanel_models.errors import InputError

PRESETS = {"simple": 4, "complex": 6}
FEWEST_SPECIALISTS, MOST_SPECIALISTS = 2, 8


def specialist_count(preset: str, specialists: int | None) -> int:
    if preset not in PRESETS:
        raise InputError(f"There is no preset {preset!r}. Use {' or '.join(PRESETS)}.")
    return PRESETS[preset] if specialists is None else specialists


class ReviewRequest(RequestWithOptions):
    kind: Literal["review"] = "review"
    specialists: int = PRESETS["simple"]

    @model_validator(mode="after")
    def _has_enough_seats(self) -> Self:
        if not FEWEST_SPECIALISTS <= self.specialists <= MOST_SPECIALISTS:
            raise InputError(
                f"A review takes {FEWEST_SPECIALISTS} to {MOST_SPECIALISTS} specialists, not {self.specialists}."
            )
        return self
