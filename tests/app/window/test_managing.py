"""The first launch, models, providers and settings."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractButton, QAbstractItemView, QApplication, QInputDialog, QLineEdit, QWidget

from counterpanel.gui.kit import messages
from counterpanel.gui.manage.providers import ProviderDialog
from counterpanel.service import history
from counterpanel.userdata.settings import Settings
from counterpanel_models.hub import catalogue
from support.driving import PATIENCE, wait_for_report, words_in
from support.ggufs import gguf, save


def test_one_button_fetches_three_families_while_a_real_run_can_be_read(qtbot, hub, launch):
    window = launch()
    assert window.pages.currentWidget() is window.welcome
    assert "GB of memory" in words_in(window.welcome)
    window.welcome.kit.get.click()
    qtbot.waitUntil(lambda: "may be renamed" in words_in(window.welcome), timeout=PATIENCE)
    assert "Other ways to start" in words_in(window.welcome)
    window.welcome.sample.click()
    wait_for_report(qtbot, window, "Decision review")
    assert "large hosted model" in words_in(window.run_page.notice)
    assert (window.run_page.delete.isVisible(), history.summaries()) == (False, [])
    for model in catalogue.fitting_kit().models:
        hub.repos[model.repo] = {model.file: gguf(model.name)}
    window.turn_to("welcome")
    window.welcome.kit.get.click()
    qtbot.waitUntil(lambda: len(window.composer.seats.summary.text().splitlines()) == 3, timeout=PATIENCE)
    assert window.pages.currentWidget() is window.composer


def test_a_model_is_added_given_a_family_and_removed(qtbot, window, tmp_path, monkeypatch):
    held, file = window.models.installed, save(tmp_path / "mine.gguf", gguf())
    monkeypatch.setattr(messages, "files_to_open", lambda *_: [__file__])
    held.adding.file.click()
    qtbot.waitUntil(lambda: "not a GGUF file" in window.models.notice.words.text())
    monkeypatch.setattr(messages, "files_to_open", lambda *_: [str(file)])
    monkeypatch.setattr(QInputDialog, "getText", lambda *_, **__: ("qwen", True))
    for press, row in ((held.adding.file, ["mine", "unknown"]), (held.family, ["mine", "qwen"]), (held.remove, None)):
        held.models.setCurrentItem(held.models.topLevelItem(0))
        press.click()
        qtbot.waitUntil(
            lambda row=row: ((first := held.models.topLevelItem(0)) and [first.text(0), first.text(1)]) == row
        )
    assert file.exists()


def test_any_repository_is_downloaded(qtbot, hub, window):
    hub.repos["maker/model"] = {"theirs-Q8_0.gguf": gguf()}
    window.models.catalogue.repository.setText("maker/model")
    window.models.catalogue.get.click()
    qtbot.waitUntil(lambda: window.models.installed.models.topLevelItemCount() == 1, timeout=PATIENCE)
    assert window.models.installed.models.topLevelItem(0).text(3).startswith("Fits")


def test_the_first_page_takes_models_from_the_disk(qtbot, launch, tmp_path, monkeypatch):
    welcome = launch().welcome
    (folder := tmp_path / "mine").mkdir()
    monkeypatch.setattr(messages, "folder_to_open", lambda *_: str(folder))
    welcome.adding.folder.click()
    qtbot.waitUntil(lambda: "No model was found" in words_in(welcome))
    save(folder / "mine.gguf", gguf())
    welcome.adding.folder.click()
    qtbot.waitUntil(lambda: "You already have 1 model" in words_in(welcome))


def test_the_hub_is_searched_and_says_what_fits(qtbot, hub, window):
    hub.repos = {"maker/tiny-GGUF": {"tiny-Q4_K_M.gguf": gguf()}, "maker/tiny-docs": {"README.md": b"."}, "a/b": {}}
    search = window.models.catalogue.search

    def find(words, expected):
        search.words.setText(words)
        search.go.click()
        qtbot.waitUntil(lambda: expected in words_in(search), timeout=PATIENCE)

    Settings.change(memory_gb=0.1)
    find("tiny", "Too large")
    Settings.change(memory_gb=4)
    find("tiny", "Should fit")
    (get,) = [
        each for each in search.findChildren(QAbstractButton) if "Download" in each.text() and each.isVisibleTo(search)
    ]
    get.click()
    qtbot.waitUntil(lambda: window.models.installed.models.topLevelItemCount() == 1, timeout=PATIENCE)
    find("huge", "No chat model")
    hub.fault = lambda handler: handler.send(b"<html>Sign in</html>") or True
    find("tiny", "could not be searched")
    Settings.change(offline=True)
    find("tiny", "stay offline")


def test_help_is_there_and_a_larger_text_size_is_kept(qtbot, window, launch):
    window.turn_to("help")
    qtbot.waitUntil(lambda: all(each in window.help.toPlainText() for each in ("CLEAR", "HOLD", "Contested")))
    usual = window.help.document().defaultFont().pixelSize()
    window.zoom_by(2)
    qtbot.waitUntil(lambda: window.help.document().defaultFont().pixelSize() > usual)
    window.stop_work()
    later = launch()
    assert (later.sidebar.width(), later.screen().availableGeometry().contains(later.geometry())) == (
        window.sidebar.width(),
        True,
    )
    later.zoom_by(0)
    assert later.sidebar.width() < window.sidebar.width()


def test_a_provider_is_added_tested_and_removed(qtbot, server, window, monkeypatch):
    monkeypatch.setenv("OWN_KEY", "OKAPI")
    view = window.models.providers
    view.add.click()
    dialog = window.findChild(ProviderDialog)
    dialog.add.click()
    qtbot.waitUntil(lambda: "needs a URL" in dialog.notice.words.text())
    dialog.url.setText(server.url)
    dialog.key_env.setText("OWN_KEY")
    dialog.context.setValue(32768)
    dialog.add.click()
    qtbot.waitUntil(lambda: view.providers.topLevelItemCount() == 2)
    view.providers.setCurrentItem(view.providers.topLevelItem(1))
    view.test.click()
    qtbot.waitUntil(lambda: "gemma-4, qwen3" in window.models.notice.words.text(), timeout=PATIENCE)
    assert server.requests[0]["Authorization"] == "Bearer OKAPI"
    assert [each.context for each in Settings.load().providers.values()] == [None, 32768]
    view.remove.click()
    qtbot.waitUntil(lambda: list(Settings.load().providers) == ["lab"])


def test_settings(qtbot, window):
    window.turn_to("settings")
    page = window.settings
    page.theme.setCurrentText("Dark")
    assert QApplication.palette().window().color().lightness() < 60
    page.memory.setValue(6)
    qtbot.waitUntil(lambda: window.inventory.snapshot.settings.memory_gb == 6)
    page.offline.click()
    qtbot.waitUntil(lambda: Settings.load().offline)
    qtbot.waitUntil(lambda: "llama-cpp-python" in words_in(page), timeout=PATIENCE)


def test_a_broken_settings_file_is_reported(qtbot, window, home):
    (home / "settings.json").write_text("{")
    window.inventory.refresh()
    qtbot.waitUntil(lambda: "Mend it or move it away" in words_in(window.notice))


def test_every_control_has_a_name_and_takes_the_keyboard(window):
    for each in window.findChildren(QWidget):
        is_part_of_another = each.objectName().startswith(("qt_", "Scroll")) or isinstance(each.parent(), QLineEdit)
        if isinstance(each, QAbstractButton) and not is_part_of_another:
            assert each.text().strip() or each.accessibleName()
            assert each.focusPolicy() & Qt.FocusPolicy.TabFocus
    for view in window.pages.findChildren(QAbstractItemView):
        assert view.accessibleName() or view.window() is not window or view.inherits("QHeaderView")
