"""Keys live in the system keyring or the environment, and are read when they are needed."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress

from counterpanel_models.errors import InputError

_SERVICE = "counterpanel"
# A stand-in such as "none" would be cut out of ordinary words.
_SHORTEST_SECRET = 5


def from_environment(variable: str, provider: str) -> str:
    if not (key := os.environ.get(variable, "").strip()):
        raise InputError(f"{provider} needs a key, and {variable} is not set. Set it, or keep the key in the keyring.")
    return _sendable(key)


def from_keyring(account: str, provider: str) -> str:
    with _keyring_errors():
        import keyring

        key = keyring.get_password(_SERVICE, account)
    if not key:
        raise InputError(f"The keyring has no key for {provider}. Remove the provider and add it again.")
    return key


def keep(account: str, key: str) -> None:
    key = _sendable(key.strip())
    with _keyring_errors():
        import keyring

        keyring.set_password(_SERVICE, account, key)


def forget(account: str) -> None:
    with suppress(InputError), _keyring_errors():
        import keyring

        keyring.delete_password(_SERVICE, account)


def scrubbed(text: str, secrets: Iterable[str | None]) -> str:
    """Without keys, and without the half surrogate pairs that JSON can spell and no store takes."""
    for secret in secrets:
        if secret and len(secret) >= _SHORTEST_SECRET:
            text = text.replace(secret, "[key]")
    return text.encode(errors="replace").decode()


class Scrubber:
    """For text that comes in pieces. It holds back an end that may be the start of a key."""

    def __init__(self, secrets: Iterable[str | None]) -> None:
        self._secrets = [secret for secret in secrets if secret and len(secret) >= _SHORTEST_SECRET]
        self.held = ""

    def add(self, piece: str) -> str:
        text = scrubbed(self.held + piece, self._secrets)
        starts = range(max(len(text) - max(map(len, self._secrets), default=0), 0), len(text))
        cut = next((at for at in starts if any(secret.startswith(text[at:]) for secret in self._secrets)), len(text))
        self.held = text[cut:]
        return text[:cut]


def _sendable(key: str) -> str:
    # An HTTP library would quote the whole key in its complaint.
    if not key or not key.isascii() or not key.isprintable():
        raise InputError("The key is empty or has characters that no key has. Copy it again.")
    return key


@contextmanager
def _keyring_errors() -> Iterator[None]:
    from keyring.errors import KeyringError

    try:
        yield
    except KeyringError:
        raise InputError(
            "The system keyring is locked or missing. Unlock it, or keep the key in an environment variable."
        ) from None
