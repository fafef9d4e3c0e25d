"""The Help page: the kinds of run, and what each verdict is worth. It needs no connection."""

from PySide6.QtGui import QShowEvent

from counterpanel.gui.result.report import ReportView
from counterpanel_engine.reports.blocks import Block, Blocks
from counterpanel_resources import load


class HelpPage(ReportView):
    def __init__(self) -> None:
        super().__init__("Help")

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        if not self.blocks:
            self.show_blocks(list(_blocks()))


def _blocks() -> Blocks:
    yield Block("title", "Help")
    for section in load("window/help")["section"]:
        yield Block("heading", section["title"])
        if "text" in section:
            yield Block("text", section["text"])
        yield from (Block("item", meaning, name) for name, meaning in section.get("entries", []))
