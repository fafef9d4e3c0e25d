"""The process in which the sandbox runs, so that nothing a program does can reach the product's own.

It reads a line of fuel and a request, and writes a line for each outcome and then one for the ending.
"""

import os
import queue
import subprocess
import sys
import threading
import time
from typing import Any

from wasmtime import Engine, Store, Trap, WasiConfig, WasmtimeError
from wasmtime.component import Component, Linker

from counterpanel_engine.sandbox import preparing
from counterpanel_models.system import children

_MEMORY_BYTES = 512 * 2**20
_TOLD_CHARS = 16 * 2**20
_THREAD_STACK_BYTES = 16 * 2**20
_TICK_SECONDS, _IDLE_TICKS, _IDLE_SECONDS = 0.5, 10, 0.02
_SLOWEST_FUEL_A_SECOND = 3 * 10**8


def _say(kind: str, rest: object = "") -> None:
    sys.stdout.buffer.write(f"{kind} {' '.join(str(rest).splitlines())}\n".encode(errors="replace"))
    sys.stdout.buffer.flush()


def _guard(fuel: int, finished: threading.Event) -> None:
    """Ends a wait, which burns no fuel. It goes by the processor's time, so that a busy machine does not set it off."""
    used = [time.process_time()]
    while not finished.wait(_TICK_SECONDS):
        used.append(time.process_time())
        is_idle = len(used) > _IDLE_TICKS and used[-1] - used[-_IDLE_TICKS] < _IDLE_SECONDS
        if is_idle or used[-1] - used[0] > 5 + fuel / _SLOWEST_FUEL_A_SECOND:
            _say("stuck")
            os._exit(1)


class _Interpreter:
    def __init__(self, engine: Engine, component: Component) -> None:
        self._engine, self._component, self._linker = engine, component, Linker(engine)
        self._told = 0
        self._linker.add_wasip2()
        with self._linker.root() as root:
            root.add_func("tell", self._tell)

    def run(self, fuel: int, request: str) -> None:
        self._told = 0
        with Store(self._engine) as store:
            # It is given no folder, variable, stream or address.
            store.set_wasi(WasiConfig())
            store.set_limits(memory_size=_MEMORY_BYTES)
            store.set_fuel(fuel)
            try:
                run: Any = self._linker.instantiate(store, self._component).get_func(store, "run")
                run(store, request)
            except (Trap, WasmtimeError) as trap:
                _say("spent" if store.get_fuel() == 0 else "deep" if "stack exhausted" in str(trap) else "stopped")
            else:
                _say("large" if self._told > _TOLD_CHARS else "done", fuel - store.get_fuel())

    def _tell(self, store: object, outcome: str) -> None:
        self._told += len(outcome) + 100
        if self._told <= _TOLD_CHARS:
            _say("outcome", outcome)


def _serve(requests: "queue.Queue[bytes]") -> None:
    try:
        engine = preparing.new_engine()
        if (component := preparing.load(engine)) is None:
            _say("building")
            command = children.own_module(preparing.__name__)
            built = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, **children.APART)
            if (component := preparing.load(engine)) is None:
                raise OSError(built.stderr.decode(errors="replace").strip()[-200:] or "it could not be built")
        interpreter = _Interpreter(engine, component)
        _say("ready")
        while True:
            fuel, request = requests.get().split()
            finished = threading.Event()
            threading.Thread(target=_guard, args=(int(fuel), finished), daemon=True).start()
            interpreter.run(int(fuel), request.decode())
            finished.set()
    except Exception as error:
        _say("failed", error)
    finally:
        os._exit(1)


def main() -> None:
    requests: queue.Queue[bytes] = queue.Queue()
    threading.stack_size(_THREAD_STACK_BYTES)
    threading.Thread(target=_serve, args=(requests,), daemon=True).start()
    for line in sys.stdin.buffer:
        requests.put(line)
    # The parent has gone, and a program may still be running.
    os._exit(0)


if __name__ == "__main__":
    main()
