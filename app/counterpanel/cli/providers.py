"""`providers list`, `add` and `remove`."""

import argparse
from dataclasses import asdict

from counterpanel.cli import exits
from counterpanel.cli.output import print_json, print_table
from counterpanel.settings import Settings
from counterpanel_models.errors import InputError
from counterpanel_models.remote.provider import Provider


def handle(arguments: argparse.Namespace) -> int:
    settings = Settings.load()
    providers = settings.providers
    if arguments.action == "add":
        if arguments.name in providers:
            raise InputError(f"There is already a provider named {arguments.name!r}. Remove it first.")
        providers[arguments.name] = Provider(arguments.name, arguments.kind, arguments.url, arguments.key_env)
        settings.save()
        print(f"Added. Seat its models with -m {arguments.name}:MODEL.")
    elif arguments.action == "remove":
        if providers.pop(arguments.name, None) is None:
            raise InputError(f"There is no provider named {arguments.name!r}. See `counterpanel providers list`.")
        settings.save()
    elif arguments.json:
        print_json([asdict(provider) for provider in providers.values()])
    elif providers:
        print_table([(each.name, each.kind, each.url, each.key_env or "") for each in providers.values()])
    else:
        print("No providers. Add one with `counterpanel providers add`.")
    return exits.PASSED
