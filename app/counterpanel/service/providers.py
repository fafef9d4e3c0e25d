"""Adds, tries and removes providers."""

import os
import re
from dataclasses import dataclass

from counterpanel.service.library import family_name
from counterpanel.userdata.settings import Settings
from counterpanel_models.errors import CounterpanelError, InputError, Remedy
from counterpanel_models.port import MANUAL, Call, Delta, Reply
from counterpanel_models.remote import keys
from counterpanel_models.remote.backend import RemoteBackend, list_models
from counterpanel_models.remote.command import command_line
from counterpanel_models.remote.provider import TIMEOUT_SECONDS, Provider, kind_named

_LONGEST_PLAIN_NAME = 20
_TRIAL = Call(
    system="You answer in JSON.",
    prompt='What is 2 + 3? Reply with one JSON object and nothing else: {"answer": "..."}',
    max_tokens=20,
    schema={
        "type": "object",
        "properties": {"answer": {"type": "string"}},
        "required": ["answer"],
        "additionalProperties": False,
    },
)


@dataclass(frozen=True)
class Trial:
    summary: str
    models: list[str]


def add(
    name: str,
    kind: str,
    *,
    url: str | None = None,
    key_env: str | None = None,
    key: str | None = None,
    command: str | None = None,
    timeout: float | None = None,
    family: str | None = None,
) -> Provider:
    """A `key` goes into the system keyring."""
    settings, traits = Settings.load(), kind_named(kind)
    if name in settings.providers or name == MANUAL:
        raise InputError(f"There is already a provider named {name!r}. Remove it first, or choose another name.")
    is_command = traits.api == "command"
    if (url or key is not None) if is_command else command:
        raise InputError(
            f"A provider of kind {kind} takes {'no URL and no stored key' if is_command else 'no command'}."
        )
    url = (url or traits.url).strip()
    if re.search("[?@]", url):
        raise InputError("A URL is stored with each run, so it may hold no key or query. Give the key separately.")
    if key_env and len(key_env) > _LONGEST_PLAIN_NAME and not key_env.isupper() and key_env not in os.environ:
        raise InputError(remedy=Remedy.NAME_KEY_VARIABLE)
    provider = Provider(
        name,
        kind,
        url,
        key_env=key_env or (traits.key_env if url.rstrip("/") == traits.url and key is None else None),
        in_keyring=key is not None,
        timeout=TIMEOUT_SECONDS if timeout is None else timeout,
        command=command_line(traits, command) if is_command else (),
        family=family_name(family),
    )
    if key is not None:
        keys.keep(provider.account, key)
    settings.providers[name] = provider
    settings.save()
    return provider


def remove(name: str) -> None:
    settings = Settings.load()
    provider = _named(name, settings)
    del settings.providers[name]
    settings.save()
    if provider.in_keyring:
        keys.forget(provider.account)


def try_out(reference: str) -> Trial:
    """Lists a server's models or, for NAME:MODEL and for a command, asks a fixed question."""
    settings, (name, _, model_name) = Settings.load(), reference.partition(":")
    provider = _named(name, settings)
    if settings.offline:
        raise InputError("Counterpanel is set to stay offline. Turn that off to try a provider.")
    if not model_name and not provider.command:
        models = list_models(provider)
        found = f"offers {len(models)} models" if models else f"lists no models; check the URL, or try {name}:MODEL"
        return Trial(f"{name} answers, and {found}.", models)
    updates: list[Delta | Reply] = []
    backend = RemoteBackend(settings.providers)
    try:
        backend.complete(provider.model(model_name), [_TRIAL], lambda _, update: updates.append(update))
    finally:
        backend.close()
    reply = next(each for each in updates if isinstance(each, Reply))
    if reply.error or not reply.text.strip():
        raise CounterpanelError(f"{reply.error or f'{name} sent an empty reply'}.")
    return Trial(f"{reply.answered_by or reference} answered in {reply.seconds:.1f} s. {reply.notice}".strip(), [])


def _named(name: str, settings: Settings) -> Provider:
    if name not in settings.providers:
        raise InputError(f"There is no provider named {name!r}.", Remedy.SEE_PROVIDERS)
    return settings.providers[name]
