"""Finds the final value in a worked answer, or declines to guess."""

import re

from counterpanel_engine import text
from counterpanel_engine.equivalence.numbers import plain, read_quantity

_LABEL = re.compile(r"(?:answer|result)\s*(?:is:?|[:=])|####", re.IGNORECASE)
_FIRST_DIGIT = re.compile(r"(?<![\w.^/\\{])-?[$€£¥]?-?\.?\d|(?<=[\u3040-\u9fff])-?\d")
_HEDGE = re.compile(
    r"\b(not|no|never|than|least|most|over|under|above|below|up to|minus|negative|half|twice|root|sqrt"
    r"|nicht|pas|не)\b|n't|[<>≤≥≠√±]|- $",
    re.IGNORECASE,
)


def final_value(answer: str) -> str | None:
    """The number that ends an answer, with its unit. None unless exactly one stands there, unhedged."""
    if read_quantity(answer):
        return text.one_line(answer).removesuffix(".")
    *before, labelled = _LABEL.split(plain(answer[-4000:]))
    sentences = text.sentences(labelled)
    if not sentences:
        return None
    clause = re.split(r"(?<![<>!])=", sentences[0] if before else sentences[-1])[-1]
    first = _FIRST_DIGIT.search(clause)
    if not first or _HEDGE.search(clause[: first.start()]) or re.search(r"\d", clause[: first.start()]):
        return None
    value = clause[first.start() :].rstrip(text.SENTENCE_ENDS + " ")
    return value if read_quantity(value) else None
