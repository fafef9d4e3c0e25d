"""What a user asks of a panel."""

from typing import Literal, Self

from pydantic import model_validator

from counterpanel_engine.domain.request import RequestWithOptions
from counterpanel_models.errors import InputError

FEWEST_PANELISTS, MOST_PANELISTS = 2, 4


class PanelRequest(RequestWithOptions):
    kind: Literal["panel"] = "panel"
    panelists: int = FEWEST_PANELISTS
    quick: bool = False

    @model_validator(mode="after")
    def _has_enough_seats(self) -> Self:
        if not FEWEST_PANELISTS <= self.panelists <= MOST_PANELISTS:
            raise InputError(f"A panel takes {FEWEST_PANELISTS} to {MOST_PANELISTS} panelists, not {self.panelists}.")
        return self
