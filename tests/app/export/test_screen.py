"""The typeset report, as the window shows it."""

import pytest
from PySide6.QtCore import QUrl
from PySide6.QtGui import QColor, QImage, QPalette, QTextDocument

from counterpanel.export.typeset import text_document, theme_of
from counterpanel_engine.documents.documents import run_document
from counterpanel_engine.documents.sources import source_of
from counterpanel_engine.reports.blocks import Source

pytestmark = pytest.mark.usefixtures("qapp")


def test_a_statement_is_an_anchor_to_its_seat(made):
    run = made("review")
    document = text_document(run_document(run))
    statements = {run.result.reports[2].warning: Source("Specialist C"), run.question: None}
    assert {text: source_of(document.find(text).charFormat().anchorHref()) for text in statements} == statements


@pytest.mark.parametrize(("window", "is_dark"), [("#202020", True), ("#f0f0f0", False)])
def test_colours_follow_the_palette(made, window, is_dark):
    document = text_document(run_document(made("review")), theme_of(QPalette(QColor(window))))
    for text in ("Which road?", "What to do next", "Decision review"):
        assert (document.find(text).charFormat().foreground().color().lightness() > 128) == is_dark
    picture = document.resource(
        QTextDocument.ResourceType.ImageResource, QUrl(f"picture:{next(iter(document.pictures))}")
    )
    assert (picture.pixelColor(picture.width() - 20, 20).lightness() < 128) == is_dark


def test_no_file_is_ever_loaded(made, tmp_path):
    assert QImage(30, 30, QImage.Format.Format_RGB32).save(str(tmp_path / "private.png"))
    document = text_document(run_document(made("answer")))
    loaded = document.resource(QTextDocument.ResourceType.ImageResource, QUrl.fromLocalFile(tmp_path / "private.png"))
    assert loaded.width() == 1
