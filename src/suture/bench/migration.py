"""Format 1 of the results, in which the agent's runs had a form of their own."""

from typing import Any

import msgspec

_TRIAL_START = b'{"format":1,"version":'


class _Run(msgspec.Struct):
    solved: bool
    problem: str | None
    timed_out: bool
    seconds: float
    turns: int
    tool_calls: int
    tool_errors: int
    tokens_in: int
    tokens_out: int
    fired: int
    transcript: str


class _Trial(msgspec.Struct):
    version: str
    plan: str
    model: str
    extension: str | None
    task: str
    repeat: int
    runs: dict[str, _Run]


def is_torn_trial(line: bytes) -> bool:
    """The agent's runner left a line that a kill tore in the file, and went on below it."""
    return _TRIAL_START.startswith(line.strip()[: len(_TRIAL_START)])


def upgraded(line: dict[str, Any]) -> list[dict[str, Any]]:
    """The records of format 2 that a line of format 1 holds."""
    if "runs" not in line:
        return [line | {"format": 2}]
    trial = msgspec.convert(line, _Trial)
    return [
        {
            "format": 2,
            "scenario_id": f"{trial.plan}-{mode}-r{trial.repeat + 1}",
            "suite": "agent",
            "task": trial.task,
            "condition": mode,
            "repeat": trial.repeat + 1,
            "model": trial.model,
            "stop_reason": "timeout" if run.timed_out else "done",
            "correct": run.solved,
            "reason": run.problem,
            "latency_ms": round(run.seconds * 1000),
            "tokens_in": run.tokens_in,
            "tokens_out": run.tokens_out,
            "model_calls": run.turns,
            "tool_calls": run.tool_calls,
            "tool_errors": run.tool_errors,
            "extension": trial.extension,
            "fired": run.fired,
            "transcript": run.transcript,
            "version": trial.version,
        }
        for mode, run in trial.runs.items()
    ]
