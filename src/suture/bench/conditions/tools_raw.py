"""Raw Line-Editing Loop: search, read and overwrite by line number, with no check."""

from suture.bench.attempt import Attempt, Finish
from suture.bench.loop import tool_loop


def condition(attempt: Attempt) -> Finish:
    return tool_loop(attempt, ("find_text", "read_lines", "replace_lines"))
