import threading

import pytest

from counterpanel.gui.launch import missing_library
from support.processes import workers

try:
    from PySide6.QtCore import QTimer
    from PySide6.QtWidgets import QMessageBox

    from counterpanel.gui.window import MainWindow
except ImportError as error:
    if ".so" not in str(error):
        raise
    pytest.skip(missing_library(error), allow_module_level=True)

PATIENCE = 120_000


@pytest.fixture
def window(qtbot):
    window = MainWindow()
    window.show()
    qtbot.waitUntil(lambda: window.composer.models.references() == ["starter"])
    window.composer.models.add("starter", "", checked=False)
    yield window
    window.stop_work()
    window.close()


def start(qtbot, window, kind, model):
    composer = window.composer
    composer.protocol.setCurrentIndex(composer.protocol.findData(kind))
    composer.example.click()
    composer.models.add(str(model), "A model")
    assert not composer.start.isEnabled()
    composer.see_plan.click()
    qtbot.waitUntil(composer.start.isEnabled, timeout=PATIENCE)
    assert "calls, about" in composer.plan.toPlainText()
    composer.start.click()


def wait_for_report(qtbot, window, text):
    qtbot.waitUntil(lambda: text in window.run_page.report.toPlainText(), timeout=PATIENCE)
    assert window.pages.currentWidget() is window.run_page


@pytest.mark.parametrize(
    ("kind", "heading"),
    [
        ("review", "Decision review: GO"),
        ("panel", "Adversarial panel: completed"),
        ("audit", "Audit: revised"),
    ],
)
def test_a_run_is_planned_shown_and_reopened(qtbot, server, window, kind, heading):
    start(qtbot, window, kind, "lab:qwen3")
    wait_for_report(qtbot, window, heading)
    assert all(card.title.text().endswith("done") for card in window.board.cards.values())
    later = MainWindow()
    qtbot.addWidget(later)
    qtbot.waitUntil(lambda: later.history.count() == 1)
    later.history.setCurrentRow(0)
    wait_for_report(qtbot, later, heading)
    assert later.run_page.report.toPlainText() == window.run_page.report.toPlainText()
    assert "Prompt" in later.run_page.attempts.toPlainText()


def test_model_text_stays_text(qtbot, server, window):
    markup = 'Use List<int>, 2*3*4 and <img src="x.png"> or ![a](x.png) here.'
    server.author.script = lambda asked: asked.reply.update(recommendation=markup)
    start(qtbot, window, "review", "lab:qwen3")
    wait_for_report(qtbot, window, markup)


def test_bad_input_is_explained_and_the_question_is_kept(qtbot, window):
    composer = window.composer
    composer.see_plan.click()
    assert "question is empty" in composer.plan.toPlainText()
    composer.question.setPlainText("Well?")
    composer.models.add("gone.gguf", "Gone")
    composer.see_plan.click()
    qtbot.waitUntil(lambda: "gone.gguf does not exist" in composer.plan.toPlainText())
    assert (composer.question.toPlainText(), composer.start.isEnabled()) == ("Well?", False)


def test_an_edit_withdraws_the_plan(qtbot, window):
    composer = window.composer
    composer.example.click()
    composer.models.add("starter", "")
    composer.see_plan.click()
    qtbot.waitUntil(composer.start.isEnabled)
    composer.question.insertPlainText(" And a secret.")
    assert not composer.start.isEnabled()


def test_the_window_answers_while_a_seat_hangs_and_asks_before_closing(qtbot, server, window, monkeypatch):
    release = threading.Event()
    server.author.script = lambda asked: release.wait(60) and None
    start(qtbot, window, "audit", "lab:qwen3")
    qtbot.waitUntil(lambda: bool(server.author.asked), timeout=PATIENCE)
    QTimer.singleShot(0, window.new_button.click)
    qtbot.waitUntil(lambda: window.pages.currentWidget() is window.composer)
    monkeypatch.setattr(QMessageBox, "question", lambda *_: QMessageBox.StandardButton.No)
    assert not window.close()
    window.live_button.click()
    window.board.cancel.click()
    wait_for_report(qtbot, window, "Audit: cancelled")
    release.set()


def test_seats_stream_from_a_real_model_and_cancel_stops_it(qtbot, window, small_gguf):
    start(qtbot, window, "panel", small_gguf)
    cards = [window.board.cards["Blind answers", f"Panelist {letter}"] for letter in "AB"]
    qtbot.waitUntil(lambda: all(len(card.text.toPlainText()) > 60 for card in cards), timeout=PATIENCE)
    assert all(card.title.text().endswith("writing") for card in cards)
    window.board.cancel.click()
    wait_for_report(qtbot, window, "cancelled")
    assert workers() == []
