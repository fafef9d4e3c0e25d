"""The settings file. It never holds a key."""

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

    def save(self) -> None:
        path = home.settings_path()
        try:
            home.write_private(path, self.model_dump_json(indent=2))
        except OSError as error:
            raise CounterpanelError(f"The settings cannot be saved to {path}: {error.strerror}.") from None
