"""When to ask a model to send its independent tool calls together."""

from collections.abc import Sequence

RUN = 3
TEXT = "If your next tool calls do not depend on each other, send them together in one turn."


def due(calls_per_turn: Sequence[int]) -> bool:
    """Whether the next request gets the nudge, given each model turn's number of tool calls
    since the user last spoke."""
    return list(calls_per_turn[-RUN:]) == [1] * RUN
