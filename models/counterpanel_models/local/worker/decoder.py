"""Decodes the seats of one model together, over one shared prefix."""

from collections import deque
from collections.abc import Sequence
from functools import partial
from typing import Protocol

from counterpanel_models.local.worker.generation import Generation
from counterpanel_models.local.worker.native import BATCH_TOKENS, Logits, NativeContext, NativeModel, Span
from counterpanel_models.local.worker.prefixes import SEAT_SEQUENCES, PrefixCache, common_length
from counterpanel_models.local.worker.vocabulary import Vocabulary
from counterpanel_models.port import Call, Emit


class Writer(Protocol):
    tokens: list[int]
    """The prompt, then all that has been written."""
    capacity: int
    """The length that `tokens` never exceeds."""
    finished: bool

    def advance(self, logits: Logits) -> None: ...


class Decoder:
    def __init__(self, model: NativeModel, context: int, threads: int) -> None:
        self._vocabulary = Vocabulary(model)
        self._cache = PrefixCache(model, threads)
        self._limit = context

    def run(self, calls: Sequence[Call], emit: Emit) -> None:
        writers = [
            Generation(call, self._vocabulary, self._limit, partial(emit, index)) for index, call in enumerate(calls)
        ]
        first = calls[0]
        brief = self._vocabulary.render(first.system, first.prompt[: first.shared_chars])
        # The brief's last token may merge with whatever follows it.
        run_length = max(0, common_length(self._vocabulary.tokenize_prompt(brief), writers[0].tokens) - 2)
        self.decode([writer for writer in writers if not writer.finished], run_length)

    def decode(self, writers: Sequence[Writer], run_length: int) -> None:
        if not writers:
            return
        # Each seat decodes at least one token of its own, to get logits.
        shared = common_length(*(writer.tokens[:-1] for writer in writers))
        largest = sorted((writer.capacity - shared for writer in writers), reverse=True)[: len(SEAT_SEQUENCES)]
        context = self._cache.prepare(writers[0].tokens[:shared], run_length, min(self._limit, shared + sum(largest)))
        waiting = deque(writers)
        active: dict[int, Writer] = {}
        decoded: dict[int, int] = {}
        while waiting or active:
            for sequence in SEAT_SEQUENCES:
                reserved = shared + sum(writer.capacity - shared for writer in active.values())
                if sequence not in active and waiting and reserved + waiting[0].capacity - shared <= context.cells:
                    self._cache.share_with(context, sequence)
                    active[sequence], decoded[sequence] = waiting.popleft(), shared
            self._step(context, active, decoded)

    @staticmethod
    def _step(context: NativeContext, active: dict[int, Writer], decoded: dict[int, int]) -> None:
        spans, room = [], BATCH_TOKENS
        for sequence, writer in active.items():
            start = decoded[sequence]
            if tokens := writer.tokens[start : start + room]:
                room -= len(tokens)
                decoded[sequence] += len(tokens)
                spans.append(Span(sequence, start, tokens, decoded[sequence] == len(writer.tokens)))
        for sequence, logits in context.decode(spans).items():
            active[sequence].advance(logits)
            if active[sequence].finished:
                context.truncate(sequence, 0)
                del active[sequence]
