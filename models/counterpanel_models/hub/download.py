"""Fetches files from a hub repository. huggingface_hub finds them; resuming and hashing are done here."""

import hashlib
import os
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from counterpanel_models.errors import CounterpanelError, InputError
from counterpanel_models.system import machine
from counterpanel_models.system.memory import gigabytes

OnProgress = Callable[[str, int, int], None]
"""Takes the stage, the work done and its total. May raise to stop."""

_SILENCE_SECONDS = 60
_PAUSES = (0.2, 1, 3)
"""Before each further try that follows one in which nothing arrived."""
_SPARE_DISK = 100 * 2**20


@dataclass(frozen=True)
class HubFile:
    repo: str
    name: str
    size: int
    sha256: str | None

    def partial(self, folder: Path) -> Path:
        """Named by its content, so that a file which has changed on the hub starts afresh."""
        return folder / f"{PurePosixPath(self.name).name}.{(self.sha256 or str(self.size))[:12]}.part"

    def target(self, folder: Path) -> Path:
        return folder / PurePosixPath(self.name).name

    def bytes_held(self, folder: Path) -> int:
        return next((path.stat().st_size for path in (self.target(folder), self.partial(folder)) if path.exists()), 0)


def list_files(repo: str) -> list[HubFile]:
    with _explained(repo):
        from huggingface_hub import HfApi, RepoFile

        entries = [each for each in HfApi().list_repo_tree(repo, recursive=True) if isinstance(each, RepoFile)]
    return [
        HubFile(repo, each.path, each.size, each.lfs.sha256 if each.lfs else None)
        for each in entries
        if "\\" not in each.path and ":" not in each.path
    ]


def check_disk(folder: Path, needed: int) -> None:
    free = machine.free_disk(folder)
    if needed > 0 and free < needed + _SPARE_DISK:
        raise CounterpanelError(
            f"This needs {gigabytes(needed)} of disk in {folder}, and {gigabytes(free)} is free. "
            "Free some space, or choose a smaller model."
        )


def download(files: Sequence[HubFile], folder: Path, on_progress: Callable[[int, int], None]) -> str | None:
    """Continues partial files. None has its name until all are whole. Gives the revision, if the hub named it."""
    total, revision = sum(file.size for file in files), None
    missing = [file for file in files if not file.target(folder).exists()]
    done = total - sum(file.size for file in missing)
    for file in missing:
        transfer = _Transfer(file, file.partial(folder))
        with _explained(file.repo):
            for held in transfer.run():
                on_progress(done + held, total)
        done, revision = done + file.size, transfer.revision or revision
    for file in reversed(missing):
        file.partial(folder).replace(file.target(folder))
    return revision


class _Transfer:
    def __init__(self, file: HubFile, path: Path) -> None:
        self._file, self._path = file, path
        self._digest, self._held = hashlib.sha256(), 0
        self.revision: str | None = None

    def run(self) -> Iterator[int]:
        import httpx2

        self._path.touch()
        with self._path.open("rb") as earlier:
            self._digest, self._held = hashlib.file_digest(earlier, "sha256"), self._path.stat().st_size
        pauses, most = iter(_PAUSES), self._held
        yield min(self._held, self._file.size)
        while self._held < self._file.size:
            try:
                yield from self._fetch_the_rest()
                failure: Exception = ConnectionError("the file ended early")
            except httpx2.TransportError as error:
                failure = error
            if self._held > most:
                pauses, most = iter(_PAUSES), self._held
            elif (pause := next(pauses, None)) is None:
                raise failure
            else:
                time.sleep(pause)
                yield self._held
        if self._held != self._file.size or self._file.sha256 not in (None, self._digest.hexdigest()):
            self._path.unlink()
            raise CounterpanelError(f"{self._file.name} arrived damaged (wrong SHA-256) and was removed. Try again.")

    def _fetch_the_rest(self) -> Iterator[int]:
        from huggingface_hub import get_session, hf_hub_url
        from huggingface_hub.utils import build_hf_headers, hf_raise_for_status  # type: ignore[attr-defined]

        headers = build_hf_headers() | {"Accept-Encoding": "identity"}
        if self._held:
            headers["Range"] = f"bytes={self._held}-"
        url = hf_hub_url(self._file.repo, self._file.name)
        with get_session().stream("GET", url, headers=headers, follow_redirects=True, timeout=_SILENCE_SECONDS) as got:
            hf_raise_for_status(got)
            self.revision = next(
                filter(None, (each.headers.get("x-repo-commit") for each in [*got.history, got])), None
            )
            if got.status_code != 206:
                self._digest, self._held = hashlib.sha256(), 0
            with self._path.open("ab" if self._held else "wb") as target:
                for chunk in got.iter_bytes():
                    target.write(chunk)
                    self._digest.update(chunk)
                    self._held += len(chunk)
                    if self._held > self._file.size:
                        return
                    yield self._held


@contextmanager
def _explained(repo: str) -> Iterator[None]:
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    import httpx2
    from huggingface_hub import errors

    try:
        yield
    except errors.HFValidationError:
        raise InputError(f"{repo!r} cannot name a repository. Write it as OWNER/NAME.") from None
    except errors.GatedRepoError:
        raise CounterpanelError(
            f"{repo} is gated. Accept its terms on its Hugging Face page, set HF_TOKEN to your token, and try again."
        ) from None
    except errors.HfHubHTTPError as error:
        status = error.response.status_code
        if status not in (401, 403, 404):
            raise CounterpanelError(f"The hub answered {status} for {repo}. Try again later; it will resume.") from None
        raise CounterpanelError(
            f"The hub does not offer {repo}: it may be renamed, removed or private. "
            "Look it up on Hugging Face and pull it by its present name, or set HF_TOKEN."
        ) from None
    except (httpx2.HTTPError, ConnectionError, ValueError) as error:
        cause = (str(error) or type(error).__name__).splitlines()[0].rstrip(".")
        raise CounterpanelError(
            f"Could not download {repo}: {cause}. Check the connection and try again; it will resume."
        ) from None
