"""Rewrites a schema's choices in the way that a strict server takes."""

import re
from typing import Any


def portable(schema: Any, *, text_choices: bool = False) -> Any:
    """OpenAI refuses double quotes and line breaks in a choice, and Gemini a choice of numbers."""
    if not isinstance(schema, dict):
        return schema
    choices = schema.get("enum")
    if not isinstance(choices, list):
        return {key: portable(part, text_choices=text_choices) for key, part in schema.items()}
    if not text_choices and not any(isinstance(choice, str) for choice in choices):
        return schema
    plain = (re.sub(r"[\x00-\x1f]", " ", str(choice).replace('"', "'")) for choice in choices)
    return schema | {"type": "string", "enum": list(dict.fromkeys(plain))}
