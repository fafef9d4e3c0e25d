"""Anthropic's Messages API."""

from typing import TYPE_CHECKING, Any

from counterpanel_models.remote import sdks
from counterpanel_models.remote.exchange import Exchange
from counterpanel_models.remote.failures import Failed
from counterpanel_models.remote.provider import Provider

if TYPE_CHECKING:
    from anthropic import Anthropic

# The field is required, so a model that refuses the usual limit gets one that all of them take.
_SAFE_LIMIT = 4096


def ask(exchange: Exchange) -> None:
    import anthropic

    call = exchange.call
    request: dict[str, Any] = {
        "model": exchange.model,
        "system": call.system,
        "messages": [{"role": "user", "content": call.prompt}],
        "max_tokens": min(exchange.limit, _SAFE_LIMIT) if "limit" in exchange.without else exchange.limit,
    }
    if "schema" not in exchange.without:
        request["output_config"] = {"format": {"type": "json_schema", "schema": exchange.schema}}
    with sdks.explained(anthropic), _connect(exchange.provider, exchange.key) as client:
        exchange.when_stopped(client.close)
        with client.messages.with_streaming_response.create(stream=True, **request) as response:
            if "event-stream" not in response.headers.get("content-type", ""):
                _take({"message": sdks.whole_body(response)}, exchange)
                return
            for event in response.parse():
                _take(event.to_dict(warnings=False), exchange)


def get(provider: Provider, url: str | None) -> Any:
    """Without a URL, the list of models."""
    import anthropic
    import httpx2

    with sdks.explained(anthropic), _connect(provider, provider.key()) as client:
        return sdks.whole_body(client.get(url or "/v1/models?limit=100", cast_to=httpx2.Response))


def _take(event: dict[str, Any], exchange: Exchange) -> None:
    message, delta = event.get("message") or {}, event.get("delta") or {}
    exchange.answered_by = str(message.get("model") or exchange.answered_by)
    usage = message.get("usage") or event.get("usage") or {}
    exchange.prompt_tokens = int(usage.get("input_tokens") or exchange.prompt_tokens)
    exchange.reply_tokens = int(usage.get("output_tokens") or exchange.reply_tokens)
    for part in [*(message.get("content") or []), event.get("content_block") or {}, delta]:
        exchange.add(part.get("thinking"), thinking=True)
        exchange.add(part.get("text"))
    reason = delta.get("stop_reason") or message.get("stop_reason")
    if reason in ("refusal", "schema_enforcement_failed"):
        raise Failed(f"it broke off its reply ({reason})")
    if reason:
        exchange.finish = "length" if reason in ("max_tokens", "model_context_window_exceeded") else "stop"


def _connect(provider: Provider, key: str | None) -> "Anthropic":
    import anthropic

    options = sdks.client_options(anthropic, provider, key, {"X-Api-Key": key or "none"}, "Authorization")
    # The SDK adds /v1 itself.
    options["base_url"] = provider.base_url.removesuffix("/v1")
    return anthropic.Anthropic(open_telemetry=False, **options)
