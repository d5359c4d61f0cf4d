"""Codex has no error flag: a tool's outcome is read out of its output, in several encodings."""

import json
import re
from typing import Any

from suture.transcripts import events
from suture.transcripts.readers.lines import text_of

_EXIT = re.compile(r"^(?:Exit code:|Process exited with code) (-?\d{1,12})\b", re.MULTILINE)
_WALL = re.compile(r"^Wall time:? (\d{1,9}(?:\.\d+)?) seconds", re.MULTILINE)
_OUTPUT = re.compile(r"^Output:\n?", re.MULTILINE)
_REFUSED = re.compile(r"(?:patch|exec command) rejected|rejected by user|aborted by user")
_FAILED = re.compile(
    r"failed in sandbox|apply_patch verification failed|failed to parse function arguments"
    r"|execution error|unsupported (?:custom tool )?call|(?:exec_command|write_stdin) failed"
    r"|Script failed"
)


def parsed(value: Any) -> Any:
    """The object that a string of JSON spells, or else the value as it is."""
    if isinstance(value, str) and value.lstrip().startswith("{"):
        try:
            return json.loads(value)
        except (ValueError, RecursionError):
            pass
    return value


def item_type(item: dict[str, Any]) -> str:
    return str(item.get("type")).replace("_", "").lower()


def result(call_id: str, line: int, time: float, output: Any) -> events.Result:
    if isinstance(output, dict) and "content" in output:
        output = output["content"]
    text = json.dumps(output) if isinstance(output, dict) else text_of(output)
    code, seconds, printed = _unwrap(text)
    refused = code is None and _REFUSED.match(text) is not None
    error = bool(code) or refused or (code is None and _FAILED.match(text) is not None)
    return events.Result(call_id, line, text, error, time, seconds, refused, output=printed)


def _unwrap(text: str) -> tuple[Any, float | None, str]:
    """The exit code, the duration and what was printed."""
    wrapper = parsed(text) if '"metadata"' in text else None
    if isinstance(wrapper, dict) and isinstance(facts := wrapper.get("metadata"), dict):
        seconds = seconds_of(facts.get("duration_seconds"))
        return facts.get("exit_code"), seconds, text_of(wrapper.get("output"))
    # Only the header counts: a command may print "Exit code: 1" itself.
    mark = _OUTPUT.search(text, 0, 1000)
    header, printed = (text[: mark.start()], text[mark.end() :]) if mark else (text[:1000], text)
    code, wall = _EXIT.search(header), _WALL.search(header)
    return int(code[1]) if code else None, float(wall[1]) if wall else None, printed


def seconds_of(duration: Any) -> float | None:
    if isinstance(duration, dict):
        whole, nanos = seconds_of(duration.get("secs")), seconds_of(duration.get("nanos"))
        return None if whole is None else whole + (nanos or 0) / 1e9
    return float(duration) if isinstance(duration, int | float) and 0 <= duration < 1e9 else None
