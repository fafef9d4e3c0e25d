"""A server or a command that the user has added."""

import ipaddress
import re
import shutil
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any, Literal
from urllib.parse import urlsplit

from counterpanel_models import family
from counterpanel_models.errors import InputError, Remedy
from counterpanel_models.port import MANUAL, Model
from counterpanel_models.remote import keys
from counterpanel_resources import load

TIMEOUT_SECONDS = 600.0
_LONGEST_TIMEOUT = 86_400


@dataclass(frozen=True)
class Kind:
    title: str
    api: Literal["openai", "anthropic", "command"]
    url: str = ""
    key_env: str | None = None
    limit: str = "max_tokens"
    with_schema: dict[str, Any] = field(default_factory=dict)
    cuts_prompts: bool = False
    """It drops the start of a long prompt without saying so."""
    program: str | None = None
    arguments: list[str] = field(default_factory=list)


@cache
def kinds() -> dict[str, Kind]:
    return {name: Kind(**fields) for name, fields in load("providers").items()}


def kind_named(name: str) -> Kind:
    if name not in kinds():
        raise InputError(f"{name!r} is not a kind of provider. Use {', '.join(kinds())}.")
    return kinds()[name]


@dataclass(frozen=True)
class Provider:
    name: str
    kind: str
    url: str
    key_env: str | None = None
    """The name of the variable that holds the key. The key itself is never kept here."""
    in_keyring: bool = False
    timeout: float = TIMEOUT_SECONDS
    command: tuple[str, ...] = ()
    family: str | None = None
    """Of all its models, if the user has named one."""

    def __post_init__(self) -> None:
        # One letter would read as a Windows drive.
        if not re.fullmatch(r"\w[\w.-]+", self.name):
            raise InputError(f"{self.name!r} cannot name a provider. Use two or more letters, digits or dashes.")
        if self.traits.api == "command" and not self.command:
            raise InputError("A command seat needs its command line.", Remedy.GIVE_COMMAND)
        if self.traits.api != "command" and not _is_web_address(self.url):
            raise InputError("A provider needs a URL with no password in it, such as http://HOST:PORT/v1.")
        if self.key_env is not None and not re.fullmatch(r"[A-Za-z_]\w*", self.key_env):
            raise InputError(remedy=Remedy.NAME_KEY_VARIABLE)
        if not 0 < self.timeout <= _LONGEST_TIMEOUT:
            raise InputError(f"A time-out is in seconds, above 0 and up to {_LONGEST_TIMEOUT:,}.")

    @property
    def traits(self) -> Kind:
        return kind_named(self.kind)

    @property
    def address(self) -> str:
        return f"the program {self.command[0]}" if self.command else re.sub(r"(?<=//)[^/]*@|\?.*", "", self.url)

    @property
    def is_loopback(self) -> bool:
        host = urlsplit(self.url).hostname or ""
        try:
            return ipaddress.ip_address(host).is_loopback
        except ValueError:
            return host == "localhost"

    @property
    def account(self) -> str:
        """With the URL in it, a key cannot follow the name to another server."""
        return f"{self.name} {self.url}"

    def key(self) -> str | None:
        if self.in_keyring:
            return keys.from_keyring(self.account, self.name)
        return keys.from_environment(self.key_env, self.name) if self.key_env else None

    def model(self, name: str) -> Model:
        """Checks that it could be called."""
        if not name and not self.command:
            raise InputError(f"No model is named after '{self.name}:'. Write {self.name}:MODEL.")
        if self.command and not shutil.which(self.command[0]):
            raise InputError(f"{self.name} runs {self.command[0]}, which was not found. Install it, or add it again.")
        self.key()
        ref = f"{self.name}:{name}" if name else self.name
        model = Model(ref, ref, ref, None, destination=f"{self.name} ({self.address})", is_loopback=self.is_loopback)
        # What a tool really calls is its own affair, so only the user can name its family.
        return with_family(model if self.command else served_model(model, name), self.family)


def manual_model(name: str) -> Model:
    ref = f"{MANUAL}:{name}" if name else MANUAL
    return Model(ref, ref, ref, family.identify({}, name), destination="whichever chat you paste the prompts into")


def with_family(model: Model, stated: str | None) -> Model:
    return replace(model, family=stated, family_is_stated=True) if stated else model


def served_model(asked: Model, name: str) -> Model:
    """The model behind a reply, which need not be the one that was asked for."""
    identity, known = family.identity({}, name), family.identify({}, name)
    keeps_family = asked.family_is_stated and known in (None, family.identify({}, asked.ref.partition(":")[2]))
    return replace(
        asked,
        name=f"{asked.ref.partition(':')[0]}:{name}",
        identity=identity,
        family=asked.family if keeps_family else known,
    )


def _is_web_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
        return parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0 and not parts.password
    except ValueError:
        return False
