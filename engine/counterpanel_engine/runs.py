"""A run as it is stored, returned and printed by --json."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field, JsonValue

from counterpanel_engine.outcomes import Outcome
from counterpanel_engine.protocols.answer import AnswerResult
from counterpanel_engine.protocols.audit.result import AuditResult
from counterpanel_engine.protocols.compare.result import CompareResult
from counterpanel_engine.protocols.panel.result import PanelResult
from counterpanel_engine.protocols.review.result import ReviewResult
from counterpanel_engine.seating import Independence

Status = Literal["running", "completed", "failed", "cancelled", "interrupted"]
CUT_SHORT = "cut-short"
"""The warning on a run that reached its end, but lost its last seats to a fault."""


class FilledSeat(BaseModel):
    role: str
    label: str
    model: str
    family: str | None


class RunWarning(BaseModel):
    code: str
    text: str


class UsedModel(BaseModel):
    name: str
    family: str | None
    ref: str
    """A file's path, or PROVIDER:MODEL."""
    sha256: str | None = None
    """Of a local model's file."""


class SeenFile(BaseModel):
    name: str
    shown: str
    """The exact text that the models got."""
    note: str | None = None
    """What was summarised or left out."""


class Difference(BaseModel):
    what: str
    before: list[str]
    """What only the earlier run says."""
    after: list[str]
    """What only this run says."""


class RerunRecord(BaseModel):
    of: str
    """The earlier run's id. That run may since have been deleted."""
    facts: list[str] = []
    files: list[str] = []
    same_models: bool = True
    same_seed: bool = True
    changed: list[Difference] = []
    unchanged: list[str] = []
    """Both are empty unless both runs have a result."""


class BaseRun(BaseModel):
    id: str
    kind: str
    status: Status
    verdict: str | None = None
    independence: Independence | None = None
    calls: int = 0
    """Every attempt, the rejected ones too."""
    seats: list[FilledSeat] = []
    """Those whose replies were used."""
    warnings: list[RunWarning] = []
    question: str
    seed: int
    created_at: str
    seconds: float = 0
    error: str | None = None
    limits: list[str] = []
    models: list[UsedModel] = []
    attachments: list[SeenFile] = []
    settings: dict[str, JsonValue] = {}
    """The request's other fields, such as its options and its number of specialists."""
    rerun: RerunRecord | None = None
    outcome: Outcome = Outcome()

    @property
    def passed(self) -> bool:
        return self.status == "completed" and self.verdict in (None, "GO", "confirmed", "supported")

    @property
    def is_resumable(self) -> bool:
        if self.status == "completed":
            # What the user recorded is about the result as it stands.
            return self.outcome.turned_out is None and any(warning.code == CUT_SHORT for warning in self.warnings)
        return self.status != "running"


class ReviewRun(BaseRun):
    kind: Literal["review"] = "review"
    result: ReviewResult | None = None


class PanelRun(BaseRun):
    kind: Literal["panel"] = "panel"
    result: PanelResult | None = None


class AuditRun(BaseRun):
    kind: Literal["audit"] = "audit"
    result: AuditResult | None = None


class AnswerRun(BaseRun):
    kind: Literal["answer"] = "answer"
    result: AnswerResult | None = None


class CompareRun(BaseRun):
    kind: Literal["compare"] = "compare"
    result: CompareResult | None = None


Run = Annotated[ReviewRun | PanelRun | AuditRun | AnswerRun | CompareRun, Field(discriminator="kind")]
