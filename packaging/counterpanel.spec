# PyInstaller's specification, for Linux, macOS and Windows. build.py runs it.
import shutil
import sys
from importlib.metadata import files, version
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_dynamic_libs, collect_submodules, copy_metadata

here = Path(SPECPATH)
sys.path.insert(0, str(here))
import licences

llama_source, llama_libraries = map(Path, sys.argv[1:3])
drawn_icon = here.parent / "resources" / "counterpanel_resources" / "window" / "counterpanel.svg"


def joined(collect, *packages):
    return [each for package in packages for each in collect(package)]


def icon():
    from PySide6.QtCore import QSize
    from PySide6.QtGui import QImageReader

    reader, path = QImageReader(str(drawn_icon)), str(Path(workpath, "icon.png"))
    reader.setScaledSize(QSize(512, 512))
    if not reader.read().save(path):
        raise SystemExit(f"The icon could not be drawn: {reader.errorString()}")
    return path


image = icon()
found = Analysis(
    [str(here / "entry.py")],
    binaries=[
        *((str(each), "llama_cpp/lib") for each in llama_libraries.iterdir()),
        *collect_dynamic_libs("pypdfium2_raw"),
        # The usual patterns would miss _libwasmtime.so.
        *collect_dynamic_libs("wasmtime", search_patterns=["*.so", "*.dylib", "*.dll"]),
    ],
    datas=[
        *joined(collect_data_files, "counterpanel_resources", "py3langid", "pint", "docx", "pypdfium2", "pypdfium2_raw"),
        *collect_data_files("chardet"),
        # These look up their own version or their plug-ins.
        *joined(copy_metadata, "counterpanel", "llama-cpp-python", "llguidance", "httpx2", "httpcore2", "keyring"),
        *copy_metadata("opentelemetry-api"),
        *joined(copy_metadata, "wasmtime", "componentize-py"),
    ],
    # These import modules by name.
    hiddenimports=[
        *joined(collect_submodules, "counterpanel", "counterpanel_engine", "counterpanel_models", "counterpanel_resources"),
        "anyio._backends._asyncio",
        *joined(collect_submodules, "chardet", "componentize_py", "filelock", "keyring.backends"),
        *(each.name.partition(".")[0] for each in files("chardet") if "__mypyc" in each.name),
        "counterpanel_models.local.worker.__main__",
    ],
    excludes=["PIL", "tkinter", "setuptools", "pip", "readline", "PySide6.QtNetwork", "hf_xet"],
    # python-docx and wasmtime reach files through the folders of their modules. The sandbox is built from its sources.
    module_collection_mode={"docx": "pyz+py", "wasmtime": "pyz+py", "counterpanel_engine.sandbox": "pyz+py"},
)
# These name the folder in which it was built.
found.datas = [each for each in found.datas if not each[0].endswith("direct_url.json")]
modules = PYZ(found.pure)


def program(name, console):
    shown = None if sys.platform == "linux" else image
    return EXE(modules, found.scripts, exclude_binaries=True, name=name, console=console, icon=shown, upx=False)


programs = [program("counterpanel", console=sys.platform != "darwin")]
if sys.platform == "win32":
    programs.append(program("counterpanel-window", console=False))

held = [Path(source) for _, source, kind in found.pure + found.binaries + found.datas if source and kind != "SYMLINK"]
gathered = Path(workpath, "licences")
licences.gather(gathered, held, llama_source / "vendor" / "llama.cpp")

if sys.platform == "darwin":
    folder = COLLECT(*programs, found.binaries, found.datas, Tree(str(gathered), "licences"), name="counterpanel")
    BUNDLE(folder, name="Counterpanel.app", icon=image, bundle_identifier="counterpanel", version=version("counterpanel"))
else:
    folder = Path(COLLECT(*programs, found.binaries, found.datas, name="counterpanel", upx=False).name)
    shutil.copytree(gathered, folder / "licences")
    shutil.copy(here.parent / "LICENSE", folder)
    if sys.platform == "linux":
        for each in (here / "counterpanel.desktop", here / "add-to-menu", drawn_icon):
            shutil.copy(each, folder)
