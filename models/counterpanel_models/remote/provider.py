"""A server that the user has added."""

import os
import re
from dataclasses import dataclass, replace
from urllib.parse import urlsplit

from counterpanel_models import family
from counterpanel_models.errors import InputError
from counterpanel_models.port import Model

KINDS = ("openai-compatible",)


@dataclass(frozen=True)
class Provider:
    name: str
    kind: str
    url: str
    key_env: str | None = None
    """The name of the variable that holds the key. The key itself is never kept."""

    def __post_init__(self) -> None:
        # One letter would read as a Windows drive.
        if not re.fullmatch(r"\w[\w.-]+", self.name):
            raise InputError(f"{self.name!r} cannot name a provider. Use two or more letters, digits or dashes.")
        if self.kind not in KINDS:
            raise InputError(f"{self.kind!r} is not a kind of provider. Use {', '.join(KINDS)}.")
        if not _is_web_address(self.url):
            raise InputError("A provider needs a URL with no password in it, such as http://HOST:PORT/v1.")
        if self.key_env is not None and not re.fullmatch(r"[A-Za-z_]\w*", self.key_env):
            raise InputError("--key-env takes the name of an environment variable, not the key itself.")

    def key(self) -> str | None:
        return os.environ.get(self.key_env, "").strip() if self.key_env else None

    def model(self, name: str) -> Model:
        if not name:
            raise InputError(f"No model is named after '{self.name}:'. Write {self.name}:MODEL.")
        if self.key() == "":
            raise InputError(f"{self.name} needs a key, and {self.key_env} is not set. Set it and try again.")
        ref = f"{self.name}:{name}"
        return served_model(Model(ref, ref, "", None, destination=f"{self.name} ({self.url})"), name)


def served_model(asked: Model, name: str) -> Model:
    """The model behind a reply, which need not be the one that was asked for."""
    return replace(
        asked,
        name=f"{asked.ref.partition(':')[0]}:{name}",
        identity=family.identity({}, name),
        family=family.identify({}, name),
    )


def _is_web_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
        return parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0 and not parts.password
    except ValueError:
        return False
