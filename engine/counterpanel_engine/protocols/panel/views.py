"""Has a model say whether two answers are one view in other words, where code cannot tell."""

from collections.abc import Sequence
from itertools import combinations
from typing import Annotated, Literal

from pydantic import Field

from counterpanel_engine import text
from counterpanel_engine.domain.protocol import Round
from counterpanel_engine.forms.contract import Contract, Form
from counterpanel_engine.forms.leaves import Line
from counterpanel_engine.rounds import prompts
from counterpanel_engine.rounds.positions import Positions, are_opposed
from counterpanel_engine.rounds.seating import Seat, by_ability
from counterpanel_engine.rounds.session import Ask, Session
from counterpanel_models.port import Model

MATCHING, REWORDINGS = "Matching views", "Matching new wordings"
_MOST_QUESTION_CHARS = 400
_PROMPT_TOKENS, _REPLY_TOKENS = 600, 40


class Compared(Contract):
    comparison: Annotated[str, Line("ANSWER", tokens=_REPLY_TOKENS, checked=False)] = Field(title="Comparison")
    views: Literal["disagree", "agree"] = Field(title="They")


_FORM = Form(Compared, Form.of(Compared).group, exact=True, translates=True)


def opening() -> str:
    """What its prompts start with, in place of the run's brief."""
    return prompts.render("panel/views_examples")


def planned(answers: int, models: Sequence[Model]) -> Round:
    seats = [_seat(number, models) for number, _ in enumerate(combinations(range(answers), 2), 1)]
    return Round(MATCHING, seats, _PROMPT_TOKENS // len(seats), _REPLY_TOKENS, reads_brief=False, thinks=False)


class Matcher:
    """Joins positions. A view takes in a wording only if it matches every wording that the view has."""

    def __init__(self, question: str, positions: Positions, session: Session, models: Sequence[Model]) -> None:
        self._question, self._positions, self._models = _what_is_asked(question), positions, models
        self._session = session.primed_with(opening())
        self._is_same: dict[frozenset[str], bool] = {}
        self._asked = 0

    def place(self, answer: str, held: str | None = None) -> str:
        """For an answer that comes after the blind ones. If it fits the view that its author `held`, it is that."""
        placed = self._positions.place(answer)
        self._join(list(self._positions), REWORDINGS, held)
        return self._positions.place(placed)

    def join_blind_answers(self) -> None:
        # A view takes its shortest wording, which has the fewest conditions that its other holders never made.
        self._join(sorted(self._positions, key=len), MATCHING)

    def _join(self, wordings: Sequence[str], round_name: str, preferred: str | None = None) -> None:
        """Compares the positions that are new since the last time. Those told apart before stay apart."""
        positions = self._positions
        if positions.are_options:
            return
        pairs = [pair for pair in combinations(wordings, 2) if frozenset(pair) not in self._is_same]
        self._is_same |= dict.fromkeys(map(frozenset, pairs), False)
        pairs = [pair for pair in pairs if not are_opposed(*pair)]
        for pair, said in zip(pairs, self._session.ask_many(round_name, list(map(self._ask, pairs))), strict=True):
            self._is_same[frozenset(pair)] = bool(said.value and said.value.views == "agree")
        for first, second in sorted(pairs, key=lambda pair: preferred not in pair):
            kept = positions.place(first)
            if all(self._is_same.get(frozenset((each, second)), True) for each in positions.wordings_of(kept)):
                positions.join(kept, second)

    def _ask(self, pair: tuple[str, str]) -> Ask[Compared]:
        self._asked += 1
        task = prompts.render("panel/views", question=self._question, first=pair[0], second=pair[1])
        return Ask(_seat(self._asked, self._models), task, _FORM, follow_up=True)


def _seat(number: int, models: Sequence[Model]) -> Seat:
    return Seat("checker", f"Matcher {number}", by_ability(models)[0])


def _what_is_asked(question: str) -> str:
    """The background to a question does not bear on whether two answers to it agree."""
    sentences = text.sentences(question)
    asked = [each for each in sentences if each.endswith(("?", "？"))] or sentences
    return " ".join(asked)[-_MOST_QUESTION_CHARS:]
