"""Turns what the user typed into models."""

import os
from collections.abc import Sequence
from pathlib import Path

from counterpanel import home
from counterpanel.settings import Settings
from counterpanel_engine.seating import most_independent_set
from counterpanel_models import machine, starter
from counterpanel_models.errors import InputError
from counterpanel_models.library import describe_file, models_in
from counterpanel_models.port import Model

STARTER = "starter"


def resolve_models(references: Sequence[str], settings: Settings) -> list[Model]:
    if references:
        models = {reference: _resolve(reference, settings) for reference in dict.fromkeys(references)}
        return [models[reference] for reference in references]
    if chosen := default_models():
        return chosen
    raise InputError("No model is installed. Add --starter to fetch a small one, or name a GGUF file with -m.")


def default_models() -> list[Model]:
    held = models_in(home.models_folder())
    free = machine.free_memory()
    fitting = [model for model in held if machine.memory_needed(model, 2 * machine.CONTEXT_STEP) <= free]
    return most_independent_set(fitting or sorted(held, key=lambda model: model.weight_bytes)[:1])


def is_missing_starter(model: Model) -> bool:
    return model == starter.expected_model(home.models_folder())


def _resolve(reference: str, settings: Settings) -> Model:
    folder = home.models_folder()
    if reference == STARTER:
        path = starter.gguf_path(folder)
        return describe_file(path) if path.exists() else starter.expected_model(folder)
    provider, colon, name = reference.partition(":")
    if colon and provider in settings.providers:
        return settings.providers[provider].model(name)
    expanded = os.path.expanduser(reference)  # noqa: PTH111 (Path.expanduser raises on an unknown user)
    for candidate in (expanded, folder / f"{reference}.gguf", folder / reference):
        if reference and os.path.lexists(candidate):
            return describe_file(Path(candidate))
    if reference.lower().endswith(".gguf"):
        return describe_file(Path(expanded))
    if colon and len(provider) > 1:
        raise InputError(f"There is no provider named {provider!r}. Add it with `counterpanel providers add`.")
    raise InputError(f"There is no model file or installed model named {reference!r}. See `counterpanel models list`.")
