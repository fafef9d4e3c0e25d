"""`runs resume` and `runs rerun`."""

import argparse

from counterpanel import history
from counterpanel.cli import dialogue
from counterpanel.cli.running import run_prepared
from counterpanel.rerun import open_questions, prepare_rerun
from counterpanel.resume import prepare_resume
from counterpanel_engine.material.attachments import read_attachment
from counterpanel_engine.wording import printable
from counterpanel_models.errors import InputError


def do_resume(arguments: argparse.Namespace) -> int:
    prepared, origin = prepare_resume(arguments.id, arguments.model, offline=arguments.offline)
    return run_prepared(prepared, arguments, origin)


def do_rerun(arguments: argparse.Namespace) -> int:
    earlier, answers = history.run(arguments.id), _numbered(arguments.answer)
    # Read first, so that a bad file is refused before anyone has typed an answer.
    attachments = [read_attachment(path) for path in arguments.attach]
    if dialogue.has_terminal() and not (arguments.yes or arguments.dry_run):
        for number, question in enumerate(open_questions(earlier), 1):
            asking = printable(f"{number}. {question}\nYour answer (Enter skips it):")
            if number not in answers and (answer := dialogue.ask(asking)):
                answers[number] = answer
    prepared, origin = prepare_rerun(
        earlier.id,
        facts=arguments.fact,
        answers=answers,
        attachments=attachments,
        references=arguments.model,
        seed=arguments.seed,
        offline=arguments.offline,
    )
    return run_prepared(prepared, arguments, origin)


def _numbered(pairs: list[list[str]]) -> dict[int, str]:
    try:
        answers = {int(number): answer for number, answer in pairs}
    except ValueError:
        raise InputError('--answer takes the question\'s number first. Write it as --answer 1 "TEXT".') from None
    if len(answers) < len(pairs):
        raise InputError("One question is answered twice. Join the two answers.")
    return answers
