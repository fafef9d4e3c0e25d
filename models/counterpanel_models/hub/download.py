"""Fetches files from a hub repository. huggingface_hub finds them; resuming and hashing are done here."""

import hashlib
import json
import os
import re
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING

from counterpanel_models.errors import CounterpanelError, InputError
from counterpanel_models.system import machine, proxies
from counterpanel_models.system.memory import gigabytes

if TYPE_CHECKING:
    import httpx2

OnProgress = Callable[[str, int, int], None]
"""Takes the stage, the work done and its total. May raise to stop."""

_SILENCE_SECONDS = 60
_PAUSES = (0.2, 1, 3)
"""Before each further try that follows one in which nothing arrived."""
_BUSY = (408, 429, 500, 502, 503, 504)
_BUSY_PAUSES = (1, 4, 15, 30)
_LONGEST_PAUSE = 330
"""The hub counts requests over five minutes."""
_WAKE_SECONDS = 0.25
_SPARE_DISK = 100 * 2**20


class NotOffered(CounterpanelError):
    """The hub is there, and will not give this repository."""


class _NotTheFile(Exception):
    """Something on the way answered in the hub's place."""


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
        import httpx2
        from huggingface_hub import HfApi, RepoFile

        patience = _Patience()
        while True:
            try:
                entries = [each for each in HfApi().list_repo_tree(repo, recursive=True) if isinstance(each, RepoFile)]
                break
            except httpx2.HTTPError as error:
                time.sleep(patience.pause_after(error, longest=_BUSY_PAUSES[-1]))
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


class _Patience:
    def __init__(self) -> None:
        self._broken, self._busy = iter(_PAUSES), iter(_BUSY_PAUSES)

    def pause_after(self, failure: Exception, longest: float = _LONGEST_PAUSE) -> float:
        """Raises the failure, if another try is not worth waiting for."""
        if (response := getattr(failure, "response", None)) is None:
            pause = next(self._broken, None)
        elif (pause := next(self._busy, None) if response.status_code in _BUSY else None) is not None:
            headers = response.headers
            asked = re.fullmatch(r"(\d+)", headers.get("retry-after", ""))
            if response.status_code == 429:
                asked = asked or re.search(r"\bt=(\d+)", headers.get("ratelimit", ""))
            pause = int(asked[1]) if asked else pause
        if pause is None or pause > longest:
            raise failure
        return pause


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
        patience, most = _Patience(), self._held
        yield min(self._held, self._file.size)
        while self._held < self._file.size:
            try:
                yield from self._fetch_the_rest()
                failure: Exception = ConnectionError("the file ended early")
            except httpx2.HTTPError as error:
                failure = error
            if self._held > most:
                patience, most = _Patience(), self._held
                continue
            until = time.monotonic() + patience.pause_after(failure)
            while (left := until - time.monotonic()) > 0:
                time.sleep(min(left, _WAKE_SECONDS))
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
            # What is held is never given up: where the range is ignored, as much is passed over.
            repeated = self._held - self._start_of(got)
            with self._path.open("ab") as target:
                for received in got.iter_bytes():
                    chunk, repeated = received[repeated:], max(repeated - len(received), 0)
                    target.write(chunk)
                    self._digest.update(chunk)
                    self._held += len(chunk)
                    if self._held > self._file.size:
                        return
                    yield self._held

    def _start_of(self, got: "httpx2.Response") -> int:
        ranged = re.match(r"bytes (\d+)-", got.headers.get("content-range", ""))
        start = 0 if got.status_code != 206 else int(ranged[1]) if ranged else self._held
        length = None if "content-encoding" in got.headers else got.headers.get("content-length")
        is_another_size = got.status_code != 206 and length not in (None, str(self._file.size))
        if "html" in got.headers.get("content-type", "") or is_another_size or start > self._held:
            raise _NotTheFile
        return start


@contextmanager
def _explained(repo: str) -> Iterator[None]:
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    import httpx2
    from huggingface_hub import errors
    from socksio import SOCKSError

    try:
        yield
    except errors.HFValidationError:
        raise InputError(f"{repo!r} cannot name a repository. Write it as OWNER/NAME.") from None
    except errors.GatedRepoError:
        raise NotOffered(
            f"{repo} is gated. Accept its terms on its Hugging Face page, set HF_TOKEN to your token, and try again."
        ) from None
    except errors.HfHubHTTPError as error:
        status = error.response.status_code
        if status not in (401, 403, 404):
            raise CounterpanelError(f"The hub answered {status} for {repo}. Try again later; it will resume.") from None
        raise NotOffered(
            f"The hub does not offer {repo}: it may be renamed, removed or private. "
            "Look it up on Hugging Face and pull it by its present name, or set HF_TOKEN."
        ) from None
    except (_NotTheFile, json.JSONDecodeError):
        raise CounterpanelError(
            f"Something else arrived in place of {repo}, such as a login page. "
            "Sign in to this network or its proxy, and try again; it will resume."
        ) from None
    except (httpx2.HTTPError, SOCKSError, ConnectionError, ValueError) as error:
        if unusable := proxies.complaint(error):
            raise CounterpanelError(f"Could not download {repo}: {unusable}.") from None
        cause = (str(error) or type(error).__name__).splitlines()[0].rstrip(".")
        raise CounterpanelError(
            f"Could not download {repo}: {cause}. Check the connection and try again; it will resume."
        ) from None
