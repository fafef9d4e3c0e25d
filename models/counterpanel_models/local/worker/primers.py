"""What a model has made of the product's own worked examples, kept on disk so that it reads them once in its life.

They hold nothing of the user's. One that is lost or damaged costs only the time to read it again.
"""

import contextlib
import hashlib
from collections.abc import Sequence
from pathlib import Path

import llama_cpp

from counterpanel_models.local.worker.native import State

MOST_BYTES = 2**30
_DIGEST_BYTES = hashlib.sha256().digest_size


class Primers:
    def __init__(self, folder: Path, model_path: Path, is_on_gpu: bool) -> None:
        self._folder = folder
        file = model_path.stat()
        self._reader = (str(model_path), file.st_size, file.st_mtime_ns, is_on_gpu, llama_cpp.__version__)

    def find(self, tokens: Sequence[int]) -> State | None:
        with contextlib.suppress(OSError):
            kept = memoryview((path := self._path(tokens)).read_bytes())
            # It may be half written, and llama.cpp would take damaged numbers without a word.
            if hashlib.sha256(kept[_DIGEST_BYTES:]).digest() == kept[:_DIGEST_BYTES]:
                path.touch()
                return State(kept[_DIGEST_BYTES:])
        return None

    def keep(self, tokens: Sequence[int], state: State) -> None:
        with contextlib.suppress(OSError):
            self._folder.mkdir(parents=True, exist_ok=True, mode=0o700)
            (path := self._path(tokens)).touch(mode=0o600)
            path.write_bytes(hashlib.sha256(state).digest() + state)
            self._drop_the_least_used()

    def _path(self, tokens: Sequence[int]) -> Path:
        return self._folder / f"{hashlib.sha256(repr((self._reader, list(tokens))).encode()).hexdigest()}.primer"

    def _drop_the_least_used(self) -> None:
        total = 0
        for path in sorted(self._folder.glob("*.primer"), key=lambda each: each.stat().st_mtime_ns, reverse=True):
            if (total := total + path.stat().st_size) > MOST_BYTES:
                path.unlink()
