"""Compiles llama.cpp for other people's processors. ggml picks among the back ends when it starts."""

import os
import platform
import shutil
import subprocess
import sys
from pathlib import Path

_AVX2 = ("SSE42", "AVX", "F16C", "FMA", "AVX2", "BMI2")
# GGML_CPU_ALL_VARIANTS would compile fourteen.
_X86_VARIANTS = {
    "sse42": ("SSE42",),
    "avx2": _AVX2,
    "avxvnni": (*_AVX2, "AVX_VNNI"),
    "avx512": (*_AVX2, "AVX512", "AVX512_VNNI"),
}
_EVERYWHERE = {
    "CMAKE_BUILD_TYPE": "Release",
    "BUILD_SHARED_LIBS": "ON",
    "CMAKE_PLATFORM_NO_VERSIONED_SONAME": "ON",
    "CMAKE_BUILD_WITH_INSTALL_RPATH": "ON",
    "GGML_NATIVE": "OFF",
    **dict.fromkeys(
        [f"LLAMA_BUILD_{part}" for part in ("COMMON", "TESTS", "TOOLS", "EXAMPLES", "SERVER", "APP")], "OFF"
    ),
}
_BY_SYSTEM = {
    "linux": {"GGML_BACKEND_DL": "ON", "CMAKE_INSTALL_RPATH": "$ORIGIN"},
    "win32": {"GGML_BACKEND_DL": "ON", "GGML_VULKAN": "ON", "CMAKE_WINDOWS_EXPORT_ALL_SYMBOLS": "ON"},
    "darwin": {
        "GGML_METAL": "ON",
        "GGML_METAL_EMBED_LIBRARY": "ON",
        "GGML_OPENMP": "OFF",
        "CMAKE_INSTALL_RPATH": "@loader_path",
        "CMAKE_OSX_DEPLOYMENT_TARGET": "14.0",
    },
}
_SUFFIXES = (".so", ".dylib", ".dll")


def compile_into(libraries: Path, source: Path, work: Path) -> None:
    libraries.mkdir(parents=True)
    options = _EVERYWHERE | _BY_SYSTEM[sys.platform]
    has_variants = "GGML_BACKEND_DL" in options and platform.machine().lower() in ("x86_64", "amd64")
    features = {feature for its in _X86_VARIANTS.values() for feature in its}
    for name, its in _X86_VARIANTS.items() if has_variants else [("", ())]:
        switches = {f"GGML_{each}": "ON" if each in its else "OFF" for each in sorted(features) if has_variants}
        defined = [f"-D{key}={value}" for key, value in (options | switches).items()]
        subprocess.run(["cmake", "-S", source, "-B", work, *defined], check=True)
        jobs = str(os.cpu_count() or 1)
        subprocess.run(["cmake", "--build", work, "--config", "Release", "--parallel", jobs], check=True)
        for built in (each for each in (work / "bin").rglob("*") if each.suffix in _SUFFIXES):
            is_variant = name and built.stem.endswith("ggml-cpu")
            shutil.copy(built, libraries / (f"{built.stem}-{name}{built.suffix}" if is_variant else built.name))
