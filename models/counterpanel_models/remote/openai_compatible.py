"""Seats on any server that speaks OpenAI's chat completions."""

import os
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

from counterpanel_models.port import Call, Delta, Emit, Finish, Model, Reply
from counterpanel_models.remote.provider import Provider

if TYPE_CHECKING:
    from openai import APIResponse, OpenAI

_TIMEOUT_SECONDS = 600
# A server counts a reasoning model's thought against the limit, and large models write more.
_REPLY_HEADROOM = 4096


class RemoteBackend:
    def __init__(self, providers: Mapping[str, Provider]) -> None:
        self._providers = providers
        self._clients: list[OpenAI] = []
        self._closed = False

    def is_loaded(self, model: Model) -> bool:
        return True

    def close(self) -> None:
        self._closed = True
        # Otherwise the SDK could retry, and send a prompt after the user has cancelled.
        for client in self._clients:
            client.close()

    def complete(self, model: Model, calls: Sequence[Call], emit: Emit) -> None:
        import httpx2
        import openai

        provider_name, _, name = model.ref.partition(":")
        provider = self._providers[provider_name]
        for index, call in enumerate(calls):
            try:
                with _connect(provider) as client:
                    self._clients.append(client)
                    if self._closed:
                        return
                    reply = self._ask(client, name, call, partial(emit, index))
            except (openai.OpenAIError, httpx2.HTTPError, ValueError) as error:
                reply = Reply("", "error", _explain(provider, error))
            except (AttributeError, TypeError):
                reply = Reply("", "error", _explain(provider, ValueError("its reply was no chat completion")))
            emit(index, reply)

    def _ask(self, client: "OpenAI", name: str, call: Call, on_delta: Callable[[Delta], None]) -> Reply:
        started = time.monotonic()
        text, thought, answered_by = "", "", ""
        reason, usage = None, None
        with client.chat.completions.with_streaming_response.create(
            model=name,
            messages=[{"role": "system", "content": call.system}, {"role": "user", "content": call.prompt}],
            response_format={
                "type": "json_schema",
                "json_schema": {"name": "reply", "strict": True, "schema": call.schema},
            },
            max_tokens=call.max_tokens + _REPLY_HEADROOM,
            stream=True,
            stream_options={"include_usage": True},
        ) as response:
            for chunk in _chunks(response):
                if self._closed:
                    break
                answered_by = _storable(chunk.get("model")) or answered_by
                usage = chunk.get("usage") or usage
                for choice in chunk.get("choices") or []:
                    reason = choice.get("finish_reason") or reason
                    part = choice.get("delta") or choice.get("message") or {}
                    if piece := _storable(part.get("reasoning_content")):
                        thought += piece
                        on_delta(Delta(piece, thinking=True))
                    if piece := _storable(part.get("content")):
                        text += piece
                        on_delta(Delta(piece))
        finish: Finish = "length" if reason == "length" else "stop"
        return Reply(
            # Some servers put the whole answer where the thought belongs.
            text=text or thought,
            finish=finish,
            thought=thought if text else "",
            answered_by=answered_by,
            prompt_tokens=int((usage or {}).get("prompt_tokens") or 0),
            reply_tokens=int((usage or {}).get("completion_tokens") or 0),
            seconds=time.monotonic() - started,
        )


def _connect(provider: Provider) -> "OpenAI":
    import openai

    # Left alone, the SDK sends the environment's OpenAI credentials to whichever server it talks to.
    ambient = [line.partition(":")[0].strip() for line in os.environ.get("OPENAI_CUSTOM_HEADERS", "").split("\n")]
    withheld: dict[str, Any] = dict.fromkeys(
        [
            "OpenAI-Organization",
            "OpenAI-Project",
            *(n for n in ambient if n and n.lower() != "authorization"),
        ],
        openai.omit,
    )
    key = provider.key() or "none"
    return openai.OpenAI(
        base_url=provider.url,
        api_key=key,
        admin_api_key="",
        default_headers={**withheld, "Authorization": f"Bearer {key}"},
        timeout=_TIMEOUT_SECONDS,
        # A redirect would send the prompt somewhere that the plan did not show.
        http_client=openai.DefaultHttpxClient(follow_redirects=False),
    )


def _chunks(response: "APIResponse[Any]") -> Iterator[dict[str, Any]]:
    if "event-stream" in response.headers.get("content-type", ""):
        yield from (chunk.to_dict(warnings=False) for chunk in response.parse())
        return
    whole = response.json()
    if not isinstance(whole, dict) or not whole.get("choices"):
        raise ValueError(f"it sent no reply, only {whole}")
    yield whole


def _storable(text: str | None) -> str:
    """JSON can spell half a surrogate pair, which no store takes."""
    return (text or "").encode(errors="replace").decode()


def _explain(provider: Provider, error: Exception) -> str:
    cause = str(error) or type(error).__name__
    if key := provider.key():
        cause = cause.replace(key, "[key]")
    return f"{provider.name} at {provider.url} failed: {_storable(' '.join(cause.split()))[:300].rstrip('.')}"
