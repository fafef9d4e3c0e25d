"""Guesses how a reply goes on, from what followed the same tokens before. A wrong guess costs only time."""

from collections.abc import Sequence

_MATCHES = (8, 5, 3, 2, 1)
_MATCH_NEEDED = {1: 1, 2: 5, 3: 8}
"""For a draft of each length. One token that fills a stride is free, but without AVX-512 three pay only if over half
of them are kept."""


class Drafter:
    def __init__(self) -> None:
        self._after: dict[tuple[int, ...], int] = {}
        """Where each run of tokens last ended."""
        self._indexed = _MATCHES[0]

    def draft(self, tokens: Sequence[int], most: int) -> list[int]:
        """`tokens` may only have grown since the last time."""
        for end in range(self._indexed, len(tokens)):
            self._after.update({tuple(tokens[end - length : end]): end for length in _MATCHES})
        self._indexed = max(self._indexed, len(tokens))
        tried = (each for each in _MATCHES if each >= _MATCH_NEEDED.get(most, _MATCHES[0]))
        at = next(filter(None, (self._after.get(tuple(tokens[-length:])) for length in tried)), len(tokens))
        return list(tokens[at : at + most])
