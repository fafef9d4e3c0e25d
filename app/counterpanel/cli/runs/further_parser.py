"""The flags of `runs what-if` and `runs follow-up`."""

from counterpanel.cli.arguments import Parser, add_json, add_plan_flags


def add_what_if_flags(action: Parser) -> None:
    add_set_flag(add_json(action))
    action.add_argument("--all", action="store_true", help="list every input, and each result's formula")


def add_set_flag(action: Parser) -> None:
    forms = "a number, a share more or less such as +10%%, or a range such as 20..40"
    action.add_argument("--set", action="append", default=[], metavar="NAME=VALUE", help=f"{forms}; repeatable")


def add_follow_up_flags(action: Parser) -> None:
    add = add_plan_flags(action).add_argument
    add("question", metavar="QUESTION")
    add("-m", "--model", action="append", default=[], metavar="REF", help="instead of the run's ablest model")
