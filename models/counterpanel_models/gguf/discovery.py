"""Finds GGUF files in a folder, and where other programs keep them. Nothing here writes."""

import json
import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import platformdirs

from counterpanel_models.gguf.describe import part_names

_SYSTEM_OLLAMA = "/usr/share/ollama/.ollama/models"
_DEEPEST = 6
_MOST_FOLDERS = 5000


@dataclass(frozen=True)
class Found:
    path: Path
    source: str
    name: str | None = None


def in_folder(folder: Path, source: str) -> Iterator[Found]:
    """One for each model, however many parts it has."""
    for count, (root, folders, files) in enumerate(os.walk(folder, followlinks=True)):
        is_deep = len(Path(root).relative_to(folder).parts) >= _DEEPEST or count > _MOST_FOLDERS
        folders[:] = [] if is_deep else sorted(name for name in folders if name != "blobs" and name[0] != ".")
        # A name that starts with a dot is macOS's note on the file, and GPT4All marks what it is still fetching.
        names = (name for name in files if name.lower().endswith(".gguf") and not name.startswith((".", "incomplete-")))
        yield from (Found(Path(root, name), source) for name in sorted({part_names(name)[0] for name in names}))


def in_other_programs() -> Iterator[Found]:
    for source, folder in _folders():
        yield from _in_ollama(folder) if source == "Ollama" else in_folder(folder, source)


def _folders() -> Iterator[tuple[str, Path]]:
    home, variable = Path.home(), os.environ.get
    hub = Path(variable("HF_HOME") or Path(variable("XDG_CACHE_HOME") or home / ".cache", "huggingface"), "hub")
    yield "Hugging Face", Path(variable("HF_HUB_CACHE") or hub)
    for folder in (home / ".lmstudio", home / ".cache" / "lm-studio"):
        yield "LM Studio", folder / "models"
    if moved := _json(home / ".lmstudio" / "settings.json").get("downloadsFolder"):
        yield "LM Studio", Path(str(moved))
    for place in (variable("OLLAMA_MODELS"), home / ".ollama" / "models", _SYSTEM_OLLAMA):
        if place:
            yield "Ollama", Path(place)
    for roaming in dict.fromkeys([platformdirs.user_data_path(roaming=True), platformdirs.user_config_path()]):
        yield "Jan", roaming / "Jan" / "data" / "llamacpp" / "models"
        yield "Jan", roaming / "Jan" / "data" / "models"
    yield "Jan", home / "jan" / "models"
    yield "GPT4All", platformdirs.user_data_path() / "nomic.ai" / "GPT4All"
    yield "GPT4All", home / ".cache" / "gpt4all"


def _in_ollama(folder: Path) -> Iterator[Found]:
    for root, _, tags in os.walk(folder / "manifests"):
        for tag in sorted(tags):
            layers = _json(Path(root, tag)).get("layers")
            for layer in layers if isinstance(layers, list) else []:
                if isinstance(layer, dict) and layer.get("mediaType") == "application/vnd.ollama.image.model":
                    blob = Path(str(layer.get("digest")).replace(":", "-")).name
                    yield Found(folder / "blobs" / blob, "Ollama", f"{Path(root).name}:{tag}")


def _json(path: Path) -> dict[str, object]:
    try:
        value = json.loads(path.read_bytes())
    except (OSError, ValueError):
        return {}
    return value if isinstance(value, dict) else {}
