"""Steers a small model's prose away from repeats and endless lines, which a grammar cannot express.

Lengths are counted in words, a CJK character being half of one, so that every vocabulary is treated alike.
"""

import re
from collections import defaultdict
from collections.abc import Sequence

from counterpanel_models.local.worker.native import Logits
from counterpanel_models.local.worker.vocabulary import Vocabulary

_ITEM_WORDS = 10
"""An item this long ends with its sentence."""
_RAMBLING_WORDS, _RAMBLING_TOKENS = 34, 100
"""From here a full stop is favoured more with each token."""
_MOST_STOP_BIAS = 7.0
_TERSE_BIAS = 3.0
"""Enough to drop a trailing clause, and too little to end a sentence that is not whole."""
_STOPS = (".", ".\n", ".\n\n", "?", "?\n", "?\n\n")
_FREE_OWN_WORDS, _FREE_OPENING_WORDS, _FREE_PROMPT_WORDS = 3, 2, 5
"""How long a run of words may be copied before the next one is penalised."""
_PENALTY_PER_WORD = 2.0
_LOOKBACK = 40
_LINE_START, _FORCED = -1, -2

_CJK_LEAD = re.compile(rb"[\xe3-\xe9]")
_STARTS_WORD = re.compile(rb" [A-Za-z\xc3-\xef]|[\xe4-\xe9]")
_SENTENCE_END = re.compile(r"([.!?؟।][\"'”’)]?|[。！？][」』）]?)$")
_ABBREVIATION = re.compile(r"(\b[A-Z][a-z]{0,2}|\.\w|\bvs)\.$")


def _words(piece: bytes) -> float:
    return piece.count(b" ") + len(_CJK_LEAD.findall(piece)) / 2


class _Source:
    """Tokens that could be copied, indexed by each pair of neighbours."""

    def __init__(self, tokens: Sequence[int] = ()) -> None:
        self.tokens: list[int] = []
        self.after: defaultdict[tuple[int, ...], list[int]] = defaultdict(list)
        for token in tokens:
            self.add(token)

    def add(self, token: int) -> None:
        self.after[tuple(self.tokens[-2:])].append(len(self.tokens))
        self.tokens.append(token)


class ProseGuide:
    def __init__(self, vocabulary: Vocabulary, prompt: Sequence[int], *, terse: bool = False) -> None:
        self._vocabulary = vocabulary
        self._terse = terse
        self._prompt = _Source(prompt)
        self._own = _Source([_LINE_START])
        self._line = b""
        self._line_tokens = 0
        self._text = b""
        self._stops = [tokens[0] for tokens in map(vocabulary.continuation, _STOPS) if len(tokens) == 1]

    def record(self, token: int, *, sampled: bool) -> None:
        piece = self._vocabulary.piece(token)
        self._text += piece
        if b"\n" in piece:
            self._line, self._line_tokens = b"", 0
            self._own.add(_LINE_START)
        elif sampled:
            self._line += piece
            self._line_tokens += 1
            self._own.add(token)
        elif self._line:
            # Headings and choices recur by design, so nothing forced counts as a repeat.
            self._line, self._line_tokens = b"", 0
            self._own.add(_FORCED)

    def adjust(self, logits: Logits) -> None:
        if self._in_code:
            return
        penalties: dict[int, float] = {}
        for source, free in ((self._own, _FREE_OWN_WORDS), (self._prompt, _FREE_PROMPT_WORDS)):
            for position in source.after.get(tuple(self._own.tokens[-2:]), [])[-64:]:
                token = source.tokens[position]
                # Only the start of a word: a penalty inside a word or a figure would misspell it.
                if token >= 0 and _STARTS_WORD.match(self._vocabulary.piece(token)):
                    excess = self._words_over(source, position, free)
                    penalties[token] = max(penalties.get(token, 0.0), excess * _PENALTY_PER_WORD)
        for token, penalty in penalties.items():
            logits[token] -= penalty
        # After a digit, a stop could cut a figure short.
        if not (self._line.endswith((b".", b"?")) or self._line[-1:].isdigit()):
            is_long_enough = self._terse and _words(self._line) >= _ITEM_WORDS
            logits[self._stops] += max(min(self._overrun / 2, _MOST_STOP_BIAS), _TERSE_BIAS * is_long_enough)

    def should_end_line(self, next_token: int) -> bool:
        """Whether a long enough item has just finished its sentence and is about to start another."""
        line = self._line.decode(errors="replace")
        if self._in_code or not _SENTENCE_END.search(line):
            return False
        following = self._vocabulary.piece(next_token).decode(errors="replace")
        if self._overrun > 0:
            return not following[:1].isdigit()
        if _words(self._line) < _ITEM_WORDS or _ABBREVIATION.search(line):
            return False
        return line[-1] in "。！？」』）" or (following[:1] == " " and not following[1:2].islower())

    @property
    def _in_code(self) -> bool:
        return self._text.count(b"```") % 2 == 1

    @property
    def _overrun(self) -> float:
        return max(_words(self._line) - _RAMBLING_WORDS, self._line_tokens - _RAMBLING_TOKENS)

    def _words_over(self, source: _Source, position: int, free: int) -> float:
        copied = 1.0
        earlier = source.tokens[max(0, position - _LOOKBACK) : position]
        for theirs, ours in zip(reversed(earlier), reversed(self._own.tokens), strict=False):
            if ours == _LINE_START:
                return copied - (_FREE_OPENING_WORDS if theirs == ours else _FREE_OWN_WORDS)
            if theirs != ours or ours < 0:
                break
            copied += _words(self._vocabulary.piece(ours))
        return copied - free
