"""Offers to mend what the check has found, before the long part of a review."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass, field

from counterpanel.cli import dialogue
from counterpanel.cli.progress import ProgressBar
from counterpanel_engine.material.attachments import Attachment, read_attachment
from counterpanel_engine.rounds.events import Found
from counterpanel_engine.text.display import printable
from counterpanel_models.errors import InputError

_CHOICES = "f: add a fact, q: rewrite the question, a: attach a mended file, s: stop."


@dataclass
class Mending:
    bar: ProgressBar
    question: str | None = None
    facts: list[str] = field(default_factory=list)
    files: list[Attachment] = field(default_factory=list)

    @property
    def has_changes(self) -> bool:
        return bool(self.question or self.facts or self.files)

    def goes_on(self, findings: Sequence[Found]) -> bool:
        self.bar.clear()
        print("Before the specialists start, the check has found this:", file=sys.stderr)
        for each in findings:
            print(printable(f"- {each.text}\n  “{each.quote}”"), file=sys.stderr)
        while choice := dialogue.ask(f"{_CHOICES} Enter {'starts again' if self.has_changes else 'goes on'}:").lower():
            if choice == "s":
                self.question, self.facts, self.files = None, [], []
                return False
            if choice == "f":
                self.facts += filter(None, [dialogue.ask("The fact:")])
            elif choice == "q":
                self.question = dialogue.ask("The whole question (Enter keeps it):") or self.question
            elif choice == "a" and (path := dialogue.ask("Its path (it replaces a file of the same name):")):
                self._attach(path.strip("'\""))
        return not self.has_changes

    def _attach(self, path: str) -> None:
        try:
            self.files.append(read_attachment(path))
        except InputError as error:
            print(printable(str(error)), file=sys.stderr)
