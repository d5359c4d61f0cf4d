"""Structured Specialist Harness: find, read and edit by function name, behind a syntax gate."""

from suture.bench.attempt import Attempt, Finish
from suture.bench.loop import tool_loop


def condition(attempt: Attempt) -> Finish:
    return tool_loop(attempt, ("list_functions", "get_function", "apply_edit"))
