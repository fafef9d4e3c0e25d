"""Optional test data that the project does not ship. Tests that need it are skipped without it."""

import os
from pathlib import Path

import pytest


def files_in(variable, *patterns):
    folder = os.environ.get(variable)
    if not folder:
        return [pytest.param(None, id="unset", marks=pytest.mark.skip(reason=f"{variable} is not set"))]
    found = [path for pattern in patterns for path in sorted(Path(folder).glob(pattern))]
    assert found, f"{variable} holds none of {patterns}"
    return [pytest.param(path, id=path.stem) for path in found]
