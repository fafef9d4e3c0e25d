"""Starts llama.cpp, and asks ggml what it runs on. llama-cpp-python has no bindings for these calls."""

import ctypes
from ctypes import POINTER, byref, c_char_p, c_int, c_size_t, c_void_p
from functools import cache
from pathlib import Path
from typing import Any

import llama_cpp as llama

from counterpanel_models.local.gpu import Device

_GPU_TYPES = (1, 2)
"""Discrete and integrated."""
_LLAMA = llama.llama_cpp._lib
_FOLDER = Path(_LLAMA._name).parent


@cache
def start() -> None:
    # A portable build has a back end for each kind of processor. Left alone, ggml would look in the user's folder.
    if not _function("ggml_backend_reg_count", c_size_t)():
        _function("ggml_backend_load_all_from_path", None, c_char_p)(str(_FOLDER).encode(errors="replace"))
    llama.llama_backend_init()


def devices() -> list[Device]:
    start()
    describe = _function("ggml_backend_dev_description", c_char_p, c_void_p)
    found = []
    for index in range(_function("ggml_backend_dev_count", c_size_t)()):
        device = _function("ggml_backend_dev_get", c_void_p, c_size_t)(index)
        free, total = c_size_t(), c_size_t()
        memory = _function("ggml_backend_dev_memory", None, c_void_p, POINTER(c_size_t), POINTER(c_size_t))
        memory(device, byref(free), byref(total))
        name = _function("ggml_backend_dev_name", c_char_p, c_void_p)(device)
        is_gpu = _function("ggml_backend_dev_type", c_int, c_void_p)(device) in _GPU_TYPES
        found.append(Device(name.decode(), describe(device).decode(errors="replace"), is_gpu, free.value, total.value))
    return found


def _function(name: str, result: Any, *arguments: Any) -> Any:
    # Through llama's library, a symbol is found in the copy of ggml that it uses. Windows does not look that far.
    on_windows = [
        ctypes.CDLL(str(path)) for pattern in ("*ggml.dll", "*ggml-base.dll") for path in _FOLDER.glob(pattern)
    ]
    function = next(getattr(each, name) for each in (_LLAMA, *on_windows) if hasattr(each, name))
    function.restype, function.argtypes = result, arguments
    return function
