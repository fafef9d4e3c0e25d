"""Writes a run to a file."""

import json
import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from counterpanel.export import files
from counterpanel.export.markdown import markdown
from counterpanel.export.spreadsheet import spreadsheet
from counterpanel.export.web_page import web_page
from counterpanel_engine.documents.documents import footer_of, run_document, title_of
from counterpanel_engine.domain.run import Run
from counterpanel_engine.protocols.compare.result import CompareRun
from counterpanel_models.errors import CounterpanelError, InputError


@dataclass(frozen=True)
class Format:
    title: str
    content: Callable[[Run], bytes]


def export_run(run: Run, path: str | os.PathLike[str], *, overwrite: bool = False) -> None:
    """The extension picks the format. It works from any thread and needs no display."""
    target = Path(path).expanduser()
    if (chosen := FORMATS.get(target.suffix.lower())) is None:
        raise InputError(
            f"The name {target.name!r} does not say which format to write. End it in {', '.join(FORMATS)}."
        )
    files.check_target(target, overwrite=overwrite)
    files.write_whole(target, chosen.content(run), overwrite=overwrite)


def _csv(run: Run) -> bytes:
    if not (isinstance(run, CompareRun) and run.result):
        raise InputError("Only a comparison that has a result is a table. Export this run to .pdf or .json.")
    return spreadsheet(run.result)


def _docx(run: Run) -> bytes:
    from counterpanel.export.word import word_document

    return word_document(run_document(run), title_of(run), footer_of(run))


def _pdf(run: Run) -> bytes:
    try:
        from counterpanel.export.pdf import pdf
        from counterpanel.export.qt_session import with_qt
    except ImportError as error:
        raise CounterpanelError(
            f"A PDF needs a system library that is missing ({error}). Install it, or export to .html or .docx."
        ) from None
    return with_qt(pdf, run)


FORMATS = {
    ".pdf": Format("PDF", _pdf),
    ".docx": Format("Word document", _docx),
    ".html": Format("Web page", lambda run: web_page(run_document(run), title_of(run), footer_of(run)).encode()),
    ".md": Format("Markdown", lambda run: markdown(run_document(run)).encode()),
    ".json": Format("JSON", lambda run: (json.dumps(run.model_dump(mode="json"), indent=2) + "\n").encode()),
    ".csv": Format("CSV", _csv),
}
