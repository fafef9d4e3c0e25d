"""Reads what people paste: OWNER/REPOSITORY, with a quantisation after a colon, or a link to it or to its file."""

import re
from urllib.parse import parse_qs, unquote

_SITE = re.compile(r"^(?:(?:https?://)?(?:www\.)?(?:huggingface|hf)\.co/|hf://)", re.IGNORECASE)
_PLACE = re.compile(r"(?P<repo>\w[\w.-]*/\w[\w.-]*)(?::(?P<tag>[^/]*))?(?:/(?P<within>.*))?")
_PAGE_OF_A_FILE = re.compile(r"^(?:blob|resolve|tree)/[^/]+/")


def repository_and_file(pasted: str) -> tuple[str, str | None] | None:
    path, _, query = _SITE.sub("", pasted.strip()).partition("#")[0].partition("?")
    if not (place := _PLACE.fullmatch(unquote(path))):
        return None
    within, is_in_repository = _PAGE_OF_A_FILE.subn("", (place["within"] or "").rstrip("/"))
    # A folder of a repository is named after the quantisation that it holds.
    named = within if is_in_repository or within.lower().endswith(".gguf") else None
    tag = None if place["tag"] == "latest" else place["tag"]
    return place["repo"], parse_qs(query).get("show_file_info", [named or tag or None])[0]
