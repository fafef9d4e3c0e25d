"""Faults of the installation, which no other model would cure, each with its remedy."""

import re
import signal
import sys

from counterpanel_models.local import gpu

_ILLEGAL_INSTRUCTION = (-signal.SIGILL, 0xC000001D)
_CANNOT_LOAD = re.compile(r"Failed to load shared library|Shared library with base name|No module named 'llama_cpp'")
_MISSING = re.compile(r"([\w.+-]+): cannot open shared object file")
_CUDA_LIBRARY = re.compile(r"cudart|cublas|nccl")


def fault_behind(exit_code: int, last_words: str) -> str | None:
    """Of a worker that has died. Like any cause, it has no last full stop."""
    if exit_code in _ILLEGAL_INSTRUCTION:
        return (
            "llama.cpp met an illegal instruction: it was built for another processor, or by GCC 12 for one with AMX. "
            "Compile llama-cpp-python again on this machine, with CXXFLAGS=-fno-dse"
        )
    if not _CANNOT_LOAD.search(last_words):
        return None
    missing = found[1] if (found := _MISSING.search(last_words)) else ""
    if missing.startswith("libcuda."):
        return f"llama.cpp was built for CUDA, and {missing} is missing. Install NVIDIA's driver, or a CPU build"
    # Windows does not say which library it lacks.
    if _CUDA_LIBRARY.search(missing) or (not missing and "CUDA" in gpu.built_for()):
        return (
            f"llama.cpp was built for CUDA, and cannot start without {missing or 'cudart and cuBLAS'}. "
            "Install the CUDA toolkit of that build's version, or a CPU or Vulkan build"
        )
    if missing:
        return f"llama.cpp cannot start without {missing}. Install that library, or a CPU build of llama-cpp-python"
    return f"llama.cpp cannot be loaded ({last_words[-200:]}). Install llama-cpp-python again"


def path_limit() -> str | None:
    """What stops a source install on Windows as it comes."""
    if _allows_long_paths():
        return None
    return (
        "Windows limits paths to 260 characters here, which llama.cpp's source passes as pip unpacks and compiles it. "
        "Before you compile, turn on “Enable long paths” (LongPathsEnabled in the registry), or use a prebuilt wheel."
    )


def _allows_long_paths() -> bool:
    if sys.platform == "win32":
        import winreg

        try:
            with winreg.OpenKey(winreg.HKEY_LOCAL_MACHINE, r"SYSTEM\CurrentControlSet\Control\FileSystem") as key:
                return bool(winreg.QueryValueEx(key, "LongPathsEnabled")[0])
        except OSError:
            return False
    return True
