"""The decision review, as the registry knows it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from counterpanel_engine.domain.protocol import Ending, Protocol, Round, Setup, User
from counterpanel_engine.protocols.check.agenda import agenda_for
from counterpanel_engine.protocols.check.protocol import StartsWithCheck
from counterpanel_engine.protocols.review import steps
from counterpanel_engine.protocols.review.report import ReviewLayout
from counterpanel_engine.protocols.review.request import FEWEST_SPECIALISTS, ReviewRequest, specialist_count
from counterpanel_engine.protocols.review.result import ReviewResult, ReviewRun
from counterpanel_engine.reports.layout import Layout
from counterpanel_engine.rounds.session import Session
from counterpanel_models.port import Model


@dataclass(frozen=True)
class ReviewSetup(StartsWithCheck[ReviewRequest]):
    def rounds(self, models: Sequence[Model]) -> list[Round]:
        return self.after_the_check(steps.rounds(self.request, models), models)

    def run(self, session: Session, user: User) -> Ending[ReviewResult]:
        return steps.run(self.request, self.agenda, session, user)

    @property
    def way_to_shrink(self) -> str | None:
        return "seat fewer specialists" if self.request.specialists > FEWEST_SPECIALISTS else None


class ReviewProtocol(Protocol[ReviewRequest, ReviewRun]):
    def take(self, *, preset: str = "simple", specialists: int | None = None, **fields: Any) -> Setup[ReviewRequest]:
        return super().take(specialists=specialist_count(preset, specialists), **fields)

    def prepare(self, request: ReviewRequest) -> ReviewSetup:
        return ReviewSetup(request, agenda_for(request.question, request.attachments, request.language))

    def layout(self, run: ReviewRun) -> Layout | None:
        return ReviewLayout(run.result, run.cost) if run.result else None


REVIEW = ReviewProtocol("Decision review", ReviewRequest, ReviewRun)
