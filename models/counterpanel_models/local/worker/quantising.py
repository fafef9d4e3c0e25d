"""Has llama.cpp write a model again as Q4_K_M."""

import ctypes
import os
import re
from collections.abc import Callable

import llama_cpp as llama

from counterpanel_models.local.worker import ggml
from counterpanel_models.local.worker.native import NativeError, keep_errors

_TENSOR_BEGUN = re.compile(rb"\[ *(\d+)/ *(\d+)\]")


def quantise(source: str, target: str, threads: int, on_progress: Callable[[int, int], None]) -> None:
    def follow(level: int, text: bytes, _: object) -> None:
        keep_errors(level, text, None)
        if begun := _TENSOR_BEGUN.match(text):
            on_progress(int(begun[1]) - 1, int(begun[2]))

    callback = llama.llama_log_callback(follow)
    llama.llama_log_set(callback, ctypes.c_void_p(0))
    ggml.start()
    parameters = llama.llama_model_quantize_default_params()
    parameters.ftype, parameters.nthread = llama.LLAMA_FTYPE_MOSTLY_Q4_K_M, threads
    if llama.llama_model_quantize(os.fsencode(source), os.fsencode(target), ctypes.pointer(parameters)):
        raise NativeError("llama.cpp could not quantise it")
