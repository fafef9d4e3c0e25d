"""`models list` and `models pull`."""

import argparse

from counterpanel import home
from counterpanel.cli import exits
from counterpanel.cli.output import print_json, print_table
from counterpanel.cli.progress import ProgressBar
from counterpanel_models import starter
from counterpanel_models.library import models_in


def handle(arguments: argparse.Namespace) -> int:
    folder = home.models_folder()
    if arguments.action == "pull":
        with ProgressBar() as bar:
            path = starter.pull(folder, bar.on_download)
        print(path)
        return exits.PASSED
    models = models_in(folder)
    if arguments.json:
        print_json([{"name": m.name, "family": m.family, "bytes": m.weight_bytes, "path": m.ref} for m in models])
    elif models:
        print_table([(m.name, m.family or "unknown", f"{m.weight_bytes / 1e9:.1f} GB") for m in models])
    else:
        print(f"No models yet. Run `counterpanel models pull starter`, or put GGUF files in {folder}.")
    return exits.PASSED
