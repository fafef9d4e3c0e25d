"""Fetches files from a hub repository. huggingface_hub finds them; resuming and hashing are done here."""

import hashlib
import os
import shutil
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from counterpanel_models.errors import CounterpanelError

_CHUNK = 2**18


@dataclass(frozen=True)
class _HubFile:
    url: str
    path: Path
    size: int
    sha256: str | None

    @property
    def bytes_held(self) -> int:
        return self.path.stat().st_size if self.path.exists() else 0


def download(repo: str, names: Sequence[str], folder: Path, on_progress: Callable[[int, int], None]) -> None:
    """Continues any partial files in `folder`. `on_progress` may raise to stop."""
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    import httpx2

    try:
        files = _list(repo, names, folder)
        total = sum(file.size for file in files)
        # As much again is needed to convert what was fetched.
        needed = 2 * total - sum(file.bytes_held for file in files)
        if shutil.disk_usage(folder).free < needed:
            raise CounterpanelError(f"{repo} needs {needed / 1e9:.1f} GB of disk in {folder}. Free some space.")
        done = 0
        for file in files:
            for held in _fetch(file):
                on_progress(done + held, total)
            _verify(file)
            done += file.size
    except (httpx2.HTTPError, ConnectionError) as error:
        cause = (str(error) or type(error).__name__).splitlines()[0].rstrip(".")
        raise CounterpanelError(
            f"Could not download {repo}: {cause}. Check the connection and try again; it will resume."
        ) from None


def _list(repo: str, names: Sequence[str], folder: Path) -> list[_HubFile]:
    from huggingface_hub import HfApi, RepoFile, hf_hub_url

    found = {
        entry.path: _HubFile(
            hf_hub_url(repo, entry.path),
            folder / entry.path,
            entry.size,
            entry.lfs.sha256 if entry.lfs else None,
        )
        for entry in HfApi().list_repo_tree(repo)
        if isinstance(entry, RepoFile) and entry.path in names
    }
    if missing := [name for name in names if name not in found]:
        raise CounterpanelError(f"{repo} no longer has {missing[0]}. Use a GGUF file of your own with -m.")
    return list(found.values())


def _fetch(file: _HubFile) -> Iterator[int]:
    from huggingface_hub import get_session
    from huggingface_hub.utils import build_hf_headers  # type: ignore[attr-defined]

    held = file.bytes_held
    if held >= file.size:
        yield file.size
        return
    headers = build_hf_headers() | {"Accept-Encoding": "identity"}
    if held:
        headers["Range"] = f"bytes={held}-"
    with get_session().stream("GET", file.url, headers=headers, follow_redirects=True, timeout=120) as response:
        response.raise_for_status()
        with file.path.open("ab" if response.status_code == 206 else "wb") as target:
            for chunk in response.iter_bytes(_CHUNK):
                target.write(chunk)
                yield target.tell()


def _verify(file: _HubFile) -> None:
    with file.path.open("rb") as data:
        intact = file.sha256 in (None, hashlib.file_digest(data, "sha256").hexdigest())
    if not intact or file.bytes_held != file.size:
        file.path.unlink()
        raise CounterpanelError(f"{file.path.name} arrived damaged and was removed. Try again.")
