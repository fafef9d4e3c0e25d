"""The adversarial panel, as the registry knows it."""

from collections.abc import Mapping, Sequence
from typing import ClassVar

from counterpanel_engine.domain.protocol import Ending, Protocol, Round, Setup, User
from counterpanel_engine.protocols.panel import steps
from counterpanel_engine.protocols.panel.debate import CRITIQUE, DISPUTE, FINAL, JOINED
from counterpanel_engine.protocols.panel.report import PanelLayout
from counterpanel_engine.protocols.panel.request import PanelRequest
from counterpanel_engine.protocols.panel.result import PanelResult, PanelRun
from counterpanel_engine.reports.layout import Layout
from counterpanel_engine.rounds.session import Session
from counterpanel_models.port import Model


class PanelSetup(Setup[PanelRequest]):
    def rounds(self, models: Sequence[Model]) -> list[Round]:
        return steps.rounds(self.request, models)

    def run(self, session: Session, user: User) -> Ending[PanelResult]:
        return steps.run(self.request, session)


class PanelProtocol(Protocol[PanelRequest, PanelRun]):
    # A quick panel joins two rounds, and a panelist who only agreed is asked again in a round of another name.
    spoken_in: ClassVar[Mapping[str, tuple[str, ...]]] = {
        CRITIQUE: (CRITIQUE, JOINED, DISPUTE),
        FINAL: (FINAL, JOINED, DISPUTE),
        JOINED: (JOINED, DISPUTE),
    }

    def prepare(self, request: PanelRequest) -> PanelSetup:
        return PanelSetup(request)

    def layout(self, run: PanelRun) -> Layout | None:
        return PanelLayout(run.result, quick=bool(run.settings.get("quick"))) if run.result else None


PANEL = PanelProtocol("Adversarial panel", PanelRequest, PanelRun)
