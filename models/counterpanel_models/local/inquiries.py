"""Single questions to llama.cpp, each put to a worker that loads no weights."""

from typing import Any

from counterpanel_models.errors import CounterpanelError, InputError
from counterpanel_models.local import gpu
from counterpanel_models.local.process import Launch, WorkerDied, WorkerProcess
from counterpanel_models.port import Inspection, Model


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


def _ask_once(launch: Launch, request: dict[str, Any]) -> dict[str, Any]:
    worker = WorkerProcess(launch)
    try:
        (answer,) = worker.request(request)
    except WorkerDied as death:
        answer = {"type": "failed", "error": str(death)}
    finally:
        worker.stop()
    return answer
