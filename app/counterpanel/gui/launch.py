"""Opens the window, or says what the system lacks. Qt itself would abort."""

import ctypes
import os
import shutil
import signal
import sys
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from counterpanel_models.errors import CounterpanelError

if TYPE_CHECKING:
    from PySide6.QtWidgets import QApplication

_INSTALL_COMMANDS = {
    "apt-get": "sudo apt-get install libegl1 libgl1 libglib2.0-0 libdbus-1-3 libfontconfig1 libxkbcommon0 "
    "libxkbcommon-x11-0 libxcb-cursor0 libxcb-icccm4 libxcb-keysyms1 libxcb-shape0",
    "dnf": "sudo dnf install mesa-libEGL mesa-libGL glib2 dbus-libs fontconfig libxkbcommon-x11 xcb-util-cursor "
    "xcb-util-keysyms xcb-util-wm",
    "pacman": "sudo pacman -S libglvnd glib2 dbus fontconfig libxkbcommon-x11 xcb-util-cursor xcb-util-keysyms "
    "xcb-util-wm",
}


def open_window() -> int:
    try:
        from PySide6.QtCore import QLibraryInfo, QTimer

        import_module("PySide6.QtWidgets")
        if sys.platform == "linux" and _needs_x11():
            ctypes.CDLL(str(Path(QLibraryInfo.path(QLibraryInfo.LibraryPath.PluginsPath), "platforms", "libqxcb.so")))
    except (ImportError, OSError) as error:
        raise CounterpanelError(missing_library(error)) from None
    from counterpanel.gui.state import WindowState
    from counterpanel.gui.window import MainWindow

    application = make_application()
    window = MainWindow(WindowState.load())
    window.show()
    signal.signal(signal.SIGINT, lambda *_: application.exit(130))
    # Python sees a signal only while it is running.
    heartbeat = QTimer(interval=200)
    heartbeat.timeout.connect(lambda: None)
    heartbeat.start()
    code = application.exec()
    window.stop_work()
    return code


def make_application() -> "QApplication":
    from PySide6.QtWidgets import QApplication

    # Python's usual 5 ms turns would let a busy thread hold up every call that Qt makes.
    sys.setswitchinterval(0.0005)
    application = QApplication(["Counterpanel"])
    application.setStyle("Fusion")
    application.setDesktopFileName("counterpanel")
    return application


def _needs_x11() -> bool:
    if platform := os.environ.get("QT_QPA_PLATFORM"):
        uses_x11 = platform.startswith("xcb")
    else:
        uses_x11 = not os.environ.get("WAYLAND_DISPLAY")
    if uses_x11 and not os.environ.get("DISPLAY"):
        raise CounterpanelError("There is no display to open the window on. See `counterpanel --help` for commands.")
    return uses_x11


def missing_library(error: Exception) -> str:
    manager = next(filter(shutil.which, _INSTALL_COMMANDS), "apt-get")
    remedy = (
        f"Install it with:\n  {_INSTALL_COMMANDS[manager]}"
        if sys.platform == "linux"
        else "Install Counterpanel again."
    )
    return f"The window needs a system library that is missing ({error}). {remedy}"
