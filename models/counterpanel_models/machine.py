"""What this machine can hold, and roughly how fast it runs a model."""

import os

import psutil

from counterpanel_models.port import Model

CONTEXT_STEP = 2048
LARGEST_CONTEXT = 32768
_WORKING_BYTES = 400 * 2**20
# Per core, from SmolLM2 at Q8_0 on AVX2.
_PARAMETERS_READ_PER_SECOND = 4.5e10
_WEIGHT_BYTES_WRITTEN_PER_SECOND = 8e9
_SHARED_STEP_COST = 0.45


def threads() -> int:
    cores = psutil.cpu_count(logical=False) or os.cpu_count() or 1
    return min(cores, len(os.sched_getaffinity(0))) if hasattr(os, "sched_getaffinity") else cores


def free_memory() -> int:
    return int(psutil.virtual_memory().available * 0.9)


def memory_needed(model: Model, context: int) -> int:
    return model.weight_bytes + model.cache_bytes_per_token * context + _WORKING_BYTES


def affordable_context(weight_bytes: int, cache_bytes_per_token: int) -> int:
    """Tokens of cache that fit beside the weights. It rests on total memory, so a plan is repeatable."""
    spare = int(psutil.virtual_memory().total * 0.75) - weight_bytes - _WORKING_BYTES
    tokens = spare // max(cache_bytes_per_token, 1) // CONTEXT_STEP * CONTEXT_STEP
    return max(2 * CONTEXT_STEP, min(tokens, LARGEST_CONTEXT))


def seconds_to_read(model: Model, tokens: int) -> float:
    return tokens * model.parameters / (_PARAMETERS_READ_PER_SECOND * threads())


def seconds_to_write(model: Model, tokens_each: int, seats: int) -> float:
    # Writing is bound by memory bandwidth, which stops growing with cores.
    step = model.weight_bytes / (_WEIGHT_BYTES_WRITTEN_PER_SECOND * min(threads(), 5))
    return tokens_each * step * (1 + _SHARED_STEP_COST * (seats - 1))
