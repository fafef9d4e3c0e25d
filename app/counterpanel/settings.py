"""The settings file. It never holds a key."""

from pydantic import BaseModel, ConfigDict, ValidationError

from counterpanel import home
from counterpanel_models.errors import CounterpanelError, InputError
from counterpanel_models.remote.provider import Provider


class Settings(BaseModel):
    # What a newer version added must survive being saved by this one.
    model_config = ConfigDict(extra="allow")

    providers: dict[str, Provider] = {}

    @classmethod
    def load(cls) -> "Settings":
        path = home.settings_path()
        try:
            return cls.model_validate_json(path.read_bytes().removeprefix(b"\xef\xbb\xbf"))
        except (FileNotFoundError, NotADirectoryError):
            return cls()
        except (OSError, ValidationError, InputError):
            raise CounterpanelError(f"The settings file {path} cannot be read. Mend it or move it away.") from None

    def save(self) -> None:
        path = home.settings_path()
        draft = path.with_suffix(".new")
        try:
            path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
            draft.touch(mode=0o600)
            draft.write_text(self.model_dump_json(indent=2), encoding="utf-8")
            draft.replace(path)
        except OSError as error:
            raise CounterpanelError(f"The settings cannot be saved to {path}: {error.strerror}.") from None
