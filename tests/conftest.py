import os
from pathlib import Path

import platformdirs
import pytest
from hypothesis import settings

from counterpanel.cli.main import main
from counterpanel_models import starter
from support.servers import ChatServer

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
try:
    import PySide6.QtWidgets  # noqa: F401
except ImportError:
    # pytest-qt would stop the whole suite; the window's tests say what to install. CI must run them.
    if os.environ.get("CI"):
        raise
else:
    pytest_plugins = ["pytestqt.plugin"]
settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=150)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("COUNTERPANEL_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture(scope="session")
def small_gguf() -> Path:
    """SmolLM2-135M, fetched and converted by the product's own code, once for each machine."""
    cache = platformdirs.user_cache_path("counterpanel-tests")
    return starter.pull(cache, lambda *_: None, "HuggingFaceTB/SmolLM2-135M-Instruct")


@pytest.fixture
def server(capsys):
    """A stand-in provider on loopback, added as `lab`."""
    with ChatServer() as running:
        assert main(["providers", "add", "lab", "--kind", "openai-compatible", "--url", f"{running.url}/v1"]) == 0
        capsys.readouterr()
        yield running
