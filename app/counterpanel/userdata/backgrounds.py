"""Facts and files that the user has saved under a name, to use in any run."""

import hashlib
from collections.abc import Sequence
from pathlib import Path

from pydantic import BaseModel, ValidationError

from counterpanel.userdata import home
from counterpanel_engine import text
from counterpanel_engine.material.attachments import Attachment
from counterpanel_engine.material.sections import some_of
from counterpanel_models.errors import CounterpanelError, InputError

_LONGEST_NAME = 60


class Background(BaseModel):
    name: str
    facts: list[str] = []
    files: list[Attachment] = []
    """Their whole text, so that it stays whole when a file moves."""

    @property
    def attachments(self) -> list[Attachment]:
        """The facts go in as one more file, which a report can then cite by name and line."""
        facts = Attachment(name=f"{self.name} (background)", text="\n".join(self.facts))
        return [*[facts] * bool(self.facts), *self.files]


def names() -> list[str]:
    return sorted((each.name for each in every()), key=str.casefold)


def every() -> list[Background]:
    return [_read(path) for path in sorted(home.backgrounds_folder().glob("*.json"))]


def exists(name: str) -> bool:
    return _path(name).exists()


def load(name: str) -> Background:
    if not exists(name):
        known = f"There is {some_of(map(repr, names()))}." if names() else "None has been saved yet."
        raise InputError(f"There is no background named {name!r}. {known}")
    return _read(_path(name))


def save(name: str, facts: Sequence[str], files: Sequence[Attachment]) -> Background:
    """It replaces one of that name. Of two files with one name, the later is kept."""
    name = text.one_line(text.storable(name))
    if not text.words(name) or len(name) > _LONGEST_NAME:
        raise InputError(f"A background needs a name of up to {_LONGEST_NAME} characters, such as 'our bakery'.")
    lines = [text.one_line(text.storable(line)) for fact in facts for line in fact.splitlines() if line.strip()]
    if not (lines or files):
        raise InputError(f"The background {name!r} would be empty. Give it a fact or a file.")
    whole = {file.name: file.showing(None, None) for file in files}
    background = Background(name=name, facts=list(dict.fromkeys(lines)), files=list(whole.values()))
    try:
        home.write_private(_path(name), background.model_dump_json())
    except OSError as error:
        raise CounterpanelError(f"The background {name!r} cannot be saved: {error.strerror}. Check the disk.") from None
    return background


def add_to(name: str, facts: Sequence[str], files: Sequence[Attachment]) -> Background:
    old = load(name) if exists(name) else Background(name=name)
    return save(old.name, [*old.facts, *facts], [*old.files, *files])


def remove(name: str) -> None:
    if not exists(name):
        load(name)
    try:
        _path(name).unlink()
    except OSError as error:
        raise CounterpanelError(
            f"The background {name!r} cannot be removed: {error.strerror}. Check the disk."
        ) from None


def with_files(wanted: Sequence[str], files: Sequence[Attachment]) -> list[Attachment]:
    """What a run gets. A file that is attached now takes the place of a saved one with its name."""
    newer = {file.name for file in files}
    return [*(each for name in wanted for each in load(name).attachments if each.name not in newer), *files]


def _path(name: str) -> Path:
    # A name may hold anything, which a file's may not.
    digest = hashlib.sha256(text.storable(text.folded(name)).encode()).hexdigest()
    return home.backgrounds_folder() / f"{digest[:20]}.json"


def _read(path: Path) -> Background:
    try:
        return Background.model_validate_json(path.read_bytes())
    except (OSError, ValidationError):
        raise CounterpanelError(f"The background in {path} cannot be read. Put a copy back, or delete it.") from None
