"""Ollama cuts a prompt that is too long, and drops its start when a reply fills the context. It tells of neither."""

import re

from counterpanel_models.remote import listing
from counterpanel_models.remote.exchange import Exchange
from counterpanel_models.remote.failures import Failed

_MOST_BYTES_A_TOKEN = 6
_SHORTEST_CUT = 1000
"""No server's context is shorter."""
_TEMPLATE_TOKENS = 8
# No vocabulary joins two of these: a word, up to three digits, or the marks after a digit.
_AT_LEAST_A_TOKEN = re.compile(r"[^\W\d_]+|\d{1,3}|(?<=\d)[^\w\s]+")
_SAFE_SHARE = 0.9


def check(exchange: Exchange) -> None:
    """Raises Failed, if the reply was written without the whole prompt in view."""
    read, sent = exchange.prompt_tokens, exchange.call.system + exchange.call.prompt
    if read + exchange.reply_tokens < _SHORTEST_CUT:
        return
    size, pieces = len(sent.encode()), len(_AT_LEAST_A_TOKEN.findall(sent))
    was_cut = _SHORTEST_CUT <= read < max(size / _MOST_BYTES_A_TOKEN, pieces * _SAFE_SHARE)
    if not was_cut and (context := _context(exchange)):
        # It keeps all that the context holds, or half of that.
        is_at_a_cut = min(abs(read - context), abs(read - context // 2)) <= _TEMPLATE_TOKENS
        was_cut = is_at_a_cut and size // 4 + sum(map(str.isdigit, sent)) > context
        if not was_cut and read <= context < read + exchange.reply_tokens:
            raise Failed(f"its context of {context:,} tokens filled up during the reply; raise its context length")
    if was_cut:
        raise Failed(f"it read only {read:,} tokens of the prompt; raise its context length")


def _context(exchange: Exchange) -> int | None:
    """The model is loaded now, so the server can say what it really gave it."""
    provider = exchange.provider
    listed = listing.about(exchange.model, listing.list_if_at_hand(provider), provider)
    return listed.context or exchange.context
