"""The starter model: fetched from its makers and converted on the spot."""

import re
import shutil
from functools import partial
from pathlib import Path

from counterpanel_models.errors import CounterpanelError, Remedy
from counterpanel_models.hub import receipts
from counterpanel_models.hub.download import OnProgress, check_disk, download, list_files
from counterpanel_models.port import Model

NAME = "starter"
CONVERTIBLE = re.compile(r"HuggingFaceTB/SmolLM2-[\w.]+-Instruct")
REPO = "HuggingFaceTB/SmolLM2-360M-Instruct"
DOWNLOAD_BYTES = 726_000_000
_FILES = ("config.json", "tokenizer.json", "tokenizer_config.json", "model.safetensors")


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
    """The GGUF appears whole or not at all."""
    from counterpanel_models.gguf.convert import convert

    target = gguf_path(folder, repo)
    if target.exists():
        return target
    scratch = target.with_suffix(".download")
    with receipts.downloading_into(folder):
        files = [file for file in list_files(repo) if file.name in _FILES]
        if len(files) < len(_FILES):
            raise CounterpanelError(f"{repo} no longer has all of its files.", Remedy.USE_OWN_MODEL)
        # As much again is needed to convert what was fetched.
        check_disk(folder, sum(2 * file.size - file.bytes_held(scratch) for file in files))
        scratch.mkdir(exist_ok=True)
        revision = download(files, scratch, partial(on_progress, "Downloading"))
        try:
            convert(scratch, scratch / "converted", repo.rpartition("/")[2], partial(on_progress, "Converting"))
        except (KeyError, ValueError) as error:
            shutil.rmtree(scratch)
            raise CounterpanelError(
                f"{repo} could not be converted ({error}).", Remedy.RETRY_OR_USE_OWN_MODEL
            ) from None
        (scratch / "converted").replace(target)
        receipts.write([target], repo, revision, None)
        shutil.rmtree(scratch)
    return target
