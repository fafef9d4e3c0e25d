"""This machine's cores and disk, and roughly how fast it runs a model."""

import os
import shutil
from pathlib import Path

import psutil

from counterpanel_models.port import Model

# Per core, from SmolLM2 at Q8_0 on AVX2.
_PARAMETERS_READ_PER_SECOND = 4.5e10
_WEIGHT_BYTES_WRITTEN_PER_SECOND = 8e9
_SHARED_STEP_COST = 0.45


def threads() -> int:
    cores = psutil.cpu_count(logical=False) or os.cpu_count() or 1
    return min(cores, len(os.sched_getaffinity(0))) if hasattr(os, "sched_getaffinity") else cores


def free_disk(folder: Path) -> int:
    """Where the folder is, or would be."""
    return shutil.disk_usage(next(each for each in (folder, *folder.absolute().parents) if each.exists())).free


def seconds_to_read(model: Model, tokens: int) -> float:
    return tokens * model.parameters / (_PARAMETERS_READ_PER_SECOND * threads())


def seconds_to_write(model: Model, tokens_each: int, seats: int) -> float:
    # Writing is bound by memory bandwidth, which stops growing with cores.
    step = model.weight_bytes / (_WEIGHT_BYTES_WRITTEN_PER_SECOND * min(threads(), 5))
    return tokens_each * step * (1 + _SHARED_STEP_COST * (seats - 1))


def slowdown(model: Model, cached_tokens: int) -> float:
    """Each step reads the cache as well as the weights."""
    return 1 + model.cache_bytes_per_token * cached_tokens / max(model.weight_bytes, 1)
