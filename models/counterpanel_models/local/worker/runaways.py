"""Replies that would only run on to their limit, and be rejected there."""

import re

_LOOP_PROBE_CHARS, _LOOP_REPEATS, _SHORTEST_LOOP_CHARS = 40, 4, 300
_LONGEST_LOOP_CHARS = 2000
_LIST_NUMBER = re.compile(r"\n(?:Step )?\d+[.):]")
_LONGEST_ASIDE_CHARS = 1600
"""About twice the room that a form leaves for a program."""


def is_looping(reply: str) -> bool:
    """Whether it has ended in the same words many times over."""
    reply = _LIST_NUMBER.sub("\n", reply[-_LONGEST_LOOP_CHARS:])
    probe = reply[-_LOOP_PROBE_CHARS:]
    period = len(reply) - len(probe) - reply.rfind(probe, 0, len(reply) - 1)
    span = max(_LOOP_REPEATS * period, _SHORTEST_LOOP_CHARS)
    return len(reply) >= span and reply[period - span :] == reply[-span:-period]


def is_lost_in_code(argument: str) -> bool:
    """Whether a short program that should back one point is taking the room of all the others."""
    *before, last = argument.split("```")
    return len(before) % 2 == 1 and len(last) > _LONGEST_ASIDE_CHARS
