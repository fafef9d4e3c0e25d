"""How each kind of thinking model opens and closes its thought."""

import re
from dataclasses import dataclass

THOUGHT_TOKENS = 400
_FIRST_TAG = re.compile(r"\s*(<[^<>]+>|\[[^\[\]]+\])(.*)", re.DOTALL)
_OPEN_THOUGHT = re.compile(r"<([^<>/]*think[^<>]*)>\s*$")
_TAIL_CHARS = 24


@dataclass(frozen=True)
class ThoughtStyle:
    opener: str
    closer: str
    then: str = ""
    """What stands between the closer and the answer."""
    always: bool = False
    """The format has no answer without a thought."""

    def is_open(self, prompt: str) -> bool:
        return prompt.rstrip().endswith(self.opener.rstrip())

    def is_closed(self, prompt: str) -> bool:
        return prompt.rstrip().endswith(self.closer)


_STYLES = {
    "<|channel|>analysis": ThoughtStyle(
        "<|channel|>analysis<|message|>",
        "<|end|>",
        "<|start|>assistant<|channel|>final<|message|>",
        always=True,
    ),
    "<|channel>thought": ThoughtStyle("<|channel>thought\n", "<channel|>"),
    "[BEGIN FINAL RESPONSE]": ThoughtStyle(
        "Here are my reasoning steps:\n", "[BEGIN FINAL RESPONSE]", "\n", always=True
    ),
    "[THINK]": ThoughtStyle("[THINK]", "[/THINK]"),
    "</think>": ThoughtStyle("<think>", "</think>", "\n\n"),
}


def thought_style(template: str) -> ThoughtStyle | None:
    return next((style for marker, style in _STYLES.items() if marker in template), None)


def shown_style(prompt: str, before: str, after: str) -> ThoughtStyle | None:
    """From what a template writes between a prompt and an earlier thought, and between that and the answer."""
    closing = _FIRST_TAG.fullmatch(after)
    return ThoughtStyle(before.strip() or prompt[-_TAIL_CHARS:], closing[1], closing[2]) if closing else None


def opened_style(prompt: str) -> ThoughtStyle | None:
    """From a tag that the prompt leaves open."""
    tag = _OPEN_THOUGHT.search(prompt)
    return ThoughtStyle(f"<{tag[1]}>", f"</{tag[1]}>", "\n") if tag else None
