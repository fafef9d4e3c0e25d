"""A report as one HTML file that needs nothing else, and may load nothing."""

from collections.abc import Iterable
from dataclasses import replace
from html import escape
from importlib.resources import files

from jinja2 import Environment, StrictUndefined

from counterpanel.export.signs import SIGNED
from counterpanel_engine.reports import look
from counterpanel_engine.reports.blocks import BANNERS, Block, Mark, Table
from counterpanel_engine.reports.figure_marks import pieces
from counterpanel_engine.reports.pictures import painted
from counterpanel_engine.text.display import printable

_TAGS = {"title": "h1", "page": "h1", "heading": "h2", "subheading": "h3", "code": "pre"}


def web_page(blocks: Iterable[Block], title: str, footer: str) -> str:
    source = files("counterpanel_resources").joinpath("reports", "page.html.jinja").read_text(encoding="utf-8")
    template = Environment(autoescape=True, undefined=StrictUndefined).from_string(source)
    return template.render(look=look, theme=look.LIGHT, title=title, footer=footer, body=_markup(blocks)) + "\n"


def _markup(blocks: Iterable[Block]) -> str:
    written = []
    open_lists = 0
    for block in blocks:
        is_item = block.style == "item"
        depth = min(block.depth, open_lists) + is_item
        written.append("</li></ul>" * (open_lists - depth))
        if is_item:
            written.append('\n<ul><li class="item">' if depth > open_lists else '</li>\n<li class="item">')
            written.append(f'<p dir="auto">{_words(block)}</p>')
        else:
            written.append(f"\n{_element(block)}")
        open_lists = depth
    return "".join(written) + "</li></ul>" * open_lists


def _element(block: Block) -> str:
    if block.picture:
        return f'<figure role="img" aria-label="{_escaped(block.text)}">{painted(block.picture).svg()}</figure>'
    if block.table:
        return _table(block.table)
    if block.style in BANNERS:
        size = "" if look.type_of(block.style, block.text) is look.TYPES[block.style] else ' class="long"'
        answer = f'<h1{size} dir="auto">{_words(replace(block, label=""))}</h1>'
        return f'<header class="{block.style}"><p class="note">{_escaped(block.label)}</p>\n{answer}</header>'
    tag = _TAGS.get(block.style, "p")
    return f'<{tag} class="{block.style}" dir="auto">{_words(block)}</{tag}>'


def _table(table: Table) -> str:
    header = "".join(
        f'<th style="width: {share:.1%}">{_escaped(title)}</th>'
        for title, share in zip(table.header, table.shares, strict=True)
    )
    rows = "".join("<tr>" + "".join(f"<td>{_markup(cell)}</td>" for cell in row) + "</tr>" for row in table.rows)
    return f"<table><thead><tr>{header}</tr></thead><tbody>{rows}</tbody></table>"


def _words(block: Block) -> str:
    label = f"<b>{_escaped(block.label)}:</b> " if block.label else ""
    return label + "".join(_piece(words, mark) for words, mark in pieces(block))


def _piece(words: str, mark: Mark | None) -> str:
    shown = SIGNED.sub(r'<span class="signed">\g<0></span>', _escaped(words))
    return f'<span class="{mark.doubt or "known"}" title="{_escaped(mark.note)}">{shown}</span>' if mark else shown


def _escaped(text: str) -> str:
    return escape(printable(text))
