"""Marks one answer as a teacher would, who has the question at hand. The equivalence code decides."""

import re

from counterpanel_engine import text
from counterpanel_engine.equivalence import Equivalence, Shape, compare, final_statement, final_value
from counterpanel_engine.equivalence.problems import content_of
from counterpanel_engine.equivalence.quantities import read_quantity
from counterpanel_engine.protocols.audit.drafts import stance_of
from counterpanel_engine.protocols.compare.choices import letter_of, options_in
from counterpanel_engine.protocols.compare.result import Mark

_MARKS: dict[Equivalence, Mark] = {
    Equivalence.SAME: "right",
    Equivalence.DIFFERENT: "wrong",
    Equivalence.UNSURE: "unsure",
}
_ASKS_FOR_PERCENT = re.compile(r"\b(?:what|in|as an?) (?:is the )?(?:per ?cent|%)|percentage|\(%\)", re.IGNORECASE)


def key_of(expected: str) -> str:
    """A worked answer may end in its value, after ####."""
    return (final_value(expected) if re.search(r"(?m)^####", expected) else None) or expected


def is_a_choice(question: str, expected: str) -> bool:
    return bool((options := options_in(question)) and letter_of(expected, options))


def mark_of(answer: str | None, expected: str | None, shape: Shape | None = None, question: str = "") -> Mark:
    if answer is None:
        return "unusable"
    if expected is None:
        return "unmarked"
    expected, options = key_of(expected), options_in(question)
    if options and (right := letter_of(expected, options)):
        picked = letter_of(answer, options)
        return "unsure" if picked is None else "right" if picked == right else "wrong"
    # A spreadsheet turns a column of yes and no into TRUE and FALSE.
    if expected.strip(" .").lower() in ("yes", "no", "true", "false") and (stance := stance_of(answer)):
        return "right" if stance == stance_of(expected) else "wrong"
    verdict = compare(answer, expected, shape, question)
    if verdict is not Equivalence.SAME and _says_it_in_other_words(answer, expected, question):
        return "right"
    return _MARKS[verdict]


def _says_it_in_other_words(answer: str, expected: str, question: str) -> bool:
    stated, key = final_statement(answer, question), read_quantity(expected)
    if not key:
        # "The capital of Peru is Lima" adds nothing to the question but its answer.
        added = [word for word in content_of(answer) if word not in content_of(question)]
        is_in_words = not re.search(r"[^\w\s.,'-]|\d", answer + expected)
        return is_in_words and added == content_of(expected) != [] and text.contains(answer, expected) and " " in answer
    if not stated or stated.is_pointed or not (given := read_quantity(stated.value)):
        return False
    if _ASKS_FOR_PERCENT.search(question):
        figures = [re.sub(r" ?(?:%|per ?cent)$", "", each) for each in (stated.value, expected)]
        if compare(figures[0], figures[1], "number") is Equivalence.SAME:
            return True
    # Words after the right number cost no mark, unless they are known to change it.
    return bool(given.unit) and not key.unit and not key.currency and given.number.matches(key.number)
