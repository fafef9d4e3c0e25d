"""A report as plain text, for a terminal or the clipboard."""

import textwrap
from collections.abc import Iterable

from counterpanel_engine.reports.blocks import Block, linear
from counterpanel_engine.text.display import printable

WIDEST = 110


def plain_text(blocks: Iterable[Block], width: int | None = None) -> str:
    return "\n".join(_draw(block, width) for block in linear(blocks)).strip("\n")


def _draw(block: Block, width: int | None) -> str:
    content = printable(block.line)
    indent = "  " * block.depth
    match block.style:
        case "passed" | "held" | "neutral":
            lines = _wrapped(content, width, "", "")
            return f"{lines}\n{'=' * min(max(map(len, lines.splitlines())), WIDEST)}"
        case "page":
            return f"\n\n{content}\n{'=' * len(content)}"
        case "lead":
            return "\n" + _wrapped(content, width, indent, indent)
        case "heading":
            return f"\n{content}\n{'-' * len(content)}"
        case "subheading":
            return f"\n{content}"
        case "code":
            return textwrap.indent(content, indent * 3)
    first, rest = (f"{indent}- ", f"{indent}  ") if block.style == "item" else (indent, indent)
    return _wrapped(content, width, first, rest)


def _wrapped(content: str, width: int | None, first: str, rest: str) -> str:
    if width is None:
        return first + content
    return "\n".join(
        textwrap.fill(
            line, width, initial_indent=rest if number else first, subsequent_indent=rest, break_on_hyphens=False
        )
        for number, line in enumerate(content.split("\n"))
    )
