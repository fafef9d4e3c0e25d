"""What every part of a form can do."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Protocol

Schema = dict[str, Any]


class Rejected(Exception):
    """A reply is not a contribution. The text is shown to its writer, so it says what was wrong."""


@dataclass(frozen=True)
class Item:
    """A piece of prose for the check for empty replies."""

    where: str
    text: str
    is_sentence: bool
    may_restate: bool
    among: str = ""
    """The list that it stands in, where nothing may be said twice."""


class Cursor:
    def __init__(self, text: str) -> None:
        self.rest = text

    def take(self, literal: str) -> bool:
        found = self.rest.startswith(literal)
        if found:
            self.rest = self.rest[len(literal) :]
        return found

    def expect(self, literal: str) -> None:
        if not self.take(literal):
            raise Rejected(f"it lacked the part {literal.strip()!r}" if literal.strip() else "it had extra text")

    def until(self, end: str) -> str:
        text, found, self.rest = self.rest.partition(end)
        if not found:
            raise Rejected("it stopped in the middle")
        return text


class Part(Protocol):
    @property
    def tokens(self) -> int:
        """Tokens that it takes when filled to its largest counts with items of usual length."""

    def grammar(self) -> str:
        """A Lark terminal expression for the text after its label."""

    def read(self, cursor: Cursor) -> Any:
        """Its value, from text written under the grammar."""

    def schema(self) -> Schema:
        """No bounds, every field required, no extra properties: what all strict servers take."""

    def accept(self, value: object, where: str) -> Any:
        """Its value, from JSON."""

    def items(self, value: Any, where: str) -> Iterator[Item]: ...


def literal(text: str) -> str:
    return json.dumps(text, ensure_ascii=False).replace("\x7f", "\\u007f")


def either(*alternatives: str) -> str:
    return f"({' | '.join(alternatives)})"


def literal_tokens(text: str) -> int:
    return len(text.encode()) // 4 + 1


def object_schema(properties: dict[str, Schema]) -> Schema:
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }
