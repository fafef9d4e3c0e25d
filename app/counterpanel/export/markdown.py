"""A report as CommonMark, in which no text can become markup."""

import re
from collections.abc import Iterable

from counterpanel_engine.reports.blocks import BANNERS, HEADING_LEVELS, Block, linear
from counterpanel_engine.text.display import printable

# With the dollars of maths, the bars of tables and the tildes of strike-through, which many viewers add.
_MARKUP = re.compile(r"[\\`*_\[\]<>&#|~$]")
_BLOCK_START = re.compile(r"^(\d*)([-+=]|(?<=\d)[.)](?!\S))")
_EDGE_SPACE = re.compile(r"^\s+|\s+$")


def markdown(blocks: Iterable[Block]) -> str:
    written = []
    open_lists = 0
    for block in linear(blocks):
        # An indent with no list item above it would make a code block.
        depth = min(block.depth, open_lists)
        indent = "  " * depth
        if block.style == "item":
            gap = "\n" if open_lists else "\n\n"
            written.append(f"{gap}{indent}- " + _paragraph(block).replace("\n", f"\n{indent}  "))
        else:
            written.append(f"\n\n{indent}" + _other(block).replace("\n", f"\n{indent}"))
        open_lists = depth + (block.style == "item")
    return "".join(written).lstrip("\n") + "\n"


def _other(block: Block) -> str:
    content = printable(block.line)
    if block.style == "code":
        fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", content))])
        return f"{fence}\n{content}\n{fence}"
    if block.style in BANNERS:
        return f"# {_escaped(' '.join(printable(block.text).split()))}\n\n{_escaped(block.label)}"
    if level := HEADING_LEVELS.get(block.style):
        rule = "---\n\n" if block.style == "page" else ""
        return f"{rule}{'#' * level} {_escaped(' '.join(content.split()))}"
    return _paragraph(block)


def _paragraph(block: Block) -> str:
    text = "\\\n".join(map(_escaped, printable(block.text).strip("\n").split("\n")))
    label = _escaped(" ".join(printable(block.label).split()))
    return f"**{label}:** {text}" if label else text


def _escaped(line: str) -> str:
    line = _BLOCK_START.sub(r"\1\\\2", _MARKUP.sub(r"\\\g<0>", line))
    return _EDGE_SPACE.sub(lambda space: "".join(f"&#{ord(each)};" for each in space[0]), line)
