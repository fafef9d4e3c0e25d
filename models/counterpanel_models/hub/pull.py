"""Turns a name into files on the hub, and fetches them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath

from counterpanel_models.errors import Cancelled, CounterpanelError, InputError, Remedy
from counterpanel_models.gguf.describe import part_names, title_of
from counterpanel_models.hub import catalogue, receipts, starter
from counterpanel_models.hub.download import HubFile, OnProgress, check_disk, download, list_files

_PREFERRED = ("q4_k_m", "q4_0", "mxfp4", "q4_k_s", "iq4_xs", "q5_k_m", "q6_k", "q8_0")
_QUANTISATION = re.compile(
    r"(?<![a-z0-9])(i?q\d(?:_(?:[01]|k|[sml]|xx?s|xl|nl)(?![a-z]))*|mxfp4|b?f16|f32)", re.IGNORECASE
)
_LINK = re.compile(r"(?:https?://)?(?:huggingface|hf)\.co/([^/]+/[^/?]+)(?:/(?:blob|resolve)/[^/]+/([^?]+))?.*")


@dataclass(frozen=True)
class _Wanted:
    repo: str
    file: str | None
    may_be_renamed: bool = False


def pull(
    name: str, folder: Path, on_progress: OnProgress, file: str | None = None, budget: int | None = None
) -> list[Path]:
    """`name` is `starter`, a kit, a name in the catalogue or a repository. One model's failure spares the others."""
    if name == starter.NAME or (starter.CONVERTIBLE.fullmatch(name) and file is None):
        return [starter.pull(folder, on_progress, starter.REPO if name == starter.NAME else name)]
    wanted, chosen, paths = _wanted(name, file, budget), [], []
    failures: list[CounterpanelError] = []
    for each in wanted:
        try:
            chosen.append(_choose(each, list_files(each.repo)))
        except CounterpanelError as error:
            failures.append(error)
    missing = sum(part.size - part.bytes_held(folder / part.repo) for parts in chosen for part in parts)
    check_disk(folder, missing)
    for number, parts in enumerate(chosen, 1):
        stage = title_of(PurePosixPath(parts[0].name)) + (f" ({number} of {len(chosen)})" if len(chosen) > 1 else "")
        try:
            paths.append(_fetch(parts, folder, partial(on_progress, stage)))
        except Cancelled:
            raise
        except CounterpanelError as error:
            failures.append(error)
    if failures and paths:
        rest = f"{len(paths)} of the kit's {len(wanted)} models are ready; the catalogue has spares."
        raise CounterpanelError(f"{failures[0]} {rest}")
    if failures:
        raise failures[0]
    return paths


def _wanted(name: str, file: str | None, budget: int | None) -> list[_Wanted]:
    key = name.strip().lower()
    kits = {alias: kit for kit in catalogue.kits() for alias in (kit.name, kit.name.removeprefix("kit-"))}
    if kit := catalogue.fitting_kit(budget) if key == "kit" else kits.get(key):
        if file:
            raise InputError("--file picks a file of one model, not of a kit. Leave it out, or name a model.")
        return [_Wanted(model.repo, model.file, may_be_renamed=True) for model in kit.models]
    if model := next((model for model in catalogue.recommended() if model.name == key), None):
        return [_Wanted(model.repo, file or model.file, may_be_renamed=file is None)]
    if link := _LINK.fullmatch(name):
        return [_Wanted(link[1], file or link[2])]
    repo, _, quantisation = name.partition(":")
    if not re.fullmatch(r"\w[\w.-]*/\w[\w.-]*", repo):
        raise InputError(f"{name!r} is no kit, model or OWNER/REPOSITORY.", Remedy.SEE_CATALOGUE)
    return [_Wanted(repo, file or quantisation or None)]


def _choose(wanted: _Wanted, files: Sequence[HubFile]) -> list[HubFile]:
    by_name = {file.name: file for file in files}
    usable = (
        name for name in by_name if name.lower().endswith(".gguf") and not re.search("mmproj|imatrix", name.lower())
    )
    models = sorted({part_names(name)[0] for name in usable}, key=len)
    if not models:
        raise CounterpanelError(f"{wanted.repo} has no GGUF model. Look for one whose name ends in GGUF.")
    if wanted.file is None:
        matches = next(
            filter(None, (_quantised(models, each) for each in _PREFERRED)), models if len(models) == 1 else []
        )
    else:
        first = part_names(wanted.file)[0].lower()
        matches = [name for name in models if first in (name.lower(), PurePosixPath(name).name.lower())]
        asked = _QUANTISATION.findall(wanted.file) if wanted.may_be_renamed else [wanted.file]
        matches = matches or _quantised(models, asked[-1])
    if not matches:
        lacks = f"has no {wanted.file}" if wanted.file else "has several models"
        raise InputError(f"{wanted.repo} {lacks}.", Remedy.CHOOSE_FILE, files=", ".join(models[:8]))
    if absent := [name for name in part_names(matches[0]) if name not in by_name]:
        raise CounterpanelError(f"{wanted.repo} lacks {absent[0]}, a part of that model.", Remedy.CHOOSE_ANOTHER_FILE)
    return [by_name[name] for name in part_names(matches[0])]


def _quantised(models: Sequence[str], quantisation: str) -> list[str]:
    return [name for name in models if quantisation.lower() in _QUANTISATION.findall(PurePosixPath(name).name.lower())]


def _fetch(parts: list[HubFile], folder: Path, on_progress: partial[None]) -> Path:
    place = folder / parts[0].repo
    paths = [part.target(place) for part in parts]
    with receipts.downloading_into(folder):
        held = [(path, part) for path, part in zip(paths, parts, strict=True) if path.exists()]
        if other := next(
            (path for path, part in held if path.stat().st_size != part.size or len(held) < len(paths)), None
        ):
            raise CounterpanelError(f"{other} is there already, and is not the hub's whole model. Move it away first.")
        if not held:
            place.mkdir(parents=True, exist_ok=True)
            revision = download(parts, place, on_progress)
            receipts.write(paths, parts[0].repo, revision, parts[0].sha256)
    return paths[0]
