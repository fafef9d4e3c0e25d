"""What the parsers of all commands share."""

import argparse
from typing import Any, NoReturn

from counterpanel_models.errors import InputError


class Parser(argparse.ArgumentParser):
    def __init__(self, **options: Any) -> None:
        # An abbreviation that works today would break when a flag is added.
        super().__init__(allow_abbrev=False, **options)

    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message[0].upper()}{message[1:]}. See `{self.prog} --help`.")


def actions_of(command: Parser) -> "argparse._SubParsersAction[Parser]":
    return command.add_subparsers(dest="action", metavar="ACTION", required=True)


def add_json(command: Parser) -> Parser:
    command.add_argument("--json", action="store_true", help="print JSON")
    return command


def add_plan_flags(command: Parser) -> Parser:
    add = command.add_argument
    add("--dry-run", action="store_true", help="print the plan and stop")
    add("--offline", action="store_true", help="refuse anything that needs the network")
    add("-y", "--yes", action="store_true", help="accept the plan")
    return add_json(command)
