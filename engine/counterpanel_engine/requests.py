"""What a user asks for, checked and frozen."""

import secrets
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator, model_validator

from counterpanel_engine import text
from counterpanel_engine.equivalence import Shape
from counterpanel_engine.material.attachments import Attachment
from counterpanel_engine.material.given_tests import GivenTest
from counterpanel_engine.material.question_sets import Question
from counterpanel_models.errors import InputError

PRESETS = {"simple": 4, "complex": 6}
_MOST_OPTIONS = 12
FEWEST_SPECIALISTS, MOST_SPECIALISTS = 2, 8
FEWEST_PANELISTS, MOST_PANELISTS = 2, 4
FEWEST_CHECKS, MOST_CHECKS = 2, 8
Route = Literal["full", "tests", "partial", "measure", "design", "skip"]
Mode = Literal["question", "scorecard", "gate"]
GATE_SPECIALISTS = 3
"""The fewest that are challenged, since a trial of the gate is many reviews."""


def specialist_count(preset: str, specialists: int | None) -> int:
    if preset not in PRESETS:
        raise InputError(f"There is no preset {preset!r}. Use {' or '.join(PRESETS)}.")
    return PRESETS[preset] if specialists is None else specialists


class BaseRequest(BaseModel):
    model_config = ConfigDict(frozen=True)

    question: str
    attachments: tuple[Attachment, ...] = ()
    language: str | None = None
    seed: int = Field(default_factory=lambda: secrets.randbelow(10**6))

    @property
    def comparing(self) -> Mode | None:
        return None

    @property
    def is_blind(self) -> bool:
        return False

    @classmethod
    def build(cls, **fields: Any) -> Self:
        """Fields that are None take their defaults."""
        try:
            return cls(**{key: value for key, value in fields.items() if value is not None})
        except ValidationError as error:
            first = error.errors()[0]
            raise InputError(f"The {first['loc'][0]} cannot be used: {first['msg'].lower()}.") from None

    @field_validator("*", mode="before")
    @classmethod
    def _is_text(cls, value: object) -> object:
        for each in value if isinstance(value, list | tuple) else [value]:
            if isinstance(each, str) and any(char == "\0" or "\ud800" <= char <= "\udfff" for char in each):
                raise InputError("The input holds bytes that are not text. Give it as UTF-8.")
        return value

    @field_validator("question")
    @classmethod
    def _says_something(cls, question: str) -> str:
        if not text.words(question):
            raise InputError("The question is empty. Write what you want examined.")
        return question.strip()

    @field_validator("attachments")
    @classmethod
    def _can_be_cited(cls, attachments: tuple[Attachment, ...]) -> tuple[Attachment, ...]:
        attachments = tuple(dict.fromkeys(attachments))
        if len({each.name for each in attachments}) < len(attachments):
            raise InputError("Two attached files have the same name, so a report could not cite them. Rename one.")
        return attachments

    @field_validator("language")
    @classmethod
    def _names_a_language(cls, language: str | None) -> str | None:
        if language and len(language) > 40:
            raise InputError("The language is too long. Give its name, such as French.")
        return text.one_line(language or "") or None


class _WithOptions(BaseRequest):
    options: tuple[str, ...] = ()

    @field_validator("options")
    @classmethod
    def _are_a_choice(cls, options: tuple[str, ...]) -> tuple[str, ...]:
        options = tuple(map(text.one_line, options))
        if not all(options):
            raise InputError("An option is empty. Write it out or remove it.")
        if len(set(map(text.wording, options))) < len(options):
            raise InputError("Two options are the same. Remove one.")
        if len(options) == 1 or len(options) > _MOST_OPTIONS:
            raise InputError(f"A choice needs 2 to {_MOST_OPTIONS} options, not {len(options)}. Or give none.")
        return options


class ReviewRequest(_WithOptions):
    kind: Literal["review"] = "review"
    specialists: int = PRESETS["simple"]

    @model_validator(mode="after")
    def _has_a_bench(self) -> Self:
        if not FEWEST_SPECIALISTS <= self.specialists <= MOST_SPECIALISTS:
            raise InputError(
                f"A review takes {FEWEST_SPECIALISTS} to {MOST_SPECIALISTS} specialists, not {self.specialists}."
            )
        return self


class PanelRequest(_WithOptions):
    kind: Literal["panel"] = "panel"
    panelists: int = FEWEST_PANELISTS
    quick: bool = False

    @model_validator(mode="after")
    def _has_a_bench(self) -> Self:
        if not FEWEST_PANELISTS <= self.panelists <= MOST_PANELISTS:
            raise InputError(f"A panel takes {FEWEST_PANELISTS} to {MOST_PANELISTS} panelists, not {self.panelists}.")
        return self


class AuditRequest(BaseRequest):
    kind: Literal["audit"] = "audit"
    draft: str | None = None
    draft_from: str | None = None
    """The model or family that wrote the user's draft."""
    route: Route | None = None
    shape: Shape | None = None
    """Triage chooses whichever of these two is None."""
    tests: tuple[GivenTest, ...] = ()
    messages: tuple[str, ...] = ()
    """The user's side of a conversation. The assistant's is not kept."""
    constraints: tuple[str, ...] = ()
    checks: int = FEWEST_CHECKS

    @property
    def problem(self) -> str:
        return "\n\n".join([*(self.messages or [self.question]), *self.constraints])

    @model_validator(mode="after")
    def _can_be_carried_out(self) -> Self:
        if not FEWEST_CHECKS <= self.checks <= MOST_CHECKS:
            raise InputError(f"An audit takes {FEWEST_CHECKS} to {MOST_CHECKS} checks, not {self.checks}.")
        if self.route in ("tests", "partial") and not self.tests:
            raise InputError(f"The route {self.route} runs your tests, and there are none. Give them with --tests.")
        if self.tests and self.shape not in (None, "code"):
            raise InputError(f"Tests are run on code, not on a {self.shape}. Leave out the tests or the shape.")
        if not all(map(str.strip, self.constraints)):
            raise InputError("A constraint is empty. Write it out or remove it.")
        return self

    @field_validator("draft")
    @classmethod
    def _is_an_answer(cls, draft: str | None) -> str | None:
        if draft is not None and not draft.strip():
            raise InputError("The draft is empty. Write the answer to check, or leave it out to have one written.")
        return draft and draft.strip()


class AnswerRequest(BaseRequest):
    kind: Literal["answer"] = "answer"


class CompareRequest(BaseRequest):
    """Over a set, `question` is only a title."""

    kind: Literal["compare"] = "compare"
    mode: Mode = "question"
    questions: tuple[Question, ...] = ()
    remarks: tuple[str, ...] = ()
    blind: bool = False
    deal: int = Field(default_factory=lambda: secrets.randbelow(10**6))
    """Shuffles a blind comparison. Unlike the seed, it is never shown or chosen."""
    specialists: int | None = None
    """In each review of a trial of the gate."""
    memory_bytes: int | None = None
    """What a recommended panel may use."""

    @property
    def comparing(self) -> Mode:
        return self.mode

    @property
    def is_blind(self) -> bool:
        return self.blind

    @model_validator(mode="after")
    def _can_be_carried_out(self) -> Self:
        if self.blind and self.mode != "question":
            raise InputError("Only a single question can be compared blind: code marks a set. Leave out --blind.")
        if self.specialists is not None and self.mode != "gate":
            raise InputError("Only the gate sets seat specialists. Leave out --specialists.")
        if self.attachments and self.mode == "gate":
            raise InputError("The gate's briefs stand alone. Leave out the attached files.")
        return self


Request = Annotated[
    ReviewRequest | PanelRequest | AuditRequest | AnswerRequest | CompareRequest, Field(discriminator="kind")
]
