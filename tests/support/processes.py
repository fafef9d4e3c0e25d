import contextlib

import psutil


def workers(parent=None):
    """The model workers that this process, or one that it started, has running."""
    found = []
    for child in psutil.Process(parent).children(recursive=True):
        with contextlib.suppress(psutil.Error):
            if "counterpanel_models.local.worker" in child.cmdline():
                found.append(child)
    return found
