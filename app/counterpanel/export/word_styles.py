"""An empty Word document with the report's page, styles and footer."""

from datetime import UTC, datetime

import docx
from docx.document import Document
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_TAB_ALIGNMENT
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.oxml.xmlchemy import BaseOxmlElement
from docx.shared import Pt, RGBColor

from counterpanel_engine.reports import look
from counterpanel_engine.reports.blocks import BANNERS

# Word's own names where it has them, so that its navigation pane and its lists work.
STYLES = {
    **dict.fromkeys(BANNERS, "Title"),
    "title": "Subtitle",
    "page": "Heading 1",
    "heading": "Heading 2",
    "subheading": "Heading 3",
    "lead": "Lead",
    "text": "Body Text",
    "item": "List Bullet",
    "note": "Note",
    "code": "Code",
}
# Every system that opens a Word file has these, or fonts of the same widths.
_SANS, _MONO = "Arial", "Courier New"


def element(name: str, *children: BaseOxmlElement, **attributes: object) -> BaseOxmlElement:
    made = OxmlElement(f"w:{name}", {qn(f"w:{key}"): str(value) for key, value in attributes.items()})
    made.extend(children)
    return made


def colour(code: str) -> RGBColor:
    return RGBColor.from_string(code.removeprefix("#").upper())


def blank_document(title: str, footer: str) -> Document:
    document = docx.Document()
    about = document.core_properties
    about.title, about.author, about.comments = title, "Counterpanel", ""
    about.created = about.modified = datetime.now(UTC)
    page = document.sections[0]
    page.page_width, page.page_height = Pt(look.PAGE_WIDTH), Pt(look.PAGE_HEIGHT)
    page.left_margin = page.right_margin = Pt(look.SIDE_MARGIN)
    page.top_margin, page.bottom_margin = Pt(look.TOP_MARGIN), Pt(look.BOTTOM_MARGIN)
    page.footer_distance = Pt(28)
    for style, name in STYLES.items():
        _define(document, style, name)
    # A list's own tab stop would sit between a nested bullet and its text.
    for stops in document.part.numbering_part.element.xpath(".//w:tabs"):
        stops.getparent().remove(stops)
    _add_footer(document, footer)
    return document


def _define(document: Document, style: str, name: str) -> None:
    kind, styles = look.TYPES[style], document.styles
    defined = styles[name] if name in styles else styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH)
    # The template's theme fonts, borders and spacing would win over what is set here.
    for inherited in defined.element.xpath("w:rPr | w:pPr/w:pBdr | w:pPr/w:contextualSpacing"):
        inherited.getparent().remove(inherited)
    font, paragraph = defined.font, defined.paragraph_format
    font.name, font.size, font.bold = _MONO if style == "code" else _SANS, Pt(kind.size), kind.bold
    font.color.rgb = colour(look.LIGHT.colour_of(style))
    paragraph.line_spacing, paragraph.space_before, paragraph.space_after = Pt(kind.leading), Pt(kind.above), Pt(0)
    paragraph.keep_with_next, paragraph.widow_control = kind.bold, True
    paragraph.page_break_before = style == "page"


def _add_footer(document: Document, text: str) -> None:
    line = document.sections[0].footer.paragraphs[0]
    line.style = STYLES["note"]
    line.paragraph_format.tab_stops.add_tab_stop(Pt(look.TEXT_WIDTH), WD_TAB_ALIGNMENT.RIGHT)
    for words, field in ((f"{text}\tPage ", "PAGE"), (" of ", "NUMPAGES")):
        line.add_run(words)
        line._p.append(element("fldSimple", line.add_run("1")._r, instr=field))
