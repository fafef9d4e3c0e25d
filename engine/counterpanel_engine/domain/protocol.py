"""What a kind of run must supply. Nothing outside `protocols` knows more of it than this."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Generic, TypeVar

from counterpanel_engine.domain.request import Request
from counterpanel_engine.domain.run import Run
from counterpanel_engine.reports.layout import Layout
from counterpanel_engine.rounds import prompts
from counterpanel_engine.rounds.events import Attempt, Found, Listener
from counterpanel_engine.rounds.seating import Seat, Specialist
from counterpanel_engine.rounds.session import Session
from counterpanel_engine.text.language import language_of
from counterpanel_engine.worksheet.types import Worksheet
from counterpanel_models.errors import Advice
from counterpanel_models.port import Model

R = TypeVar("R")
Q = TypeVar("Q", bound=Request)
S = TypeVar("S", bound=Run)
EditSpecialists = Callable[[list[Specialist]], Sequence[Specialist]]
_IN_THE_BRIEF = ("question", "options", "attachments", "messages", "constraints")


@dataclass(frozen=True)
class Round:
    """A round as planned, with its size in tokens for each seat."""

    name: str
    seats: Sequence[Seat]
    reads: int
    """The most that a seat reads of earlier replies."""
    writes: int
    blind: bool = False
    """Its seats are the ones that independence is counted over."""
    times: int = 1
    """A comparison holds a round once for each question."""
    batched: bool = False
    """Those times are decoded together."""
    reads_brief: bool = True
    thinks: bool = True
    """Its seats are let think first, which takes time."""
    thought: int | None = None
    """The tokens that they may think for, where the effort sets that."""
    lesson: int = 0
    """The tokens of its worked examples, which a local model reads only the first time."""
    forced: float = 0
    """The share of a local reply that is headings and quotes, which its grammar supplies at the speed of reading."""
    note: str = ""
    """For the plan to say."""


@dataclass(frozen=True)
class Ending(Generic[R]):
    result: R | None
    blind_authors: Sequence[Model] = ()
    verdict: str | None = None
    failure: str | None = None
    """Why the run could not finish. A partial result may stand beside it."""
    limits: str | None = None
    """Its entry in limits.toml, if not the protocol's name."""


@dataclass(frozen=True)
class User:
    """The questions that a run may put to its user. Each is None where nobody is there to ask."""

    edit_specialists: EditSpecialists | None = None
    goes_on: Callable[[Sequence[Found]], bool] | None = None
    """Told of a flaw or a needed fact before the long wait. False cancels the run, so that they can mend it."""
    edit_options: Callable[[list[str]], Sequence[str]] | None = None
    """Shown the options that a seat listed."""
    correct_worksheet: Callable[[Worksheet, Sequence[Worksheet]], Worksheet | None] | None = None
    """Shown the worksheet and the readings that differ. It returns their own, or None to leave it unconfirmed."""


@dataclass(frozen=True)
class Setup(ABC, Generic[Q]):
    """A request, with whatever its protocol works out once for both the plan and the run."""

    request: Q

    measures_models: ClassVar[bool] = False
    """The models are its subject, so their order must never change."""
    rests_on_agreement: ClassVar[bool] = True
    does_without_models: ClassVar[bool] = False
    """It still has something to give where no model is installed."""

    @abstractmethod
    def rounds(self, models: Sequence[Model]) -> list[Round]: ...

    @abstractmethod
    def run(self, session: Session, user: User) -> Ending[Any]: ...

    def brief(self) -> str:
        """What every prompt starts with. An audit's draft is never passed to it."""
        parts = {name: getattr(self.request, name, ()) for name in _IN_THE_BRIEF}
        language = self.request.language or self.language_asked_in
        return prompts.render(f"{self.request.kind}/brief", language=language, **parts)

    @property
    def openings(self) -> tuple[str, ...]:
        """What a stored prompt must start with, if a resumed run is to use its reply."""
        return (self.brief(),)

    @property
    def language_asked_in(self) -> str | None:
        return language_of(self.request.question)

    @property
    def notes(self) -> list[Advice]:
        """For the plan."""
        return []

    @property
    def needs_models(self) -> bool:
        return True

    @property
    def ablest_seated(self) -> int:
        """When no model is named, this many of the ablest sit. With 0, the most independent set does."""
        return 0

    @property
    def hides_names(self) -> bool:
        return False

    def contestants(self, models: Sequence[Model]) -> list[Seat]:
        """The seats whose replies are watched side by side, in place of the rounds."""
        return []

    @property
    def replaces_seats(self) -> bool:
        return True

    @property
    def timed_as(self) -> str:
        """Runs of one name teach the estimate about each other."""
        return self.request.kind

    @property
    def way_to_shrink(self) -> str | None:
        """What the user can change, besides the question, if a model has no room for the later rounds."""
        return None

    def within(self, memory_bytes: int) -> "Setup[Q]":
        """Told how much memory models may use."""
        return self

    def changed(self, **fields: object) -> "Setup[Q]":
        """With other values for fields of the request that nothing in the set-up was worked out from."""
        return replace(self, request=self.request.model_copy(update=fields))

    def watched_by(self, listener: Listener) -> Listener:
        """What may be seen of the run while it goes on."""
        return listener


class Protocol(ABC, Generic[Q, S]):
    stated_as = "confidence"
    """What the track record calls its sureness."""
    spoken_in: ClassVar[Mapping[str, tuple[str, ...]]] = {}
    """For a round that the report names, the rounds in which that reply may really have come."""

    def __init__(self, title: str, request_type: type[Q], run_type: type[S]) -> None:
        self.kind: str = request_type.model_fields["kind"].default
        self.title, self.request_type, self.run_type = title, request_type, run_type

    def take(self, **fields: Any) -> Setup[Q]:
        """From the fields that a front end gathered."""
        return self.prepare(self.request_type.build(**fields))

    @abstractmethod
    def prepare(self, request: Q) -> Setup[Q]: ...

    @abstractmethod
    def layout(self, run: S) -> Layout | None:
        """None without a result."""

    def table(self, run: S) -> list[Sequence[object]]:
        """A header and rows for a spreadsheet, if the result is a table."""
        return []

    def as_voted(self, run: S, choice: str | None) -> S:
        """A blind run as it may be shown. With no choice yet, it names no model."""
        return run

    def unnamed(self, attempt: Attempt) -> Attempt:
        """One of a blind run's attempts, as it may be shown before the vote."""
        return attempt

    def candidates(self, run: S) -> dict[str, tuple[str, str | None]]:
        """By their letters, the names and families of the models that a vote chooses among."""
        return {}
