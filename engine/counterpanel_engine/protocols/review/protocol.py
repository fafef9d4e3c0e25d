"""The decision review, as the registry knows it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from counterpanel_engine.domain.protocol import Ending, Protocol, Round, Setup, User
from counterpanel_engine.material.sources import Material
from counterpanel_engine.protocols.check.protocol import StartsWithCheck
from counterpanel_engine.protocols.check.steps import Agenda
from counterpanel_engine.protocols.review import costing, opening, steps
from counterpanel_engine.protocols.review.facts import Facts
from counterpanel_engine.protocols.review.report import ReviewLayout
from counterpanel_engine.protocols.review.request import FEWEST_SPECIALISTS, ReviewRequest, specialist_count
from counterpanel_engine.protocols.review.result import ReviewResult, ReviewRun
from counterpanel_engine.reports.layout import Layout
from counterpanel_engine.rounds.session import Session
from counterpanel_engine.text.phrases import Phrases
from counterpanel_models.port import Model

_FORCED = 0.6
"""As counted in the forms of a review, other than its worksheets."""


@dataclass(frozen=True)
class ReviewSetup(StartsWithCheck[ReviewRequest]):
    @cached_property
    def _facts(self) -> Facts:
        return Facts.of(Material(self.request.question, self.request.attachments))

    def rounds(self, models: Sequence[Model]) -> list[Round]:
        facts = self._facts
        later = self.after_the_check(steps.rounds(self.request, self.agenda, facts, models), opening.TOLD_TOKENS)
        every = [*opening.rounds(self.request, self.agenda, facts, models), *later]
        return [replace(each, forced=_FORCED) if each.reads_brief else each for each in every]

    @property
    def openings(self) -> tuple[str, ...]:
        return *super().openings, costing.OPENING

    def run(self, session: Session, user: User) -> Ending[ReviewResult]:
        return steps.run(self.request, self.agenda, self._facts, session, user)

    @property
    def way_to_shrink(self) -> str | None:
        return "seat fewer specialists" if self.request.specialists > FEWEST_SPECIALISTS else None


class ReviewProtocol(Protocol[ReviewRequest, ReviewRun]):
    def take(self, *, preset: str = "simple", specialists: int | None = None, **fields: Any) -> Setup[ReviewRequest]:
        return super().take(specialists=specialist_count(preset, specialists), **fields)

    def prepare(self, request: ReviewRequest) -> ReviewSetup:
        return ReviewSetup(request, Agenda(request))

    def layout(self, run: ReviewRun) -> Layout | None:
        say = Phrases.for_question(run.question, str(run.settings.get("language") or ""))
        has_failed = run.status == "failed"
        return ReviewLayout(run.question, run.result, run.cost, say, has_failed=has_failed) if run.result else None


REVIEW = ReviewProtocol("Decision review", ReviewRequest, ReviewRun)
