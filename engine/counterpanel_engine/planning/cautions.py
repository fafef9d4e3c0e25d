"""What the plan warns of in the choice of models."""

from counterpanel_engine.domain.run import RunWarning
from counterpanel_engine.rounds.seating import is_far_smaller
from counterpanel_models.port import Inspection, Model

_TOO_SMALL_TO_ADVISE = 10**9


def model_warnings(seen: dict[Model, Inspection]) -> list[RunWarning]:
    warnings = []
    for model, inspection in seen.items():
        if not inspection.has_template:
            text = f"{model.name} has no usable chat template, so it gets plain text and may answer poorly."
            warnings.append(RunWarning(code="no-chat-template", text=text))
        if 0 < model.parameters < _TOO_SMALL_TO_ADVISE:
            text = f"{model.name} is too small to give advice. It shows how a run works; do not act on what it says."
            warnings.append(RunWarning(code="small-model", text=text))
        if is_far_smaller(model, list(seen)):
            text = f"{model.name} is far smaller than the other models, and a much weaker seat drags a result down."
            warnings.append(RunWarning(code="uneven-models", text=text))
    return warnings
