"""Builds the bundle for this system into dist/. Needs Python 3.11+ and a C++ compiler.

    python3 packaging/build.py

llama.cpp is compiled once and kept in build/. Remove that folder after changing how it is compiled.
"""

import os
import platform
import re
import shutil
import subprocess
import sys
import sysconfig
import tomllib
import venv
from pathlib import Path

import portable_llama

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent
WORK, DIST = ROOT / "build", ROOT / "dist"
ENVIRONMENT = WORK / "venv"
SCRIPTS = Path(sysconfig.get_path("scripts", "venv", {"base": str(ENVIRONMENT)}))
PINNED = ROOT / "constraints.txt"


def run(program: str, *arguments: str | Path, **environment: str) -> None:
    subprocess.run([SCRIPTS / program, *arguments], check=True, cwd=ROOT, env=os.environ | environment)


def install(*packages: str | Path, **environment: str) -> None:
    run("uv", "pip", "install", "--python", ENVIRONMENT, "--constraint", PINNED.name, *packages, **environment)


def make_environment() -> None:
    if not shutil.which("uv", path=SCRIPTS):
        venv.create(ENVIRONMENT, with_pip=True, clear=True, symlinks=os.name != "nt")
        run("python", "-m", "pip", "install", "--quiet", "uv")
    os.environ["PATH"] = os.pathsep.join([str(SCRIPTS), os.environ.get("PATH", "")])
    install("--group", "bundle")


def fetch_llama_source() -> Path:
    version = re.findall(r"^llama-cpp-python==(\S+)", PINNED.read_text(encoding="utf-8"), re.MULTILINE)[0]
    source = WORK / f"llama_cpp_python-{version}"
    if not source.exists():
        only_source = ["--no-deps", "--no-binary", ":all:", "--no-build-isolation"]
        run("python", "-m", "pip", "download", "--quiet", *only_source, "-d", WORK, f"llama-cpp-python=={version}")
        shutil.unpack_archive(f"{source}.tar.gz", WORK)
    return source


def compile_llama(source: Path) -> Path:
    libraries, unfinished = source / "portable", source / "portable.partial"
    if not libraries.exists():
        shutil.rmtree(unfinished, ignore_errors=True)
        portable_llama.compile_into(unfinished, source / "vendor" / "llama.cpp", WORK / "llama")
        unfinished.rename(libraries)
    return libraries


def archive() -> Path:
    version = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]["version"]
    system = {"darwin": "macos", "win32": "windows"}.get(sys.platform, sys.platform)
    name = DIST / f"counterpanel-{version}-{system}-{platform.machine().lower()}"
    folder = "Counterpanel.app" if sys.platform == "darwin" else "counterpanel"
    # A zip file would lose links and permissions.
    return Path(shutil.make_archive(str(name), "zip" if sys.platform == "win32" else "gztar", DIST, folder))


def main() -> None:
    make_environment()
    source = fetch_llama_source()
    libraries = compile_llama(source)
    # The bindings alone: the package's own build would be for this processor.
    install("--no-deps", source, CMAKE_ARGS="-DLLAMA_BUILD=OFF")
    install("--reinstall-package", "counterpanel", ".")
    folders: list[str | Path] = ["--workpath", WORK / "pyinstaller", "--distpath", DIST]
    run("pyinstaller", "--noconfirm", *folders, HERE / "counterpanel.spec", "--", source, libraries)
    made = archive()
    print(f"{made}: {made.stat().st_size / 1e6:.0f} MB")


if __name__ == "__main__":
    main()
