"""The settings file, changed by several at once and by hand."""

import json
import threading
from concurrent.futures import ThreadPoolExecutor

from counterpanel.service import library, providers
from counterpanel.userdata.settings import Settings
from support.processes import command


def test_changes_made_at_once_are_all_kept():
    together, names = threading.Barrier(6, timeout=60), [f"lab{number}" for number in range(6)]
    adding = ("--kind", "command", "--command", "tool")
    started = [command("providers", "add", name, *adding) for name in ("one", "two")]

    def change(name):
        together.wait()
        providers.add(name, "command", command="tool")
        library.set_family(name, "qwen")
        Settings.change(offline=True)

    with ThreadPoolExecutor(6) as pool:
        list(pool.map(change, names))
    assert ["Added" in each.communicate()[0] for each in started] == [True, True]
    kept = Settings.load()
    assert (sorted(kept.providers), sorted(kept.families), kept.offline) == ([*names, "one", "two"], names, True)


def test_an_unknown_key_is_reported_and_kept(cli, server, home):
    path = home / "settings.json"
    written = json.loads(path.read_text()) | {"Offline": True}
    written["providers"]["lab"]["contxt"] = 4096
    path.write_text(json.dumps(written))
    warnings = json.loads(cli("panel", "Well?", "-m", "lab:m", "--dry-run", "--json")[1])["warnings"]
    assert [each["code"] for each in warnings] == ["unknown-setting"] * 2
    assert "Did you mean 'context'?" in warnings[1]["text"]
    assert "'Offline', which has no effect. Did you mean 'offline'?" in cli("settings", "--memory", "8")[2]
    assert json.loads(path.read_text())["Offline"] is True
