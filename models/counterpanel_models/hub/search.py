"""Searches the hub for GGUF chat models."""

import os
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from counterpanel_models.errors import CounterpanelError, InputError
from counterpanel_models.hub.download import NotOffered
from counterpanel_models.hub.pull import usual_files
from counterpanel_models.system import proxies

_MOST_ASKED, _AT_ONCE = 12, 4
_CHAT_TASKS = (None, "text-generation", "image-text-to-text", "any-to-any")
_CACHE_SHARE, _WORKING_BYTES = 0.25, 500 * 10**6


@dataclass(frozen=True)
class Offered:
    repo: str
    file: str
    size: int
    downloads: int

    @property
    def memory_bytes(self) -> int:
        """A rough guess. The true need is in the file's header, which is not here yet."""
        return int(self.size * (1 + _CACHE_SHARE)) + _WORKING_BYTES


def search(words: str) -> list[Offered]:
    """The most downloaded first, each with the file that a download would choose."""
    if not (words := " ".join(words.split())):
        raise InputError("There is nothing to search for. Give part of a model's name, such as granite.")
    repositories = _repositories(words)
    with ThreadPoolExecutor(_AT_ONCE) as pool:
        return list(filter(None, pool.map(_offered, repositories, repositories.values())))


def _repositories(words: str) -> dict[str, int]:
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    import httpx2
    from huggingface_hub import HfApi
    from socksio import SOCKSError

    try:
        found = HfApi().list_models(search=words, filter="gguf", sort="downloads", limit=_MOST_ASKED)
        return {each.id: each.downloads or 0 for each in found if each.pipeline_tag in _CHAT_TASKS}
    except (httpx2.HTTPError, SOCKSError, OSError, ValueError, LookupError, TypeError, AttributeError) as error:
        response = getattr(error, "response", None)
        cause = f"it answered {response.status_code}" if response is not None else "it gave no list of models"
        raise CounterpanelError(
            f"Hugging Face could not be searched: {proxies.complaint(error) or cause}. "
            "Check the connection, or choose a recommended model."
        ) from None


def _offered(repo: str, downloads: int) -> Offered | None:
    try:
        parts = usual_files(repo)
    except (NotOffered, InputError):
        return None
    return Offered(repo, parts[0].name, sum(part.size for part in parts), downloads) if parts else None
