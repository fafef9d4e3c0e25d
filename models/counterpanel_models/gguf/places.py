"""The folders in which other programs keep models, wherever their settings have moved them."""

import json
import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path

import platformdirs


def hugging_face() -> Iterator[Path]:
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    usual = Path(os.environ.get("HF_HOME") or cache / "huggingface", "hub")
    yield from _given(os.environ.get("HF_HUB_CACHE"), os.environ.get("HUGGINGFACE_HUB_CACHE"), usual)


def llama_cpp() -> Iterator[Path]:
    yield from _given(os.environ.get("LLAMA_CACHE"), platformdirs.user_cache_path() / "llama.cpp")


def lm_studio() -> Iterator[Path]:
    home, pointed = Path.home(), None
    with suppress(OSError, ValueError):
        pointed = (home / ".lmstudio-home-pointer").read_text(encoding="utf-8-sig").strip().strip('"')
    for folder in _given(pointed, home / ".lmstudio", home / ".cache" / "lm-studio"):
        yield from _given(folder / "models", read_object(folder / "settings.json").get("downloadsFolder"))


def ollama(of_the_service: str | Path) -> Iterator[Path]:
    own, chosen = Path.home() / ".ollama", None
    for settings in (platformdirs.user_data_path() / "Ollama" / "db.sqlite", own / "db.sqlite"):
        with suppress(sqlite3.Error, TypeError):
            # Without a log beside it, even reading would leave files there.
            how = "mode=ro" if Path(f"{settings}-wal").exists() else "immutable=1&mode=ro"
            with closing(sqlite3.connect(f"{settings.absolute().as_uri()}?{how}", uri=True, timeout=1)) as db:
                (chosen,) = db.execute("SELECT models FROM settings").fetchone()
    yield from _given(os.environ.get("OLLAMA_MODELS"), chosen, own / "models", of_the_service)


def jan() -> Iterator[Path]:
    for roaming in dict.fromkeys([platformdirs.user_data_path(roaming=True), platformdirs.user_config_path()]):
        settings = (read_object(roaming / name / "settings.json") for name in ("Jan", "jan.ai.app"))
        for data in _given(*(each.get("data_folder") for each in settings), roaming / "Jan" / "data"):
            yield from (data / "llamacpp" / "models", data / "models")
    yield Path.home() / "jan" / "models"


def gpt4all() -> Iterator[Path]:
    yield from (platformdirs.user_data_path() / "nomic.ai" / "GPT4All", Path.home() / ".cache" / "gpt4all")


def read_object(path: Path) -> dict[str, object]:
    try:
        value = json.loads(path.read_bytes())
    except (OSError, ValueError):
        return {}
    return value if isinstance(value, dict) else {}


def _given(*places: object) -> Iterator[Path]:
    return iter(dict.fromkeys(Path(str(place)) for place in places if place and "\0" not in str(place)))
