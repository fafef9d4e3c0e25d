"""How each kind of thinking model opens and closes its thought."""

from dataclasses import dataclass

THOUGHT_TOKENS = 400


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
    "[THINK]": ThoughtStyle("[THINK]", "[/THINK]"),
    "</think>": ThoughtStyle("<think>", "</think>", "\n\n"),
}


def thought_style(template: str) -> ThoughtStyle | None:
    return next((style for marker, style in _STYLES.items() if marker in template), None)
