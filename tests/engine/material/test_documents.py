from email.message import EmailMessage

import pytest
from docx.enum.style import WD_STYLE_TYPE

from counterpanel_engine.material.excerpts import reduced
from support.sample_files import amended, open_document, saved, slides, word

RAISED = "<w:vertAlign w:val='superscript'/>"
MAIN = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
RELATED = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"


def run(words, style=""):
    return f"<w:r><w:rPr>{style}</w:rPr><w:t xml:space='preserve'>{words}</w:t></w:r>"


def paragraph(*runs, style=""):
    return f"<w:p><w:pPr>{style}</w:pPr>{''.join(runs)}</w:p>"


def cell(words, style=""):
    return f"<w:tc><w:tcPr>{style}</w:tcPr>{paragraph(run(words))}</w:tc>"


def table_row(*cells, style=""):
    return f"<w:tr>{style}{''.join(each if each.startswith('<') else cell(each) for each in cells)}</w:tr>"


def equation(*parts):
    space = "http://schemas.openxmlformats.org/officeDocument/2006/math"
    return f"<m:oMath xmlns:m='{space}'>{''.join(parts)}</m:oMath>"


def term(words, tag=None):
    written = f"<m:r><m:t>{words}</m:t></m:r>"
    return f"<m:{tag}>{written}</m:{tag}>" if tag else written


def field(state, name):
    return (
        f"<w:r><w:fldChar w:fldCharType='begin'><w:ffData>{state}</w:ffData></w:fldChar></w:r>"
        f"<w:r><w:instrText>{name}</w:instrText></w:r><w:r><w:fldChar w:fldCharType='end'/></w:r>"
    )


def test_a_word_file_is_read_with_its_tables_and_its_changes_accepted(read, where):
    changed = f"<w:del><w:r><w:delText>900</w:delText></w:r></w:del><w:ins>{run('1,200')}</w:ins>"
    gone = table_row("Gone", "9", style="<w:trPr><w:del/></w:trPr>")
    body = (
        f"<w:p>{run('Rent is ')}{changed}<w:moveFrom>{run('moved')}</w:moveFrom></w:p><w:p/>"
        f"<w:tbl>{table_row('item', 'cost')}{table_row('a | b', '120')}{gone}{table_row('Ink', '340')}</w:tbl>"
        f"<w:sdt><w:sdtContent><w:p><w:hyperlink>{run('Up to 10')}</w:hyperlink>{run('6', RAISED)}</w:p>"
        "</w:sdtContent></w:sdt>"
    )
    file = read("memo.docx", word(body, footer="Draft only"))
    assert (
        file.text == "Rent is 1,200\n[table 1]\nitem | cost\na \\| b | 120\nInk | 340\nUp to 10^6\n[footer]\nDraft only"
    )
    assert file.contents.tables[0].rows() == [{"item": "a | b", "cost": 120}, {"item": "Ink", "cost": 340}]
    places = [where(file, quote) for quote in ("Ink | 340", "Up to", "Draft only")]
    assert places == ["memo.docx, table 1, row 3", "memo.docx, paragraph 2", "memo.docx, footer"]
    assert file.note == "Its tracked changes were read as if accepted."


def test_word_text_comes_out_as_a_reader_takes_it(read):
    half = f"<m:f>{term(1, 'num')}{term(2, 'den')}</m:f>"
    lines = {
        "Pay 2 1/2 days": run("Pay ") + equation(term(2), half) + run(" days"),
        "(a+b)/12": equation(f"<m:f>{term('a+b', 'num')}{term(12, 'den')}</m:f>"),
        "1.05^(n+1)": equation(f"<m:sSup>{term(1.05, 'e')}{term('n+1', 'sup')}</m:sSup>"),
        "√(16)": equation(f"<m:rad><m:deg/>{term(16, 'e')}</m:rad>"),
        "40 m^2 by the 3rd": run("40 m") + run(2, RAISED) + run(" by the 3") + run("rd", RAISED),
        "$25[^2] or 10^-3": run("$25") + run(2, RAISED) + run(" or 10") + run("−", RAISED) + run(3, RAISED),
        "$4,500[^1]": run("$4,500") + run(1, "<w:position w:val='8'/><w:vertAlign w:val='baseline'/>"),
        "250": run(25) + run(0, "<w:position w:val='1'/>"),
        "Now $70": run("Now $") + run(90, "<w:dstrike/>") + run(70),
        "5 bold 6 italic": run(5) + run(" bold 6", "<w:b/>") + run(" italic", "<w:i/>"),
        "Seen": run("Seen") + run("ZEBRA", "<w:vanish/>") + run("ZEBRA", "<w:rStyle w:val='Aside'/>"),
        "≥5 μg": "<w:r><w:sym w:font='Symbol' w:char='F0B3'/></w:r>"
        + run("5 ")
        + run("m", "<w:rFonts w:ascii='Symbol'/>")
        + run("g"),
        "-5": f"<w:r><w:noBreakHyphen/></w:r>{run(5)}",
        "☑ Paid": f"<w:r><w:sym w:font='Wingdings' w:char='F0FE'/></w:r>{run(' Paid')}",
        "☒ Fire": field("<w:checkBox><w:default w:val='0'/><w:checked/></w:checkBox>", "FORMCHECKBOX") + run("Fire"),
        "☐ Flood": field("<w:checkBox><w:default w:val='0'/></w:checkBox>", "FORMCHECKBOX") + run("Flood"),
        "Yearly": field(
            "<w:ddList><w:result w:val='1'/><w:listEntry w:val='Never'/><w:listEntry w:val='Yearly'/></w:ddList>",
            "FORMDROPDOWN",
        ),
    }

    def add_style(document):
        document.styles.add_style("Aside", WD_STYLE_TYPE.CHARACTER).font.hidden = True
        document.add_heading("Year 2", 1)
        document.add_paragraph("Quoted", "Quote")

    file = read("a.docx", word("".join(map(paragraph, lines.values())), change=add_style))
    assert file.text.split("\n") == [*lines, "Year 2", "Quoted"]
    assert file.note == "Struck-out text was left out: “90”. Its hidden text was left out."


def test_clauses_keep_their_numbers_and_footnotes_their_marks(read, where):
    def level(at, kind, label):
        return (
            f"<w:lvl w:ilvl='{at}'><w:start w:val='1'/><w:numFmt w:val='{kind}'/><w:lvlText w:val='{label}'/></w:lvl>"
        )

    def clause(at, content, mark=""):
        return paragraph(content, style=f"<w:numPr><w:ilvl w:val='{at}'/><w:numId w:val='1'/></w:numPr>{mark}")

    def add_parts(parts):
        levels = level(0, "decimal", "%1.") + level(1, "decimal", "%1.%2") + level(2, "lowerRoman", "%3.")
        parts["word/numbering.xml"] = (
            f"<w:numbering xmlns:w='{MAIN}'><w:abstractNum w:abstractNumId='0'>{levels}</w:abstractNum>"
            "<w:num w:numId='1'><w:abstractNumId w:val='0'/></w:num></w:numbering>"
        )
        note = f"<w:footnote w:id='7'>{paragraph(run('Before tax.'))}</w:footnote>"
        parts["word/footnotes.xml"] = f"<w:footnotes xmlns:w='{MAIN}'>{note}</w:footnotes>"
        link = f"<Relationship Id='n' Type='{RELATED}/footnotes' Target='footnotes.xml'/></Relationships>"
        links = "word/_rels/document.xml.rels"
        parts[links] = parts[links].replace(b"</Relationships>", link.encode())

    body = [
        clause(0, run("Rent", "<w:strike/>")),
        clause(0, run("ZEBRA", "<w:vanish/>"), "<w:rPr><w:vanish/></w:rPr>"),
        clause(0, run("Fees")),
        clause(1, run("Pay $250") + "<w:r><w:footnoteReference w:id='7'/></w:r>"),
        paragraph(run("And also:")),
        clause(1, run("Keys")),
        clause(2, run("Front")),
    ]
    file = read("a.docx", amended(word("".join(body)), add_parts))
    assert file.text == "2. Fees\n2.1 Pay $250[^1]\nAnd also:\n2.2 Keys\ni. Front\n[footnote 1]\nBefore tax."
    assert where(file, "Before tax") == "a.docx, footnote 1"


def test_a_merged_label_fills_down_but_a_merged_amount_counts_once(read):
    first, more = "<w:vMerge w:val='restart'/>", "<w:vMerge/>"
    rows = [
        table_row("site", "item", "cost"),
        table_row(cell("North", first), "Pens", cell("70", first)),
        table_row(cell("", more), "Ink", cell("", more)),
        table_row(cell("Other", "<w:gridSpan w:val='2'/>"), "5"),
    ]
    (table,) = read("a.docx", word(f"<w:tbl>{''.join(rows)}</w:tbl>")).contents.tables
    assert (table.columns["site"], table.columns["cost"]) == (["North", "North", "Other"], [70, "", 5])


def test_a_strict_word_file_reads_like_any_other(read):
    def make_strict(parts):
        for name, part in parts.items():
            part = part.replace(MAIN.encode(), b"http://purl.oclc.org/ooxml/wordprocessingml/main")
            parts[name] = part.replace(RELATED.encode(), b"http://purl.oclc.org/ooxml/officeDocument/relationships")

    body = paragraph(run(10), run(6, RAISED), run("ZEBRA", "<w:vanish/>"))
    assert read("a.docx", amended(word(body), make_strict)).text == "10^6"


def test_a_small_table_stays_whole_in_a_long_document(read):
    rows = "".join(table_row(f"Van {number}", f"{number}01 a month, with insurance") for number in range(18))
    filler = paragraph(run("The meeting went on, and nothing was settled. " * 5)) * 40
    file = read("a.docx", word(f"{filler}<w:tbl>{rows}</w:tbl>{filler}"))
    assert file.text.partition("[table 1]\n")[2].partition("\nThe meeting")[0] in reduced(file, "Well?", 2000).shown


def test_slides_are_cited_by_number(read, where):
    deck = slides([["Plan 2", "Grow"], ["ZEBRA"], ["Costs", "Tank of 10"]])
    _, hidden, last = deck.slides
    hidden.element.set("show", "0")
    for words, name, value in (("6", "baseline", "30000"), (" old", "strike", "sngStrike"), (" litres", "i", "1")):
        added = last.placeholders[1].text_frame.paragraphs[0].add_run()
        added.text = words
        added.font._element.set(name, value)
    grid = last.shapes.add_table(2, 2, 0, 0, 9, 9).table
    for at, words in enumerate(["item", "Q1", "Van", "900"]):
        grid.cell(*divmod(at, 2)).text = words
    last.notes_slide.notes_text_frame.text = "Ask Ann"
    file = read("a.pptx", saved(deck))
    assert file.text.startswith("[slide 1]\nPlan 2\n- Grow\n[slide 3]\nCosts\n- Tank of 10^6 litres\n")
    assert [where(file, quote) for quote in ("Van | 900", "Speaker's note: Ask Ann", "ZEBRA")] == [
        "a.pptx, slide 3, table 1, row 2",
        "a.pptx, slide 3",
        None,
    ]
    assert file.note == "Struck-out text was left out: “old”. Hidden slides were not read: 2."


def open_text():
    looks = {
        "up": "style:text-position='super 58%'",
        "unseen": "text:display='none'",
        "struck": "style:text-line-through-style='solid'",
    }
    styles = "".join(
        f"<style:style style:name='{name}' style:family='text'><style:text-properties {look}/></style:style>"
        for name, look in looks.items()
    )
    return open_document(
        "text",
        "<office:forms><form:form><form:checkbox form:id='c' form:current-state='checked'/></form:form></office:forms>"
        "<text:p>10<text:span text:style-name='up'>6</text:span> litres<text:span text:style-name='unseen'>ZEBRA"
        "</text:span><office:annotation><text:p>ZEBRA</text:p></office:annotation> for €<text:span "
        "text:style-name='struck'>90</text:span>70</text:p><text:p><draw:control draw:control='c'/>Paid</text:p>",
        styles,
    )


PAGE = (
    "<!DOCTYPE html><html><head><meta charset='iso-8859-1'><style>.x{font-weight:bold}</style><script>ZEBRA</script>"
    "</head><body><div @click='a'>10<sup>6</sup> <i>litres</i><span hidden>ZEBRA</span> for €<s>90</s><b>7</b>"
    "<span class=x>0</span><o:p></o:p></div><div><input type=checkbox checked>Paid</div><!-- ZEBRA -->"
)
RICH_TEXT = (
    rb"{\rtf1\ansi 10\super 6\nosupersub  {\i litres}{\v ZEBRA} for \'80{\strike 90}{\b 7}\b0 0\par\u9746? Paid\par}"
)


@pytest.mark.parametrize("suffix", ["odt", "rtf", "html"])
def test_each_format_reads_as_word_does(read, where, suffix):
    file = read(f"a.{suffix}", {"odt": open_text(), "rtf": RICH_TEXT, "html": PAGE.encode("cp1252")}[suffix])
    assert file.text == "10^6 litres for €70\n☒ Paid"
    assert where(file, "Paid") == f"a.{suffix}, paragraph 2"
    assert "Struck-out text was left out: “90”" in file.note
    assert "hidden text was left out" in file.note


@pytest.mark.parametrize("name", ["a.html", "export.xls"])
def test_a_web_page_gives_its_tables(read, name):
    inner = "<table><tr><th>site<th>Q1<tr><td rowspan=2>North<td>1,200<sup>1</sup><tr><td>300</table>"
    file = read(name, f"<html><table><tr><td>Menu<td>{inner}</table><dl><dt>1<dd>2</dl><img src=a.png>")
    assert file.contents.tables[0].rows() == [{"site": "North", "Q1": 1200}, {"site": "North", "Q1": 300}]
    assert file.text.endswith("\n1\n2")
    assert "pictures" in file.note


@pytest.mark.parametrize(("charset", "transfer"), [("utf-8", "base64"), ("iso-8859-15", "quoted-printable")])
def test_an_email_is_decoded_and_names_its_attachments(read, where, charset, transfer):
    message = EmailMessage()
    message["From"], message["Subject"] = "Zoë <z@example.org>", "Offer: €70"
    message.set_content("Hello.\nIt comes to €70.", charset=charset, cte=transfer)
    assert where(read("a.eml", bytes(message)), "comes to €70") == "a.eml, line 2"
    message.add_alternative("<p>It comes to €<s>90</s>70.</p>", subtype="html", charset=charset, cte=transfer)
    message.add_attachment(b"%PDF-", "application", "pdf", filename="terms.pdf")
    file = read("a.eml", bytes(message))
    assert file.text == "[header]\nFrom: Zoë <z@example.org>\nSubject: Offer: €70\nIt comes to €70."
    assert file.note.endswith("has to be attached by itself: terms.pdf.")


def test_a_space_after_a_header_changes_nothing(read):
    file = read("a.eml", "Subject: Rent\nContent-Transfer-Encoding: base64 \n\nSXQgaXMgNS4=\n")
    assert file.text.endswith("It is 5.")
