"""Builds the files that people attach."""

import io
import random
import zipfile

import docx
import openpyxl
import pptx
import xlwt

REGIONS = ("North", "South", "East", "West")
_TOPICS = ("hiring", "shipping", "support", "marketing", "storage", "training", "travel", "licensing")
_PICTURE = "q 600 0 0 800 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI Q"


def pdf(pages, *, locked=False, annotations=()):
    """Each page is a list of lines, a string of drawing operators, or None for a picture."""
    references = [f"{4 + 2 * len(pages) + n} 0 R" for n in range(len(annotations))]
    fields = " ".join(reference for reference, each in zip(references, annotations, strict=True) if "/Widget" in each)
    objects = [
        f"<< /Type /Catalog /Pages 2 0 R {f'/AcroForm << /Fields [{fields}] >>' if fields else ''} >>",
        f"<< /Type /Pages /Count {len(pages)} /Kids [{' '.join(f'{4 + 2 * n} 0 R' for n in range(len(pages)))}] >>",
        "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding >>",
    ]
    for lines in pages:
        shown = " ".join(f"({line}) '" for line in lines or ())
        drawing = _PICTURE if lines is None else f"BT /F 9 Tf 40 800 Td 14 TL {shown} ET"
        drawing = lines if isinstance(lines, str) else drawing
        objects += [
            f"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 600 820] /Contents {len(objects) + 2} 0 R "
            f"/Resources << /Font << /F 3 0 R >> >> /Annots [{' '.join(references)}] >>",
            f"<< /Length {len(drawing)} >>\nstream\n{drawing}\nendstream",
        ]
    objects += [f"<< /Type /Annot {each} >>" for each in annotations]
    lock = f"/Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O <{'ab' * 32}> /U <{'cd' * 32}> >>" if locked else ""
    parts, offsets, size = ["%PDF-1.4\n"], [], 9
    for number, content in enumerate(objects, 1):
        parts.append(f"{number} 0 obj\n{content}\nendobj\n")
        offsets.append(size)
        size += len(parts[-1])
    parts.append(f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n")
    parts += [f"{offset:010} 00000 n \n" for offset in offsets]
    parts.append(f"trailer\n<< /Size {len(objects) + 1} /Root 1 0 R {lock} >>\nstartxref\n{size}\n%%EOF\n")
    return "".join(parts).encode("cp1252")


def word(body, footer=None, change=lambda document: None):
    """`body` is WordprocessingML."""
    document = docx.Document()
    for element in list(docx.oxml.parse_xml(f"<w:body {docx.oxml.ns.nsdecls('w')}>{body}</w:body>")):
        document.element.body.sectPr.addprevious(element)
    if footer:
        document.sections[0].footer.paragraphs[0].text = footer
    change(document)
    return saved(document)


def open_document(kind, body, styles=""):
    """`kind` is text or spreadsheet."""
    names = {name: name for name in ("office", "text", "style", "table", "form")} | {"draw": "drawing"}
    spaces = " ".join(f'xmlns:{key}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"' for key, name in names.items())
    content = (
        f"<office:document-content {spaces}><office:automatic-styles>{styles}</office:automatic-styles>"
        f"<office:body><office:{kind}>{body}</office:{kind}></office:body></office:document-content>"
    )
    return archive({"mimetype": f"application/vnd.oasis.opendocument.{kind}", "content.xml": content})


def open_spreadsheet(rows):
    """Each row is a list of values, or of cells that are already XML."""

    def cell(value):
        if isinstance(value, str) and value.startswith("<"):
            return value
        kind = "'string'" if isinstance(value, str) else f"'float' office:value='{value}'"
        return f"<table:table-cell office:value-type={kind}><text:p>{value}</text:p></table:table-cell>"

    lines = (
        row if isinstance(row, str) else f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in rows
    )
    return open_document("spreadsheet", f"<table:table table:name='Costs'>{''.join(lines)}</table:table>")


def old_workbook(rows, change=lambda sheet: None):
    book = xlwt.Workbook()
    sheet = book.add_sheet("Costs")
    for number, row in enumerate(rows):
        for column, value in enumerate(row):
            sheet.write(number, column, value)
    change(sheet)
    return saved(book)


def slides(pages):
    """Each is a list of lines, of which the first is the title."""
    deck = pptx.Presentation()
    for title, *lines in pages:
        slide = deck.slides.add_slide(deck.slide_layouts[1])
        slide.shapes.title.text, slide.placeholders[1].text = title, "\n".join(lines)
    return deck


def workbook(sheets, change=lambda book: None):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    change(book)
    return saved(book)


def amended(data, change):
    """An office file whose parts `change` has edited."""
    with zipfile.ZipFile(io.BytesIO(data)) as packed:
        parts = {name: packed.read(name) for name in packed.namelist()}
    change(parts)
    return archive(parts)


def archive(members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as packed:
        for name, content in members.items():
            packed.writestr(name, content)
    return buffer.getvalue()


def orders(count):
    """A header and rows."""
    chance = random.Random(0)
    yield ["order", "date", "region", "customer", "product", "units", "price", "revenue"]
    for number in range(1, count + 1):
        units, cents = chance.randint(1, 60), chance.randint(100, 99_999)
        date = f"2024-{chance.randint(1, 12):02}-{chance.randint(1, 28):02}"
        names = chance.choice(REGIONS), f"Customer {chance.randint(1, 9000)}", chance.choice(_TOPICS)
        yield [number, date, *names, units, cents / 100, units * cents / 100]


def as_csv(rows):
    return "".join(",".join(map(str, row)) + "\n" for row in rows)


def report(page_count, lines_a_page=50):
    """Pages that are thick with figures."""
    chance = random.Random(0)
    return [
        [
            f"The {chance.choice(_TOPICS)} team logged {chance.randint(2, 999)} tickets and used "
            f"${chance.randint(2, 9999):,} in the {chance.choice(REGIONS)}, which was {chance.randint(1, 99)}% of plan."
            for _ in range(lines_a_page)
        ]
        for _ in range(page_count)
    ]


def saved(document):
    buffer = io.BytesIO()
    document.save(buffer)
    return buffer.getvalue()
