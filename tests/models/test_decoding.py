"""Shared-prefix decoding against a fresh decode, and whole panels, on every architecture at hand."""

import random
from dataclasses import replace

import llama_cpp
import numpy as np
import pytest

from counterpanel_engine.forms import contract
from counterpanel_engine.protocols.panel.request import PanelRequest
from counterpanel_engine.rounds import empty_replies
from counterpanel_models.gguf.describe import describe_file
from counterpanel_models.local.backend import LocalBackend
from counterpanel_models.local.worker import prefixes
from counterpanel_models.local.worker.decoder import Decoder
from counterpanel_models.local.worker.drafts import Drafter
from counterpanel_models.local.worker.native import NativeContext, NativeModel, Span
from counterpanel_models.local.worker.primers import Primers
from counterpanel_models.local.worker.usage import Meter
from counterpanel_models.system.memory import BATCH_TOKENS
from support.outside import files_in
from support.scripted import attempts_of, run_on

ARCHITECTURES = files_in("COUNTERPANEL_TEST_ARCHITECTURES", "*.gguf")


class Dictated:
    """Writes given tokens, a few at a time as forced text does, and keeps the logits it is shown."""

    def __init__(self, prompt, pieces, own_length=0, task_length=0, drafts=()):
        self.drafts = list(drafts)
        self.tokens, self.pieces = list(prompt), list(pieces)
        self.capacity = len(prompt) + sum(map(len, pieces)) + 1
        self.finished = False
        self.seen = {}
        self.own_length, self.task_length, self.meter = own_length, task_length, Meter()

    def advance(self, logits):
        self.seen[len(self.tokens)] = logits
        self.finished = not self.pieces
        self.tokens += self.pieces.pop(0) if self.pieces else []

    def draft(self, most):
        return self.drafts.pop(0)[:most] if self.drafts else []


def fresh_logits(model, tokens):
    context = NativeContext(model, len(tokens) + 1, 1, 2)
    for start in range(0, len(tokens), BATCH_TOKENS):
        logits = context.decode([Span(0, start, tokens[start : start + BATCH_TOKENS], 1)])[0][0]
    context.free()
    return logits


def largest_error(model, text, rounds, monkeypatch):
    """Each round is (seats, tokens that they share beyond the brief, tokens of each one's own)."""
    decoder, brief, writers, read = Decoder(model, 8192, 2), text(70), [], []
    decode = NativeContext.decode
    with monkeypatch.context() as patch:
        patch.setattr(NativeContext, "decode", lambda self, spans: read.extend(spans) or decode(self, spans))
        for seats, shared, own in rounds:
            common = brief + text(shared)
            batch = [
                Dictated(common + text(own + seat), [text(1), text(4), text(1)][seat % 3 :]) for seat in range(seats)
            ]
            decoder.decode(batch, len(brief))
            writers += batch
    assert sum(len(span.tokens) for span in read if span.position < len(brief)) == len(brief), "the brief is read once"
    pairs = [(w.seen[n], fresh_logits(model, w.tokens[:n])) for w in writers for n in (min(w.seen), max(w.seen))]
    return max(np.abs(shared - fresh).max() / fresh.std() for shared, fresh in pairs)


@pytest.mark.parametrize("path", ARCHITECTURES)
def test_shared_prefix_gives_the_logits_of_a_fresh_decode(path, monkeypatch):
    chance = random.Random(0)
    # More seats than sequences, a lone seat, and a round that outgrows the context.
    rounds = [(1, 20, 5), (6, 40, 10), (3, 10, 700), (1, 0, 30), (2, 0, 3)]
    error = largest_error(NativeModel(str(path)), lambda n: chance.choices(range(32, 127), k=n), rounds, monkeypatch)
    assert error < 0.005


def test_shared_prefix_on_a_real_model(small_gguf, monkeypatch):
    chance = random.Random(0)
    text = lambda n: chance.choices(range(300, 3000), k=n)  # noqa: E731
    # Q8_0 rounds activations, so the shape of a batch moves logits a little. A wrong prefix moves them by over 1.
    assert largest_error(NativeModel(str(small_gguf)), text, [(1, 5, 5), (5, 10, 4)], monkeypatch) < 0.5


@pytest.mark.parametrize("seats", [1, 3])
@pytest.mark.parametrize("path", ARCHITECTURES)
def test_a_retry_a_later_turn_and_a_swap_read_only_what_is_new(path, seats, monkeypatch):
    monkeypatch.setattr(prefixes, "CONTEXT_STEP", 256)
    chance, model = random.Random(0), NativeModel(str(path))
    text = lambda n: chance.choices(range(32, 127), k=n)  # noqa: E731
    decoder, brief = Decoder(model, 8192, 2), text(90)
    own = [[*brief, 33 + seat, *text(39)] for seat in range(seats)]

    def read(tasks, more):
        """Each prompt is a task and then `more` tokens, as a template's ending or a retry's note is."""
        batch = [Dictated(task + [1 + more] * more, [text(1), text(3)], 130, len(task)) for task in tasks]
        lengths = [len(each.tokens) for each in batch]
        decoder.decode(batch, len(brief))
        for writer, length in zip(batch, lengths, strict=True):
            fresh = fresh_logits(model, writer.tokens[:length])
            assert np.abs(writer.seen[length] - fresh).max() / fresh.std() < 0.005
        # The meter never hears that these writers have begun, so it counts what they write too.
        return sum(each.meter.read_tokens - 4 for each in batch)

    critique, final, last = (
        [[*each, mark, *text(size - 1)] for each in own] for mark, size in [(5, 60), (6, 200), (7, 20)]
    )
    assert read(critique, 5) == 90 + seats * (40 + 60 + 5)
    assert read(critique[-1:], 12) == 12
    # This round outgrows the context, which is made anew.
    assert read(final[::-1], 5) == seats * (200 + 5)
    spilled, decoder = decoder.cache.spilled(), Decoder(model, 8192, 2)
    decoder.cache.take_up(spilled)
    # A sliding window may have lost the cells of an own turn, which is then read again.
    may_be_lost = seats * 40 if llama_cpp.llama_model_n_swa(model.pointer) else 0
    assert 0 <= read(last, 5) - seats * (20 + 5) <= may_be_lost
    assert read(critique, 5) == seats * (60 + 5)


@pytest.mark.parametrize("path", ARCHITECTURES)
def test_a_primer_gives_the_logits_of_a_fresh_decode(path, tmp_path):
    chance, model, primers = random.Random(0), NativeModel(str(path)), Primers(tmp_path, path, False)
    first, second, brief, task = (chance.choices(range(32, 127), k=n) for n in (90, 60, 70, 8))

    def read(decoder, opening, primed=True):
        writer = Dictated(opening + task, [])
        decoder.decode([writer], len(opening), primed=primed)
        fresh = fresh_logits(model, opening + task)
        assert np.abs(writer.seen[len(opening + task)] - fresh).max() / fresh.std() < 0.005
        return writer.meter.read_tokens - len(task)

    decoder = Decoder(model, 8192, 2, primers)
    assert [read(decoder, each) for each in (first, second, first)] == [90, 60, 0]
    decoder = Decoder(model, 8192, 2, primers)
    assert [read(decoder, brief, False), read(decoder, second), read(decoder, brief, False)] == [70, 0, 0]


@pytest.mark.parametrize(
    ("drafts", "passes"),
    [
        ([], 7),
        ([[40, 41, 42], [44, 45, 46]], 3),
        ([[40, 99, 42], [99, 43, 44], [43, 44, 45]], 4),
    ],
)
def test_drafts_save_passes_and_change_nothing(small_gguf, drafts, passes, monkeypatch):
    model, made, decode = NativeModel(str(small_gguf)), [], NativeContext.decode
    model.takes_drafts = True
    pieces = [[40], [41], [42], [43], [44], [45, 47, 48]]
    writer = Dictated(range(300, 320), pieces, drafts=drafts)
    with monkeypatch.context() as patch:
        patch.setattr(NativeContext, "decode", lambda self, spans: made.append(spans[0]) or decode(self, spans))
        Decoder(model, 8192, 2).decode([writer], 0)
    assert writer.tokens[20:] == [token for piece in pieces for token in piece]
    assert sum(bool(span.outputs) for span in made) == passes
    for length, seen in writer.seen.items():
        fresh = fresh_logits(model, writer.tokens[:length])
        assert np.abs(seen - fresh).max() / fresh.std() < 0.5


@pytest.mark.parametrize(("repeated", "longest"), [(0, 0), (1, 1), (4, 1), (5, 2), (7, 2), (8, 3), (12, 3)])
def test_a_longer_draft_needs_a_longer_match(repeated, longest):
    tokens = [*range(100, 140), 7, *range(130 - repeated, 130)]
    drafts = [Drafter().draft(tokens, most) for most in (1, 2, 3)]
    assert drafts == [[130, 131, 132][:most] if most <= longest else [] for most in (1, 2, 3)]


class Roomy(LocalBackend):
    """A byte vocabulary needs more tokens for the headings."""

    def complete(self, model, calls, emit):
        super().complete(model, [replace(call, max_tokens=2 * call.max_tokens) for call in calls], emit)


@pytest.mark.parametrize("path", ARCHITECTURES)
def test_a_whole_panel_runs(path, monkeypatch):
    monkeypatch.setattr(empty_replies, "check", lambda items, prompt: None)
    # Random weights never choose to end a line or a program.
    short = "".join(f"{name}: / [a-z]{{12}}\\n/\n" for name in ("SENTENCE", "PHRASE", "CODE"))
    monkeypatch.setattr(contract, "TERMINALS", short)
    request = PanelRequest(question="Is it so?", options=("Yes", "No"), seed=1)
    run = run_on(request, [describe_file(path)], Roomy())
    attempts = attempts_of(run)
    assert {attempt.finish for attempt in attempts} == {"stop"}
    assert run.status == "completed"
    assert [len(part) for _, part in run.result.rounds] == [2, 2, 2]
