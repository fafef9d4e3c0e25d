"""Joins a request to models, a plan, a scheduler and the store. The window, the commands and the API all use it."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache

from counterpanel import habits, home
from counterpanel.hashes import with_hashes
from counterpanel.references import default_contestants, is_missing_starter, resolve_models
from counterpanel.settings import Settings
from counterpanel_engine import runner
from counterpanel_engine.events import Event, Listener
from counterpanel_engine.fitting import fit_attachments
from counterpanel_engine.origins import Origin, Resume
from counterpanel_engine.plan import Plan, make_plan, needs_models
from counterpanel_engine.protocols.review.protocol import EditSpecialists
from counterpanel_engine.requests import CompareRequest, Request
from counterpanel_engine.runs import Run, RunWarning
from counterpanel_engine.sizing import estimated_inspection
from counterpanel_engine.store.store import open_store
from counterpanel_engine.suggestion import Suggestion
from counterpanel_models import memory, starter
from counterpanel_models.errors import InputError
from counterpanel_models.hub.download import OnProgress
from counterpanel_models.local.backend import LocalBackend
from counterpanel_models.local.inquiries import inspect_model
from counterpanel_models.port import Inspection, Model
from counterpanel_models.remote.backend import RemoteBackend
from counterpanel_models.remote.manual import Desk
from counterpanel_models.scheduler import Scheduler
from counterpanel_models.sizes import gigabytes


@dataclass(frozen=True)
class Prepared:
    """A run that is ready for the user's go-ahead. Nothing has been called, fetched or stored."""

    request: Request
    references: Sequence[str]
    settings: Settings
    models: Sequence[Model]
    plan: Plan


def prepare(
    request: Request | Suggestion, references: Sequence[str], *, offline: bool = False, refit: bool = True
) -> Prepared:
    """Without `refit`, attached files keep the excerpts that they have."""
    because = None
    if isinstance(request, Suggestion):
        because, request = request.reason, request.request
    settings = Settings.load()
    if isinstance(request, CompareRequest):
        request = request.model_copy(update={"memory_bytes": settings.memory_budget})
        if not references and request.mode != "gate":
            references = default_contestants(settings)
    models = resolve_models(references, settings) if needs_models(request) else []
    must_fetch = any(map(is_missing_starter, models))
    offline = offline or settings.offline
    if offline and must_fetch:
        raise InputError("The starter model is not downloaded yet. Run `counterpanel models pull starter` online.")
    if offline and (remote := next((model for model in models if not (model.is_local or model.is_manual)), None)):
        raise InputError(f"{remote.name} needs the network, and this run is offline. Use a local model.")
    inspect = cache(_inspect)
    request = fit_attachments(request, models, inspect) if refit else request
    plan = make_plan(request, models, inspect, habits.known(settings))
    plan.suggested_because = because
    _add_costs(plan, models, settings)
    if must_fetch:
        plan.notes.append(f"First, {starter.REPO} ({gigabytes(starter.DOWNLOAD_BYTES)}) is fetched from Hugging Face.")
    return Prepared(request, references, settings, models, plan)


def fetch_missing(prepared: Prepared, on_progress: OnProgress) -> Prepared:
    if not any(map(is_missing_starter, prepared.models)):
        return prepared
    starter.pull(home.models_folder(), on_progress)
    again = prepare(prepared.request, prepared.references)
    again.plan.suggested_because = prepared.plan.suggested_because
    return again


def carry_out(
    prepared: Prepared,
    listener: Listener,
    *,
    cancel: threading.Event | None = None,
    edit_specialists: EditSpecialists | None = None,
    origin: Origin | None = None,
    desk: Desk | None = None,
) -> Run:
    """`desk` is where a manual seat's prompts wait. The listener hears something at least every second."""
    settings, models = prepared.settings, prepared.models
    if desk is None and any(model.is_manual for model in models):
        raise InputError("A manual seat needs someone to answer it. Pass a function as `manual`.")
    local = LocalBackend(settings.memory_bytes, settings.gpu_layers, home.store_path().parent)
    scheduler = Scheduler(local, RemoteBackend(settings.providers, desk), cancel or threading.Event())
    with open_store(home.store_path()) as store:
        run = runner.execute(
            prepared.request, with_hashes(models), prepared.plan, scheduler, store, listener, edit_specialists, origin
        )
        if run.status == "completed" and not isinstance(origin, Resume):
            habits.learn(settings, prepared.plan.work, store.attempts(run.id))
    return run


def attending(desk: Desk, reply_to: Callable[[str], str], listener: Listener) -> Listener:
    """Answers a manual seat on the run's own thread, where a terminal can be read and Ctrl-C arrives."""

    def listen(event: Event) -> None:
        listener(event)
        if desk.waiting is not None:
            desk.answer(reply_to(desk.waiting))

    return listen


def _add_costs(plan: Plan, models: Sequence[Model], settings: Settings) -> None:
    local = list(dict.fromkeys(model for model in models if model.is_local))
    budget = settings.memory_budget
    if (resident := memory.resident_count(local, budget)) < len(local):
        plan.notes.append(f"Memory holds {resident} of the {len(local)} models at a time, so they take turns.")
    for model in local:
        if memory.needed(model) > budget:
            sizes = f"about {gigabytes(memory.needed(model))}, and models may use {gigabytes(budget)}"
            text = f"{model.name} needs {sizes}, so it may be very slow. Close other programs, or choose a smaller one."
            plan.warnings.append(RunWarning(code="low-memory", text=text))
    manual = {model.name for model in models if model.is_manual}
    if pasted := sum(each.times for each in plan.rounds for seat in each.seats if seat.model in manual):
        plan.notes.append(
            f"You will carry {pasted} prompts by hand, each to a new chat. The time shown leaves that out."
        )


def _inspect(model: Model, system: str, prompt: str) -> Inspection:
    return (estimated_inspection if is_missing_starter(model) else inspect_model)(model, system, prompt)
