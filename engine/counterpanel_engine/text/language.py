"""Names the language of a question. Told only to match it, a small model follows the prompts into English."""

from functools import cache, lru_cache
from typing import Any

from counterpanel_engine import text
from counterpanel_resources import load

_SURE_ENOUGH = 0.8
_SAMPLE_CHARS = 2000
_ENGLISH = frozenset({"the", "and", "what", "should", "how", "which", "with", "that", "does", "would", "many"})


@lru_cache(maxsize=8)
def language_of(question: str) -> str | None:
    """None for English, and whenever it is unclear."""
    sample = question[:_SAMPLE_CHARS]
    words = text.words(sample)
    # The detector takes most of a second to load, which plain English need not wait for.
    if all(map(str.isascii, words)) and _ENGLISH.intersection(words):
        return None
    code, probability = _detector().classify(sample)
    return load("languages").get(code) if probability >= _SURE_ENOUGH else None


@cache
def _detector() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
