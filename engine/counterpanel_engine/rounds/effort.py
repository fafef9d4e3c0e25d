"""What each level of effort allows: how long models think, how often they read, and how much."""

from collections.abc import Sequence
from typing import Literal

from counterpanel_engine.rounds.seating import TINY_SIZE, is_able, size_of
from counterpanel_models.port import BYTES_A_TOKEN, Model
from counterpanel_models.system import machine

Effort = Literal["quick", "normal", "thorough"]
MOST_READINGS: dict[Effort, int] = {"quick": 2, "normal": 4, "thorough": 4}
MOST_PARTS: dict[Effort, int] = {"quick": 1, "normal": 3, "thorough": 12}
"""Of a long document."""
_READING_SECONDS: dict[Effort, int] = {"quick": 45, "normal": 180, "thorough": 900}
"""That each local model may spend on the user's files."""
_THOUGHT_SECONDS: dict[Effort, int] = {"quick": 0, "normal": 90, "thorough": 360}
_MOST_THOUGHT: dict[Effort, int] = {"quick": 0, "normal": 2000, "thorough": 6000}
_LEAST_THOUGHT = 300
"""In tokens. A shorter one would be cut off before it had got anywhere."""
_SMALL_ROOM, _LOCAL_ROOM, _REMOTE_ROOM = 4000, 150_000, 60_000
"""In characters. A small model loses its way in more."""
_ASSUMED_CONTEXT = 12_000


def thought_tokens(model: Model, effort: Effort) -> int:
    """For one reply."""
    # In a tiny model, thought adds much to the wait and little to the reading of a plan.
    if effort != "thorough" and size_of(model) < TINY_SIZE:
        return 0
    if not model.is_local:
        return _MOST_THOUGHT[effort]
    in_time = int(machine.speed_of(model).writing * _THOUGHT_SECONDS[effort])
    tokens = min(in_time, _MOST_THOUGHT[effort], (model.context or _ASSUMED_CONTEXT) // 4)
    return tokens if tokens >= _LEAST_THOUGHT else _LEAST_THOUGHT * (effort == "thorough")


def looks_twice(model: Model, effort: Effort) -> bool:
    """At a review's costs and needs, on which two small models seldom agree."""
    return effort != "quick" or is_able(model)


def tokens_to_read(model: Model, effort: Effort) -> int:
    """What a local model gets through in the time that the effort allows."""
    return int(machine.speed_of(model).reading * _READING_SECONDS[effort])


def room_to_read(readers: Sequence[Model], effort: Effort, other_tokens: int) -> int:
    """The characters of material that each of them can take in one prompt, beside `other_tokens`."""

    def room(model: Model) -> int:
        in_time = max(tokens_to_read(model, effort) // MOST_PARTS[effort] * BYTES_A_TOKEN, _SMALL_ROOM)
        usual = _SMALL_ROOM if not is_able(model) else min(in_time, _LOCAL_ROOM) if model.is_local else _REMOTE_ROOM
        free = (model.context or _ASSUMED_CONTEXT) - other_tokens - thought_tokens(model, effort) * model.is_local
        return min(usual, free * BYTES_A_TOKEN)

    return max(min(map(room, readers), default=_SMALL_ROOM), _SMALL_ROOM // 4)
