"""What may be shown of a blind comparison before its vote."""

from dataclasses import replace

from counterpanel_engine.protocols.compare.contestants import label_of
from counterpanel_engine.protocols.compare.result import CompareRun, Contestant
from counterpanel_engine.rounds.events import Attempt, Event, Listener, SeatStarted, Warned

HIDDEN = "a hidden model"
_NAMING_A_SEATS_MODEL = ("seat-crashed", "backend-notice")
_FAILED = "the model or its server failed"


def masked_run(run: CompareRun) -> CompareRun:
    """Speed and memory would give a name away too. `models` stays, since it is not in the order of the letters."""
    masked = run.model_copy(deep=True)
    masked.seats = [seat.model_copy(update={"model": HIDDEN, "family": None}) for seat in run.seats]
    masked.warnings = [each for each in run.warnings if each.code not in _NAMING_A_SEATS_MODEL]
    masked.error = run.error and f"{run.error.partition(' (last problem')[0].removesuffix('.')}."
    if result := masked.result:
        result.hidden = True
        result.models = [Contestant(letter=m.letter, model=label_of(m.letter), asked=m.asked) for m in result.models]
        for pair in result.pairs:
            pair.same_family = None
        for given in (each for each in result.questions[0].answers if each.mark == "fault"):
            given.problem = _FAILED
    return masked


def masked_attempt(attempt: Attempt) -> Attempt:
    """Even the prompt tells a local model from a remote one."""
    blank: dict[str, object] = {
        name: 0 for name in Attempt.model_fields if name.endswith(("tokens", "seconds", "bytes"))
    }
    blank |= dict.fromkeys(("ref", "identity", "notice", "prompt"), "")
    problem = _FAILED if attempt.is_fault else attempt.problem
    return attempt.model_copy(update={**blank, "model": HIDDEN, "family": None, "problem": problem})


def masking(listener: Listener) -> Listener:
    def listen(event: Event) -> None:
        if isinstance(event, Attempt):
            listener(masked_attempt(event))
        elif isinstance(event, SeatStarted):
            listener(replace(event, model=HIDDEN))
        elif not (isinstance(event, Warned) and event.code in _NAMING_A_SEATS_MODEL):
            listener(event)

    return listen
