"""Where a request enters the sandbox. Each one gets a fresh copy of the interpreter as it was when built."""

import binascii
import gc
import io
import os
import pickle
import random
import sys
import time
from collections.abc import Callable

from counterpanel_engine.sandbox.guest import jobs, library, plain
from counterpanel_engine.sandbox.guest.watching import Output, described, limit_in

WORLD = """package counterpanel:sandbox;
world sandbox {
    import tell: func(outcome: string);
    export run: func(request: string);
}
"""
_OWN_FRAMES = 10


def prepare() -> None:
    """Runs once, while the sandbox is built."""
    library.load()
    sys.path.clear()
    # Code uses it for "larger than anything", which 2**31 is not.
    vars(sys)["maxsize"] = 2**63 - 1
    # Sleep burns no fuel.
    vars(time)["sleep"] = lambda seconds: None
    sys.setrecursionlimit(sys.getrecursionlimit() + _OWN_FRAMES)
    # The collector would otherwise copy every page of the library in each run.
    gc.collect()
    gc.freeze()


def serve(request: str, tell: Callable[[str], None]) -> None:
    sys.stdin, sys.stderr, sys.argv = io.StringIO(), Output(kept=False), ["program.py"]
    os.environ.clear()
    random.seed(0)
    try:
        job, fields = pickle.loads(binascii.a2b_base64(request))
        for outcome in getattr(jobs, job)(**fields):
            outcome.pop("raised", None)
            try:
                tell(plain.written(outcome))
            except plain.NotPlain:
                tell(plain.written(outcome | {"value": None, "limit": "it returns an object that is not plain data"}))
    except BaseException as error:
        tell(plain.written({"limit": limit_in(error) or described(error)}))
