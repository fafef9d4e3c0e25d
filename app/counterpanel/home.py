"""Where the user's data lives."""

import os
from pathlib import Path

import platformdirs


def _folder(usual: Path) -> Path:
    moved = os.environ.get("COUNTERPANEL_HOME")
    return Path(moved).expanduser() if moved else usual


def _data() -> Path:
    return _folder(platformdirs.user_data_path("counterpanel", appauthor=False))


def store_path() -> Path:
    return _data() / "counterpanel.db"


def models_folder() -> Path:
    return _data() / "models"


def hashes_path() -> Path:
    return _data() / "model-hashes.json"


def habits_path() -> Path:
    return _data() / "speeds.json"


def window_state_path() -> Path:
    return _data() / "window.json"


def settings_path() -> Path:
    return _folder(platformdirs.user_config_path("counterpanel", appauthor=False)) / "settings.json"
