"""Sends a comparison to the scorecard or to the trial of the gate."""

from collections.abc import Sequence

from counterpanel_engine.hearing import Hearing
from counterpanel_engine.protocols.base import Ending, Round
from counterpanel_engine.protocols.compare import scorecard, trial
from counterpanel_engine.protocols.compare.contestants import MOST_MODELS
from counterpanel_engine.protocols.compare.recommendation import FEWEST_QUESTIONS
from counterpanel_engine.protocols.compare.result import CompareResult
from counterpanel_engine.requests import CompareRequest
from counterpanel_models.errors import InputError
from counterpanel_models.port import Model


def rounds(request: CompareRequest, models: Sequence[Model]) -> list[Round]:
    count, fewest = len(set(models)), 2 if request.mode == "question" else 1
    if not fewest <= count <= MOST_MODELS:
        raise InputError(
            f"This comparison takes {fewest} to {MOST_MODELS} different models, not {count}. "
            + ("Choose fewer." if count > MOST_MODELS else "Choose or download another.")
        )
    return (trial.rounds if request.mode == "gate" else scorecard.rounds)(request, models)


def run(request: CompareRequest, hearing: Hearing) -> Ending[CompareResult]:
    return (trial.run if request.mode == "gate" else scorecard.run)(request, hearing)


def notes(request: CompareRequest) -> list[str]:
    if request.mode == "question":
        return ["The answers come in a random order, and the names stay hidden until you vote."] * request.blind
    told = [*request.remarks, "You can stop at any time, and resume without losing an answer."]
    marked = sum(each.answer is not None for each in request.questions)
    if unmarked := len(request.questions) - marked:
        told.append(f"Questions with no answer are asked but not scored: {unmarked} of {len(request.questions)}.")
    if request.mode == "scorecard" and 0 < marked < FEWEST_QUESTIONS:
        told.append(f"With fewer than {FEWEST_QUESTIONS} scored questions, only a large difference will show.")
    return told
