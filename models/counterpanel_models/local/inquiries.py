"""Single jobs for llama.cpp, each given to a worker that runs no model."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from counterpanel_models.errors import CounterpanelError, InputError
from counterpanel_models.local import gpu
from counterpanel_models.local.process import BrokenInstallation, Launch, WorkerDied, WorkerProcess
from counterpanel_models.port import Inspection, Model
from counterpanel_models.system import machine


def inspect_model(model: Model, system: str, prompt: str) -> Inspection:
    """Counts a prompt with the model's own template and vocabulary."""
    answer = _ask_once(Launch(model.ref), {"type": "inspect", "system": system, "prompt": prompt})
    if answer.pop("type") == "failed":
        raise InputError(f"{model.name} cannot be used: {answer['error']}. Download it again or pick another.")
    return Inspection(**answer)


def list_devices() -> list[gpu.Device]:
    answer = _ask_once(Launch(gpu_layers=None), {"type": "devices"})
    if answer["type"] == "failed":
        raise CounterpanelError(f"llama.cpp cannot start: {answer['error']}. Install it again.")
    return [gpu.Device(**device) for device in answer["devices"]]


def quantise(source: Path, target: Path, on_progress: Callable[[int, int], None]) -> None:
    """To Q4_K_M. `on_progress` may raise to stop it."""
    launch = Launch(str(source), threads=machine.threads())
    answer = _ask_once(launch, {"type": "quantise", "target": str(target)}, on_progress)
    if answer.get("type") == "failed":
        raise CounterpanelError(
            f"The model could not be quantised: {answer['error']}. Check the disk and try again; its download is kept."
        )


def _ask_once(
    launch: Launch, request: dict[str, Any], on_progress: Callable[[int, int], None] = lambda *_: None
) -> dict[str, Any]:
    worker, answer = WorkerProcess(launch), {}
    try:
        for answer in worker.request(request):
            if answer["type"] == "progress":
                on_progress(answer["done"], answer["total"])
    except BrokenInstallation as fault:
        raise CounterpanelError(f"{fault}.") from None
    except WorkerDied as death:
        answer = {"type": "failed", "error": str(death)}
    finally:
        worker.stop()
    return answer
