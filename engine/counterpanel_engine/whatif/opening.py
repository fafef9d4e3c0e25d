"""Builds the model of a stored run."""

from collections.abc import Sequence

from counterpanel_engine.domain.request import Request
from counterpanel_engine.domain.run import Run
from counterpanel_engine.figures.recipes import Recipe
from counterpanel_engine.protocols.check.agenda import agenda_for
from counterpanel_engine.protocols.check.givens import Given, givens_in, sentences_in, sentences_of
from counterpanel_engine.protocols.check.result import CheckResult, Finding, Outcome
from counterpanel_engine.protocols.review.result import ReviewResult
from counterpanel_engine.whatif.forecasts import forecasts_in
from counterpanel_engine.whatif.model import Model
from counterpanel_models.errors import InputError

_MOST_SENTENCES, _MOST_RECIPES = 200, 24


def result_of(run: Run) -> CheckResult | None:
    result = getattr(run, "result", None)
    return result if isinstance(result, CheckResult) else None


def model_of(run: Run, request: Request) -> Model:
    if (result := result_of(run)) is None:
        raise InputError(f"Run {run.id} is not a finished check or review, so it has no numbers to change.")
    outcomes: Sequence[Outcome] = [*result.findings, *result.passed]
    if not result.summary or any("recipe" not in each.model_fields_set for each in outcomes):
        # It was stored before recipes were, and can still have those that code finds alone.
        outcomes = agenda_for(request.question, request.attachments).settled
    recipes, notes = _recipes(outcomes), list[str]()
    # Limits come first, since a long document can have any number of sums.
    recipes.sort(key=lambda each: each.goal is None or each.goal.kind == "equals")
    if len(recipes) > _MOST_RECIPES:
        notes.append(f"Only the first {_MOST_RECIPES} of {len(recipes):,} tests are offered.")
        del recipes[_MOST_RECIPES:]
    if isinstance(result, ReviewResult) and not any(file.workbook for file in request.attachments):
        givens = givens_of(request)
        forecasts, refused = forecasts_in(result, givens, " ; ".join({each.sentence.text: 0 for each in givens}))
        recipes, notes = recipes + forecasts, notes + refused
    return Model(request.attachments, recipes, notes)


def givens_of(request: Request) -> list[Given]:
    in_files = [each for file in request.attachments for each in sentences_in(file)[:_MOST_SENTENCES]]
    return givens_in([*sentences_of(request.question), *in_files])


def _recipes(outcomes: Sequence[Outcome]) -> list[Recipe]:
    standing = [each for each in outcomes if not (isinstance(each, Finding) and each.status == "dismissed")]
    return [each.recipe for each in standing if each.recipe]
