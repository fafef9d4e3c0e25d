"""`doctor`."""

import argparse
from dataclasses import asdict

from counterpanel.cli import exits
from counterpanel.cli.output import print_json, print_table
from counterpanel.service.doctor import diagnose
from counterpanel_models.errors import CounterpanelError


def handle(arguments: argparse.Namespace) -> int:
    found = diagnose()
    if arguments.json:
        print_json(asdict(found))
    else:
        print_table(found.lines())
        if not any(device.is_gpu for device in found.devices):
            print(f"\nNo GPU is in use. {found.gpu_advice}\n\n    {found.gpu_install}".rstrip())
    if found.problem:
        raise CounterpanelError(found.problem)
    return exits.PASSED
