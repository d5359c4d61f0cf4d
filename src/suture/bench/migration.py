"""Format 1 of the results, in which the agent's runs had a form of their own."""

from typing import Any

_TRIAL_START = b'{"format":1,"version":'
_RENAMED = {"solved": "correct", "problem": "reason", "turns": "model_calls"}


def is_torn_trial(line: bytes) -> bool:
    """The agent's runner left a line that a kill tore in the file, and went on below it."""
    return _TRIAL_START.startswith(line.strip()[: len(_TRIAL_START)])


def upgraded(line: dict[str, Any]) -> list[dict[str, Any]]:
    """The records of format 2 that a line of format 1 holds."""
    if "runs" not in line:
        return [line | {"format": 2}]
    return [
        {
            **line,
            **{_RENAMED.get(key, key): value for key, value in run.items()},
            "format": 2,
            "scenario_id": f"{line['plan']}-{mode}-r{line['repeat'] + 1}",
            "suite": "agent",
            "condition": mode,
            "repeat": line["repeat"] + 1,
            "stop_reason": "timeout" if run["timed_out"] else "done",
            "latency_ms": round(run["seconds"] * 1000),
        }
        for mode, run in line["runs"].items()
    ]
