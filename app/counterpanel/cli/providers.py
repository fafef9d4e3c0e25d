"""The actions of `providers`."""

import argparse
import getpass
import sys
from dataclasses import asdict

from counterpanel.cli import exits
from counterpanel.cli.output import print_json, print_table
from counterpanel.service import providers
from counterpanel.userdata.settings import Settings
from counterpanel_engine.text.display import printable


def handle(arguments: argparse.Namespace) -> int:
    if arguments.action == "add":
        _add(arguments)
    elif arguments.action == "remove":
        providers.remove(arguments.name)
    elif arguments.action == "test":
        trial = providers.try_out(arguments.name)
        print(printable("\n".join([trial.summary, *trial.models])))
    else:
        _list(as_json=arguments.json)
    return exits.PASSED


def _add(arguments: argparse.Namespace) -> None:
    key = None
    if arguments.keyring:
        key = getpass.getpass("Key: ") if sys.stdin.isatty() else sys.stdin.readline()
    options = {name: getattr(arguments, name) for name in ("url", "key_env", "timeout", "family", "context")}
    added = providers.add(arguments.name, arguments.kind, key=key, command=arguments.command_line, **options)
    reads = f" Its key is read from {added.key_env}." if added.key_env else ""
    print(f"Added. Seat it with -m {added.name}{'' if added.command else ':MODEL'}.{reads}")


def _list(*, as_json: bool) -> None:
    added = Settings.load().providers.values()
    if as_json:
        print_json([asdict(provider) for provider in added])
    elif added:
        print_table([(e.name, e.kind, e.address, "keyring" if e.in_keyring else e.key_env or "") for e in added])
    else:
        print("No providers. Add one with `counterpanel providers add`.")
