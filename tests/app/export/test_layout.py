"""What page one and the record say, and where each statement leads."""

import json
from xml.etree import ElementTree

import pytest

from counterpanel_engine.documents.documents import run_document
from counterpanel_engine.documents.sources import anchor_of, reply_of, source_of
from counterpanel_engine.protocols.review.request import ReviewRequest
from counterpanel_engine.reports import look, metrics
from counterpanel_engine.reports.blocks import linear
from counterpanel_engine.reports.page_one import MARK, height_of, shorten
from counterpanel_engine.reports.pictures import painted
from support.scripted import run_scripted

FILLERS = {"japanese": "市場は不確実です。" * 20, "lines": "\nand so on" * 40}


def halves(run):
    blocks = list(run_document(run))
    cut = [block.style for block in blocks].index("page")
    return blocks[:cut], blocks[cut:]


def everything(blocks):
    for block in blocks:
        yield block
        yield from everything(block.fallback)
        for row in block.table.rows if block.table else ():
            yield from everything(each for cell in row for each in cell)


def text_of(blocks):
    return "\n".join(block.line for block in linear(blocks))


def test_a_reviews_page_one_stands_alone(made):
    run = made("review")
    page, judgment = text_of(halves(run)[0]), run.result.judgment
    needed = [run.question, run.result.gate.reason, judgment.recommendation, judgment.hard_stop, *run.limits]
    needed += [*judgment.questions, *(step.exit for step in judgment.plan), "different families", "gemma"]
    assert [each for each in needed if each not in page] == []
    survived, fell = page.split("What survived")[1].split("What fell")
    assert "Retained: Take road one" in survived
    assert "Overturned: Take road two" in fell


@pytest.mark.parametrize("filler", FILLERS)
def test_page_one_fits_and_nothing_that_it_shortens_is_lost(made, kind, filler):
    run = made(kind, lambda text: text + FILLERS[filler] * 2)
    page, record = halves(run)
    assert height_of(page) <= look.TEXT_HEIGHT
    whole = " ".join(text_of(record).split())
    for block in everything(page):
        if block.text.endswith(f"\u00a0{MARK}") and not block.fallback and block.style != "note":
            assert " ".join(block.text.removesuffix(MARK).lstrip("“").split(" — ")[0].split()) in whole
    assert run.question in text_of(page + record)


def test_a_short_report_is_not_shortened_or_said_twice(made):
    run = made("answer")
    report = text_of(run_document(run))
    assert (MARK in report, report.count(run.question)) == (False, 1)


@pytest.mark.parametrize(
    ("text", "kept"),
    [("It costs only 15,000 a month or so", "It costs only"), ("毎月の費用は15,000円ほどになります", "毎月の費用は")],
)
def test_shortening_never_cuts_a_number(text, kept):
    assert shorten(text, 16) == f"{kept}\u00a0{MARK}"


def test_the_record_is_enough_to_repeat_the_run(made):
    record = text_of(halves(made("crowded"))[1])
    for each in ("5e" * 32, "qwen-q4.gguf", "seed 7", "Specialists: 6", "file-8.csv: 80% was left out."):
        assert each in record
    assert "/home/ann" not in record


def test_figure_marks_do_not_break_up_an_expression_or_a_link():
    advice = "Charge $49 for 2*3*4 seats, as in ![chart](charts/77/a.png) here."
    run, _ = run_scripted(ReviewRequest(question="What now?"), lambda asked: asked.reply.update(recommendation=advice))
    assert advice.replace("$49", "$49 [assumed]") + " [2, 3, 4" in text_of(run_document(run))


def test_follow_through_is_reported(made):
    report = text_of(run_document(made("crowded")))
    assert all(each in report for each in ("New fact: The bridge is shut.", "The advice held", "2026-03-01"))


def test_each_statement_leads_to_the_reply_that_made_it(made, kind, attempts):
    def strings(value):
        children = value.values() if isinstance(value, dict) else value if isinstance(value, list) else None
        return {value} if children is None else set().union(*map(strings, children))

    written = [(each, strings(json.loads(each.reply))) for each in attempts if not each.problem]
    sentences = {text for _, texts in written for text in texts if len(str(text).split()) == 7}
    for block in everything(run_document(made(kind))):
        if block.source:
            assert source_of(anchor_of(block.source)) == block.source
            assert reply_of(block.source, attempts), block
        if block.text in sentences and not block.fallback:
            reply = reply_of(block.source, attempts)
            assert any(each is reply and block.text in texts for each, texts in written), block


@pytest.mark.parametrize("name", ["review", "panel"])
@pytest.mark.parametrize("filler", ["市場は不確実です。" * 9, "W" * 200, " word" * 40])
def test_a_picture_holds_its_words_and_takes_the_themes_colours(made, name, filler):
    picture = next(block.picture for block in run_document(made(name, lambda text: text + filler)) if block.picture)
    canvas = painted(picture, look.DARK)
    shapes = list(ElementTree.fromstring(canvas.svg()))
    for words in (each for each in shapes if each.tag == "text"):
        assert float(words.get("x")) + metrics.width_of(words.text, 8) <= canvas.width
    colours = {each.get(paint) for each in shapes for paint in ("fill", "stroke")} - {None, "none"}
    assert colours <= set(vars(look.DARK).values())


def test_the_picture_of_a_panel_counts_only_grounded_moves(made):
    moves = next(block.picture for block in run_document(made("panel")) if block.picture).moves
    assert [(each.blind, each.counted, each.discounted) for each in moves] == [
        (0, 0, None),
        (1, 0, None),
        (2, 2, 0),
        (3, 3, None),
    ]
