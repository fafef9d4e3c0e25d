"""Finds GGUF files in a folder, and where other programs keep them. Nothing here writes."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from counterpanel_models.gguf import places
from counterpanel_models.gguf.describe import part_names

_SYSTEM_OLLAMA = "/usr/share/ollama/.ollama/models"
_DEEPEST = 6
_MOST_FOLDERS = 5000


@dataclass(frozen=True)
class Found:
    path: Path
    source: str
    name: str | None = None
    served_as: str | None = None
    """What Ollama's server calls it."""


def in_folder(folder: Path, source: str) -> Iterator[Found]:
    """One for each model, however many parts it has."""
    for count, (root, folders, files) in enumerate(os.walk(folder, followlinks=True)):
        is_deep = len(Path(root).relative_to(folder).parts) >= _DEEPEST or count > _MOST_FOLDERS
        folders[:] = [] if is_deep else sorted(name for name in folders if name != "blobs" and name[0] != ".")
        # A name that starts with a dot is macOS's note on the file, and GPT4All marks what it is still fetching.
        names = (name for name in files if name.lower().endswith(".gguf") and not name.startswith((".", "incomplete-")))
        yield from (Found(Path(root, name), source) for name in sorted({part_names(name)[0] for name in names}))


def in_other_programs() -> Iterator[Found]:
    for source, folders in (
        ("Hugging Face", places.hugging_face()),
        ("llama.cpp", places.llama_cpp()),
        ("LM Studio", places.lm_studio()),
        ("Ollama", places.ollama(_SYSTEM_OLLAMA)),
        ("Jan", places.jan()),
        ("GPT4All", places.gpt4all()),
    ):
        for folder in folders:
            yield from _in_ollama(folder) if source == "Ollama" else in_folder(folder, source)


def _in_ollama(folder: Path) -> Iterator[Found]:
    for root, _, tags in os.walk(folder / "manifests"):
        for tag in sorted(tags):
            layers = places.read_object(Path(root, tag)).get("layers")
            for layer in layers if isinstance(layers, list) else []:
                if isinstance(layer, dict) and layer.get("mediaType") == "application/vnd.ollama.image.model":
                    blob = Path(str(layer.get("digest")).replace(":", "-")).name
                    name, within = f"{Path(root).name}:{tag}", Path(root).relative_to(folder / "manifests")
                    yield Found(folder / "blobs" / blob, "Ollama", name, f"{_served_name(within.parts)}:{tag}")


def _served_name(parts: tuple[str, ...]) -> str:
    """From its host, owner and name, of which Ollama leaves out its own."""
    return "/".join(parts[-1:] if parts[1:2] == ("library",) else parts).removeprefix("registry.ollama.ai/")
