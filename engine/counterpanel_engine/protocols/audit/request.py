"""What a user asks of an audit."""

from collections.abc import Sequence
from typing import Any, ClassVar, Literal, Self

from pydantic import field_validator, model_validator

from counterpanel_engine.domain.request import Request
from counterpanel_engine.equivalence import Shape
from counterpanel_engine.material.given_tests import GivenTest
from counterpanel_models.errors import InputError, Remedy

FEWEST_CHECKS, MOST_CHECKS = 2, 8
Route = Literal["full", "tests", "partial", "measure", "design", "skip"]


class AuditRequest(Request):
    unlisted: ClassVar[tuple[str, ...]] = ("draft", "tests", "messages")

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

    @property
    def naming_the_function(self) -> str:
        """Where to look for the name of the function that is meant."""
        return f"{self.problem}\n{self.script}"

    @property
    def script(self) -> str:
        """The tests that are written in Python."""
        return "\n".join(test.script for test in self.tests if test.script)

    @property
    def subject(self) -> str:
        # Never the draft: the passages would tell a blind seat what it says.
        return self.problem

    def fields_for_rerun(self, facts: Sequence[str]) -> dict[str, Any]:
        return dict(self) | {"constraints": (*self.constraints, *facts)}

    @model_validator(mode="after")
    def _can_be_carried_out(self) -> Self:
        if not FEWEST_CHECKS <= self.checks <= MOST_CHECKS:
            raise InputError(f"An audit takes {FEWEST_CHECKS} to {MOST_CHECKS} checks, not {self.checks}.")
        if self.route in ("tests", "partial") and not self.tests:
            raise InputError(f"The route {self.route} runs your tests, and there are none.", Remedy.GIVE_TESTS)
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
