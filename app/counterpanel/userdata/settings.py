"""The settings file. It never holds a key."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import fields

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from counterpanel.userdata import home
from counterpanel_models.errors import CounterpanelError, InputError
from counterpanel_models.remote.provider import Provider
from counterpanel_models.system import memory


class Settings(BaseModel):
    # What a newer version added must survive being saved by this one.
    model_config = ConfigDict(extra="allow")

    providers: dict[str, Provider] = {}
    model_paths: list[str] = []
    """Files and folders that the user added."""
    hidden_models: list[str] = []
    families: dict[str, str] = {}
    """By a model's reference."""
    memory_gb: float | None = Field(default=None, gt=0, lt=10**6)
    """For models. None for what is free."""
    gpu_layers: int | None = Field(default=None, ge=0, le=10**4)
    """None for as many as fit."""
    offline: bool = False
    panel: list[str] = []
    """The references of the models that sit when none is named. Empty for the most independent set."""

    @property
    def memory_bytes(self) -> int | None:
        return None if self.memory_gb is None else max(1, int(self.memory_gb * 1e9))

    @property
    def memory_budget(self) -> int:
        return self.memory_bytes or memory.free()

    @property
    def unknown(self) -> list[str]:
        """A sentence for each key of the file that means nothing here."""
        found = [_unknown(key, key, list(type(self).model_fields)) for key in self.model_extra or {}]
        known = [each.name for each in fields(Provider)]
        for name, provider in self.providers.items():
            found += [_unknown(f"providers.{name}.{key}", key, known) for key in vars(provider) if key not in known]
        return found

    def changed(self, **values: object) -> "Settings":
        try:
            return self.model_validate(dict(self) | values)
        except ValidationError as error:
            first = error.errors()[0]
            raise InputError(f"The setting {first['loc'][0]} cannot be used: {first['msg'].lower()}.") from None

    @classmethod
    def load(cls) -> "Settings":
        path = home.settings_path()
        try:
            return cls.model_validate_json(path.read_bytes().removeprefix(b"\xef\xbb\xbf"))
        except (FileNotFoundError, NotADirectoryError):
            return cls()
        except OSError as error:
            cause = str(error.strerror)
        except ValidationError as error:
            first = error.errors()[0]
            cause = ": ".join([*map(str, first["loc"]), first["msg"]])
        except InputError as error:
            cause = str(error).partition(". ")[0]
        raise CounterpanelError(f"The settings file {path} cannot be read ({cause}). Mend it or move it away.")

    @classmethod
    @contextmanager
    def editing(cls) -> Iterator["Settings"]:
        """Loads them, and saves them afterwards. Other threads and processes wait their turn, so no change is lost."""
        from filelock import FileLock

        path = home.settings_path()
        try:
            path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
            turn = FileLock(path.with_suffix(".lock"), mode=0o600).acquire()
        except OSError as error:
            raise _unsaved(error) from None
        with turn:
            settings = cls.load()
            yield settings
            settings.save()

    @classmethod
    def change(cls, **values: object) -> "Settings":
        with cls.editing() as settings:
            checked = settings.changed(**values)
            for name in values:
                setattr(settings, name, getattr(checked, name))
        return settings

    def save(self) -> None:
        """Replaces the whole file. To alter a part of it, use `editing` or `change`."""
        try:
            home.write_private(home.settings_path(), self.model_dump_json(indent=2))
        except OSError as error:
            raise _unsaved(error) from None


def _unsaved(error: OSError) -> CounterpanelError:
    return CounterpanelError(f"The settings cannot be saved to {home.settings_path()}: {error.strerror}.")


def _unknown(place: str, key: str, known: list[str]) -> str:
    from difflib import get_close_matches

    meant = "".join(f" Did you mean {each!r}?" for each in get_close_matches(key.lower(), known, 1))
    return f"{home.settings_path()} has the unknown key {place!r}, which has no effect.{meant}"
