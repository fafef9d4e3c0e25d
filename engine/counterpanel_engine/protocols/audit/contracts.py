"""What each seat of an audit must write. No word here may hint that an answer already exists."""

from typing import Annotated

from pydantic import Field

from counterpanel_engine.forms.contract import Contract, Form, Program, layout
from counterpanel_engine.forms.leaves import Block, Line


class Worked(Contract):
    working: Annotated[str, Block("WORKING", "\n", "\n", tokens=300, before="Answer:")] = Field(title="Working")
    answer: Annotated[str, Line("VALUE", tokens=10, may_restate=True)] = Field(title="Answer")


class Computed(Contract):
    program: Program = Field(title="Program")


def solution_form() -> Form[Worked]:
    return Form(Worked, layout(Worked), exact=True, cues=("\nAnswer:", "\n"))


def program_form() -> Form[Computed]:
    return Form(Computed, layout(Computed), exact=True, cues=("```\n", "\n```\n", "\nprint("))
