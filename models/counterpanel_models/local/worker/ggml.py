"""Starts llama.cpp, and asks ggml what it runs on. llama-cpp-python has no bindings for these calls."""

import ctypes
from ctypes import byref, c_char_p, c_int, c_size_t, c_void_p
from functools import cache
from pathlib import Path
from typing import Any

import llama_cpp as llama

from counterpanel_models.local.gpu import Device

_DISCRETE, _INTEGRATED = 1, 2
_LLAMA = llama.llama_cpp._lib
_FOLDER = Path(_LLAMA._name).parent


class _Properties(ctypes.Structure):
    _fields_ = (
        ("name", c_char_p),
        ("description", c_char_p),
        ("free", c_size_t),
        ("total", c_size_t),
        ("type", c_int),
        ("bus_id", c_char_p),
        # Flags, to which each release may add.
        ("capabilities", ctypes.c_bool * 256),
    )


@cache
def start() -> None:
    # A portable build has a back end for each kind of processor. Left alone, ggml would look in the user's folder.
    if not _function("ggml_backend_reg_count", c_size_t)():
        _function("ggml_backend_load_all_from_path", None, c_char_p)(str(_FOLDER).encode(errors="replace"))
    llama.llama_backend_init()


def devices() -> list[Device]:
    start()
    count = _function("ggml_backend_dev_count", c_size_t)()
    return [_described(_function("ggml_backend_dev_get", c_void_p, c_size_t)(index)) for index in range(count)]


def _described(device: int) -> Device:
    its = _Properties()
    _function("ggml_backend_dev_get_props", None, c_void_p, c_void_p)(device, byref(its))
    back_end = _function("ggml_backend_dev_backend_reg", c_void_p, c_void_p)(device)
    return Device(
        name=its.name.decode(),
        description=its.description.decode(errors="replace"),
        is_gpu=its.type in (_DISCRETE, _INTEGRATED),
        free_bytes=its.free,
        total_bytes=its.total,
        is_integrated=its.type == _INTEGRATED,
        back_end=_function("ggml_backend_reg_name", c_char_p, c_void_p)(back_end).decode(),
        bus_id=its.bus_id.decode() if its.bus_id else None,
    )


def _function(name: str, result: Any, *arguments: Any) -> Any:
    # Through llama's library, a symbol is found in the copy of ggml that it uses. Windows does not look that far.
    on_windows = [
        ctypes.CDLL(str(path)) for pattern in ("*ggml.dll", "*ggml-base.dll") for path in _FOLDER.glob(pattern)
    ]
    function = next(getattr(each, name) for each in (_LLAMA, *on_windows) if hasattr(each, name))
    function.restype, function.argtypes = result, arguments
    return function
