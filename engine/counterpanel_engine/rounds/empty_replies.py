"""Is a reply that fits its contract also a real contribution?"""

import re
from collections.abc import Sequence

from counterpanel_engine import text
from counterpanel_engine.forms.base import Item, Rejected

_SHORTEST_SENTENCE = 3
_SHORTEST_ECHO = 6
_SLOT = re.compile(r"<[^<>]*>\.?|\[[^\[\]]*\]\.?|\{\{.*\}\}\.?")
_BROKEN_OFF = re.compile(r"([,;:(\[，、；：（—–-]|\.\.\.|…|\b(the|an?|of|and|or|but|because|which))$")
_ERROR_DUMP = re.compile(r'Traceback \(most recent|File "[^"]+", line \d+|^\w*(Error|Exception)\b[^.]{0,20}:|^\{\s*"')
# Only a supplement: the checks on structure carry the other languages.
_PHRASES = {
    "a placeholder": r"(n/?a|none|todo|tbd|placeholder|string|lorem ipsum.*|not applicable|same as above)\W*$",
    "a refusal": r"(i'm |i am )?(sorry\b|as an ai\b|i (cannot|can't|am unable to|won't) (help|assist|comply|answer))",
    "a status line": r"((the )?(task|analysis|review|report) (is |has been )?(complete|completed|done)"
    r"|(i am |i'm )?working on it|please wait)\W*$",
}


def check(items: Sequence[Item], prompt: str) -> None:
    """Raises Rejected for the first item that is no contribution."""
    sentences = [item for item in items if item.is_sentence]
    punctuated = sum(text.ends_sentence(item.text) for item in sentences) * 2 >= len(sentences)
    for index, item in enumerate(items):
        if flaw := _flaw(item, punctuated):
            raise Rejected(f"{item.where} was {flaw}")
        could_echo = not item.may_restate and text.length_in_words(item.text) >= _SHORTEST_ECHO
        if could_echo and text.contains(prompt, item.text):
            raise Rejected(f"{item.where} was copied from the text above")
        for other in items[:index]:
            must_differ = not (item.may_restate or other.may_restate) or (item.among and item.among == other.among)
            if must_differ and text.says_the_same(item.text, other.text):
                raise Rejected(f"{item.where} repeated {other.where}")


def _flaw(item: Item, punctuated: bool) -> str | None:
    if not text.words(item.text):
        return "empty"
    if _SLOT.fullmatch(item.text):
        return "a placeholder"
    if _ERROR_DUMP.search(item.text):
        return "an error message"
    for flaw, pattern in _PHRASES.items():
        if re.match(pattern, item.text.replace("’", "'"), re.IGNORECASE):
            return flaw
    if not item.is_sentence:
        return None
    found = text.words(item.text)
    if text.length_in_words(item.text) < _SHORTEST_SENTENCE:
        return "too short to say anything"
    if len(set(found)) * 3 < min(len(found), 60):
        return "the same words over and over"
    # Some writers leave out every full stop; one item that lacks it among others that have it broke off.
    if _BROKEN_OFF.search(item.text) or (punctuated and not text.ends_sentence(item.text)):
        return "cut off in mid-sentence"
    return None
