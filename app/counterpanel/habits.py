"""Keeps what the plan's estimate has learnt. It holds no text of any run, and losing it loses only precision."""

import contextlib
from collections.abc import Sequence

from pydantic import TypeAdapter, ValidationError

from counterpanel import home
from counterpanel.settings import Settings
from counterpanel_engine.estimates import Habits, Work
from counterpanel_engine.events import Attempt
from counterpanel_models import machine

_BY_SETUP = TypeAdapter(dict[str, Habits])


def known(settings: Settings) -> Habits:
    return _all().get(_setup(settings), Habits())


def learn(settings: Settings, planned: Sequence[Work], attempts: Sequence[Attempt]) -> None:
    if not any(each.is_local for each in planned):
        return
    everything = _all()
    everything.setdefault(_setup(settings), Habits()).learn(planned, attempts)
    with contextlib.suppress(OSError):
        home.write_private(home.habits_path(), _BY_SETUP.dump_json(everything).decode())


def _setup(settings: Settings) -> str:
    return f"{machine.threads()} threads, GPU layers {'auto' if settings.gpu_layers is None else settings.gpu_layers}"


def _all() -> dict[str, Habits]:
    try:
        return _BY_SETUP.validate_json(home.habits_path().read_bytes())
    except (OSError, ValidationError):
        return {}
