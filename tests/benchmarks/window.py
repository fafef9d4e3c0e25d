"""How soon the window is up, and the longest that its event loop stalls.

    python tests/benchmarks/window.py MODEL.gguf

It needs a display. Start-up is from launching Python to the first paint, the median of 5, with
bytecode compiled as `./run` leaves it. A stall is the longest gap
between ticks of a 5 ms timer: while four specialists stream from the model and the report opens, and while a history
of 10,000 runs is loaded and scrolled.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from itertools import pairwise

from PySide6.QtCore import QEventLoop, Qt, QTimer

from counterpanel.gui.launch import make_application
from counterpanel.gui.state import WindowState
from counterpanel.gui.window import MainWindow
from counterpanel.service import history
from counterpanel_engine.store.listing import RunSummary

FIRST_PAINT = """
import os
from counterpanel.cli.main import main
from counterpanel.gui.window import MainWindow
MainWindow.paintEvent = lambda *_: os._exit(0)
main([])
"""


def seconds_to_first_paint():
    started = time.monotonic()
    subprocess.run([sys.executable, "-c", FIRST_PAINT], check=True)
    return time.monotonic() - started


def longest_stall(done):
    loop, timer, ticks = QEventLoop(), QTimer(interval=5, timerType=Qt.TimerType.PreciseTimer), [time.monotonic()]
    timer.timeout.connect(lambda: (ticks.append(time.monotonic()), done() and loop.quit()))
    timer.start()
    loop.exec()
    timer.stop()
    return f"{1000 * max(later - earlier for earlier, later in pairwise(ticks)):.0f} ms"


def main():
    print(f"start-up: {statistics.median(seconds_to_first_paint() for _ in range(5)):.2f} s", flush=True)
    application, window = make_application(), MainWindow(WindowState(welcomed=True))
    window.show()
    window.composer.example.click()
    window.composer.seats.set_references([sys.argv[1]])
    longest_stall(window.composer.plan.start.isEnabled)
    window.composer.plan.start.click()
    print("a review streams:", longest_stall(lambda: window.runs.current is None), flush=True)
    shown = lambda: not window.run_page.report.document().isEmpty()  # noqa: E731
    settled = time.monotonic() + 2
    print("its report opens:", longest_stall(lambda: shown() and time.monotonic() > settled))
    # The store's own speed has a benchmark of its own.
    history.summaries = lambda: [
        RunSummary(
            str(n), "review", "completed", "GO", f"Should we renew lease {n} on the second shop?", "2026-01-01T00:00Z"
        )
        for n in range(10_000)
    ]
    window.sidebar.history.refresh()
    bar = window.sidebar.history.list.verticalScrollBar()
    print("a history scrolls:", longest_stall(lambda: bar.setValue(bar.value() + 20) or bar.value() > 9_900))
    window.close()
    application.quit()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["COUNTERPANEL_HOME"] = home
        main()
