"""Gathers the licences of what a bundle really holds."""

import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from importlib import metadata
from pathlib import Path
from urllib.request import urlretrieve

_LICENCE_FILE = re.compile(r"licen[cs]e|copying|notice", re.IGNORECASE)
_SYSTEM_TEXTS = Path("/usr/share/common-licenses")
_OPENING = """Counterpanel holds the software below. Each folder here has the licence texts that came with it.

Qt and PySide6 are used unchanged under the GNU Lesser General Public License, version 3. They are separate libraries in
this bundle, which you may replace. Their source is at https://download.qt.io/official_releases/.
"""


def gather(target: Path, bundled: Iterable[Path], llama_source: Path) -> None:
    """`bundled` are the files that went in, where they were found."""
    files = {path.resolve() for path in bundled}
    shutil.rmtree(target, ignore_errors=True)
    target.mkdir(parents=True)
    lines = [_OPENING]
    qt = ("Qt", "LGPL-3.0", _qt_texts(target.parent))
    for name, terms, texts in [qt, *_fixed(llama_source), *_of_packages(files), *_of_system_libraries(files)]:
        lines.append(f"{name}: {terms}")
        for number, text in enumerate(texts):
            folder = target / name.split()[0]
            folder.mkdir(exist_ok=True)
            shutil.copyfile(text, folder / (f"{number}-{text.name}" if (folder / text.name).exists() else text.name))
    (target / "README.txt").write_text("\n".join(lines) + "\n", encoding="utf-8")


def _qt_texts(folder: Path) -> list[Path]:
    """PySide6's wheels come without them."""
    if _SYSTEM_TEXTS.exists():
        return [_SYSTEM_TEXTS / "LGPL-3", _SYSTEM_TEXTS / "GPL-3"]
    names = ("lgpl-3.0.txt", "gpl-3.0.txt")
    return [Path(urlretrieve(f"https://www.gnu.org/licenses/{name}", folder / name)[0]) for name in names]


def _fixed(llama_source: Path) -> Iterator[tuple[str, str, list[Path]]]:
    python = [Path(sysconfig.get_path("stdlib"), "LICENSE.txt"), Path(sys.base_prefix, "LICENSE.txt")]
    yield f"Python {sys.version.split()[0]}", "PSF-2.0", [each for each in python if each.exists()]
    yield "CPython for WebAssembly", "PSF-2.0, as in Python's folder; componentize-py holds it for the sandbox", []
    yield "llama.cpp", "MIT", [llama_source / "LICENSE", *sorted(llama_source.glob("licenses/*"))]
    if _SYSTEM_TEXTS.exists():
        yield "common-licenses", "the full texts to which other folders refer", sorted(_SYSTEM_TEXTS.iterdir())


def _of_packages(files: set[Path]) -> Iterator[tuple[str, str, list[Path]]]:
    for package in sorted(metadata.distributions(), key=lambda each: each.name.lower()):
        its = {str(each): Path(str(each.locate())).resolve() for each in package.files or ()}
        if files.intersection(its.values()):
            texts = [path for name, path in its.items() if _LICENCE_FILE.search(name) and ".py" not in path.suffix]
            yield f"{package.name} {package.version}", _terms(package), texts


def _terms(package: metadata.Distribution) -> str:
    fields = package.metadata
    classified = [each.split(" :: ")[-1] for each in fields.get_all("Classifier", []) if each.startswith("License")]
    stated = [*fields.get_all("License-Expression", []), *classified, *fields.get_all("License", [])]
    return next((each.strip().splitlines()[0] for each in stated if each.strip()), "see its folder")


def _of_system_libraries(files: set[Path]) -> Iterator[tuple[str, str, list[Path]]]:
    """PyInstaller takes these from the machine that builds. Only Debian and its kin say where their terms are."""
    libraries = [path for path in files if path.is_relative_to("/usr/lib") and ".so" in path.suffixes]
    if libraries and shutil.which("dpkg-query"):
        patterns = [f"*/{path.parent.name}/{path.name}" for path in libraries]
        found = subprocess.run(["dpkg-query", "--search", *patterns], capture_output=True, text=True, check=False)
        for name in sorted({line.partition(":")[0] for line in found.stdout.splitlines()}):
            text = Path("/usr/share/doc", name, "copyright")
            yield name, "a system library; see its folder", [text] if text.exists() else []
