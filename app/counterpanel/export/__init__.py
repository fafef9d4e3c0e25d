"""Writes a run to a file."""

import json
import os
from pathlib import Path

from counterpanel.export import files
from counterpanel.export.markdown import markdown
from counterpanel.export.spreadsheet import spreadsheet
from counterpanel.export.web_page import web_page
from counterpanel_engine.reports.documents import footer_of, run_document, title_of
from counterpanel_engine.runs import CompareRun, Run
from counterpanel_models.errors import CounterpanelError, InputError

FORMATS = {
    ".pdf": "PDF",
    ".docx": "Word document",
    ".html": "Web page",
    ".md": "Markdown",
    ".json": "JSON",
    ".csv": "CSV",
}


def export_run(run: Run, path: str | os.PathLike[str], *, overwrite: bool = False) -> None:
    """The extension picks the format. It works from any thread and needs no display."""
    target = Path(path).expanduser()
    extension = target.suffix.lower()
    if extension not in FORMATS:
        raise InputError(
            f"The name {target.name!r} does not say which format to write. End it in {', '.join(FORMATS)}."
        )
    files.check_target(target, overwrite=overwrite)
    files.write_whole(target, _content(run, extension), overwrite=overwrite)


def _content(run: Run, extension: str) -> bytes:
    if extension == ".json":
        return (json.dumps(run.model_dump(mode="json"), indent=2) + "\n").encode()
    if extension == ".csv":
        if not (isinstance(run, CompareRun) and run.result):
            raise InputError("Only a comparison that has a result is a table. Export this run to .pdf or .json.")
        return spreadsheet(run.result)
    if extension == ".md":
        return markdown(run_document(run)).encode()
    if extension == ".html":
        return web_page(run_document(run), title_of(run), footer_of(run)).encode()
    if extension == ".docx":
        from counterpanel.export.word import word_document

        return word_document(run_document(run), title_of(run), footer_of(run))
    return _pdf(run)


def _pdf(run: Run) -> bytes:
    try:
        from counterpanel.export.pdf import pdf
        from counterpanel.export.qt_session import with_qt
    except ImportError as error:
        raise CounterpanelError(
            f"A PDF needs a system library that is missing ({error}). Install it, or export to .html or .docx."
        ) from None
    return with_qt(pdf, run)
