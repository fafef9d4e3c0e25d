"""Every seat that is no local file: time-outs, rate limits, and servers that refuse part of a request."""

import os
import re
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from importlib import import_module

from counterpanel_models.errors import CounterpanelError, InputError
from counterpanel_models.port import Call, Delta, Emit, Model, Reply
from counterpanel_models.remote import anthropic_messages, command, openai_compatible
from counterpanel_models.remote.exchange import Exchange, Failed
from counterpanel_models.remote.keys import scrubbed
from counterpanel_models.remote.manual import ManualBackend
from counterpanel_models.remote.provider import Provider

_BUSY = (429, 502, 503, 529)
_PAUSES = (1, 4, 15)
_LONGEST_PAUSE = 90
_REFUSALS = {
    "usage": r"stream_options|include_usage",
    "limit": r"max_(completion_)?tokens|maximum context length",
    "schema": r"response_format|schema|output_config|structured|grammar|requested parameters",
    "stream": r"\bstream(ing)?\b",
}
_ADVICE = {401: "check the key", 402: "check the account's credit", 403: "check the key", 429: "it is rate-limited"}
_WIRE_FORMATS = {"openai": openai_compatible, "anthropic": anthropic_messages}
"""Each module has `ask` and `list_models`, and its key names the SDK that it uses."""


class RemoteBackend:
    def __init__(self, providers: Mapping[str, Provider], manual: ManualBackend | None = None) -> None:
        self._providers, self._manual = providers, manual or ManualBackend()
        self._refused: dict[str, frozenset[str]] = {}
        self._open: dict[int, Exchange] = {}
        self._closed = threading.Event()

    def is_loaded(self, model: Model) -> bool:
        return True

    def close(self) -> None:
        self._closed.set()
        self._manual.close()
        for exchange in list(self._open.values()):
            exchange.stop()

    def complete(self, model: Model, calls: Sequence[Call], emit: Emit) -> None:
        if model.is_manual:
            self._manual.complete(model, calls, emit)
            return
        for index, call in enumerate(calls):
            emit(index, self._reply(model, call, partial(emit, index)))

    def _reply(self, model: Model, call: Call, on_delta: Callable[[Delta], None]) -> Reply:
        provider_name, _, name = model.ref.partition(":")
        provider, started = self._providers[provider_name], time.monotonic()
        try:
            key = provider.key()
        except InputError as error:
            return Reply("", "error", str(error).rstrip("."))
        clean = partial(scrubbed, secrets=[key, *map(os.environ.get, self._key_variables())])

        def show(delta: Delta) -> None:
            on_delta(Delta(clean(delta.text), delta.thinking))

        without, pauses = self._refused.get(model.ref, frozenset()), iter(_PAUSES)
        while True:
            exchange = Exchange(provider, key, name, call, show, without)
            try:
                self._send(exchange)
                break
            except Failed as failure:
                if part := _refused_part(failure, without):
                    without |= {part}
                elif (pause := _pause(failure, next(pauses, None))) is None or self._closed.wait(pause):
                    return Reply(clean(exchange.text), "error", _explain(provider, failure, clean))
        self._refused[model.ref] = without
        return Reply(
            text=clean(exchange.text),
            finish=exchange.finish,
            thought=clean(exchange.thought),
            answered_by=clean(exchange.answered_by),
            notice=f"{model.name} takes no schema, so it was only asked for JSON." if "schema" in without else "",
            prompt_tokens=exchange.prompt_tokens,
            reply_tokens=exchange.reply_tokens,
            seconds=time.monotonic() - started,
            read_seconds=exchange.writing_began_at - exchange.sent_at,
            write_seconds=time.monotonic() - exchange.writing_began_at,
        )

    def _send(self, exchange: Exchange) -> None:
        provider = exchange.provider
        self._open[id(exchange)] = exchange
        # An SDK's time-out is for silence only, and a server may trickle for ever.
        deadline = threading.Timer(provider.timeout, exchange.stop)
        deadline.daemon = True
        try:
            if self._closed.is_set():
                raise Failed("the run was stopped")
            if provider.traits.api != "command":
                # Loading an SDK takes seconds on a slow machine, which are not the server's.
                import_module(provider.traits.api)
            deadline.start()
            exchange.sent_at = time.monotonic()
            if provider.traits.api == "command":
                command.ask(exchange, self._key_variables() - {provider.key_env})
            else:
                _WIRE_FORMATS[provider.traits.api].ask(exchange)
        except (Failed, TimeoutError) as error:
            if isinstance(error, TimeoutError) or (exchange.stopped.is_set() and not self._closed.is_set()):
                raise Failed(f"it timed out after {provider.timeout:g} s") from None
            raise
        finally:
            deadline.cancel()
            del self._open[id(exchange)]

    def _key_variables(self) -> set[str]:
        return {provider.key_env for provider in self._providers.values() if provider.key_env}


def list_models(provider: Provider) -> list[str]:
    """Sends nothing but the key. Empty for a server that keeps no list."""
    try:
        names = _WIRE_FORMATS[provider.traits.api].list_models(provider)
    except (Failed, TimeoutError) as error:
        failure = error if isinstance(error, Failed) else Failed("it timed out")
        if failure.status in (404, 405, 501):
            return []
        raise CounterpanelError(
            _explain(provider, failure, partial(scrubbed, secrets=[provider.key()])) + "."
        ) from None
    return sorted(scrubbed(name, [provider.key()]) for name in names)


def _refused_part(failure: Failed, without: frozenset[str]) -> str | None:
    if failure.status not in (400, 404, 422, 500, 501):
        return None
    named = [part for part, words in _REFUSALS.items() if re.search(words, str(failure), re.IGNORECASE)]
    # A server that does not say what it dislikes most often dislikes the schema, which the prompt also holds.
    return next((part for part in named or ["schema"] * (failure.status in (400, 422)) if part not in without), None)


def _pause(failure: Failed, usual: float | None) -> float | None:
    """How long to wait before asking again, if that is worth it."""
    if failure.status not in _BUSY or usual is None:
        return None
    seconds = re.fullmatch(r"\d+(\.\d+)?", failure.retry_after or "")
    asked = float(seconds[0]) if seconds else usual
    return asked if asked <= _LONGEST_PAUSE else None


def _explain(provider: Provider, failure: Failed, clean: Callable[[str], str]) -> str:
    status = f" with {failure.status}" if failure.status else ""
    advice = f"; {_ADVICE[failure.status]}" if failure.status in _ADVICE else ""
    cause = " ".join(clean(str(failure)).split())[:300].rstrip(".")
    return f"{provider.name} ({provider.address}) failed{status}: {cause}{advice}"
