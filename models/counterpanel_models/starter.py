"""The starter model: fetched from its makers and converted on the spot."""

import shutil
from collections.abc import Callable
from functools import partial
from pathlib import Path

from counterpanel_models.errors import CounterpanelError
from counterpanel_models.port import Model

REPO = "HuggingFaceTB/SmolLM2-360M-Instruct"
DOWNLOAD_BYTES = 726_000_000
_FILES = ("config.json", "tokenizer.json", "tokenizer_config.json", "model.safetensors")

OnProgress = Callable[[str, int, int], None]
"""Takes the stage, the work done and its total. May raise to stop."""


def gguf_path(folder: Path, repo: str = REPO) -> Path:
    return folder / f"{repo.rpartition('/')[2]}-Q8_0.gguf"


def expected_model(folder: Path) -> Model:
    """Enough to plan a run before the file is there."""
    path = gguf_path(folder).resolve()
    return Model(
        ref=str(path),
        name=path.stem,
        identity=path.stem,
        family="smollm",
        context=8192,
        weight_bytes=386_000_000,
        parameters=362_000_000,
    )


def pull(folder: Path, on_progress: OnProgress, repo: str = REPO) -> Path:
    """Works for every size of SmolLM2. The GGUF appears whole or not at all."""
    from filelock import FileLock, Timeout

    from counterpanel_models.convert import convert
    from counterpanel_models.download import download

    target = gguf_path(folder, repo)
    if target.exists():
        return target
    scratch = target.with_suffix(".download")
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / ".lock", timeout=0):
            scratch.mkdir(exist_ok=True)
            download(repo, _FILES, scratch, partial(on_progress, "Downloading"))
            converted = scratch / "converted"
            convert(scratch, converted, repo.rpartition("/")[2], partial(on_progress, "Converting"))
            converted.replace(target)
            shutil.rmtree(scratch)
    except Timeout:
        raise CounterpanelError("Another Counterpanel is downloading a model. Wait for it to finish.") from None
    except OSError as error:
        raise CounterpanelError(f"Could not write to {folder}: {error.strerror or error}.") from None
    except (KeyError, ValueError) as error:
        shutil.rmtree(scratch)
        raise CounterpanelError(f"{repo} could not be converted ({error}). Try again, or use -m.") from None
    return target
