"""One request to a provider, whatever its wire format."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field

from counterpanel_models.port import Call, Delta, Finish
from counterpanel_models.remote.provider import Provider

# A server counts a reasoning model's thought against the limit, and large models write more.
REPLY_HEADROOM = 8192
_BURST_SECONDS = 0.05


class Failed(Exception):
    """Its text is the cause, in words."""

    def __init__(self, cause: str, status: int | None = None, retry_after: str | None = None) -> None:
        super().__init__(cause)
        self.status, self.retry_after = status, retry_after


@dataclass
class Exchange:
    provider: Provider
    key: str | None
    model: str
    call: Call
    on_delta: Callable[[Delta], None]
    without: frozenset[str] = frozenset()
    """The optional parts of a request that this server has refused."""
    text: str = ""
    thought: str = ""
    finish: Finish = "stop"
    answered_by: str = ""
    prompt_tokens: int = 0
    reply_tokens: int = 0
    sent_at: float = 0
    first_piece_at: float = 0
    last_piece_at: float = 0
    stopped: threading.Event = field(default_factory=threading.Event)
    _closers: list[Callable[[], None]] = field(default_factory=list)

    @property
    def writing_began_at(self) -> float:
        """A reply that came whole, or that a proxy held back, does not show when its first token was written."""
        return self.first_piece_at if self.last_piece_at - self.first_piece_at > _BURST_SECONDS else self.sent_at

    def add(self, piece: str | None, *, thinking: bool = False) -> None:
        self.raise_if_stopped()
        if piece and thinking:
            self.thought += piece
        elif piece:
            self.text += piece
        if piece:
            self.last_piece_at = time.monotonic()
            self.first_piece_at = self.first_piece_at or self.last_piece_at
            self.on_delta(Delta(piece, thinking))

    def when_stopped(self, close: Callable[[], None]) -> None:
        self._closers.append(close)
        self.raise_if_stopped()

    def raise_if_stopped(self) -> None:
        if self.stopped.is_set():
            raise Failed("it was stopped")

    def stop(self) -> None:
        self.stopped.set()
        for close in self._closers:
            close()
