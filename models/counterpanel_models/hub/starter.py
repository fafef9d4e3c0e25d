"""The starter model: fetched from its makers and converted on the spot."""

import re
from pathlib import Path

from counterpanel_models.hub import checkpoints
from counterpanel_models.hub.download import OnProgress
from counterpanel_models.port import Model

NAME = "starter"
CONVERTIBLE = re.compile(r"HuggingFaceTB/SmolLM2-[\w.]+-Instruct")
REPO = "HuggingFaceTB/SmolLM2-360M-Instruct"
DOWNLOAD_BYTES = 726_000_000


def gguf_path(folder: Path, repo: str = REPO) -> Path:
    return folder / f"{repo.rpartition('/')[2]}-Q8_0.gguf"


def expected_model(folder: Path) -> Model:
    """Enough to plan a run before the file is there."""
    path = gguf_path(folder).absolute()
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
    target = gguf_path(folder, repo)
    if target.exists():
        return target
    return checkpoints.fetch(checkpoints.files_of(repo), target, on_progress, eight_bits=True)
