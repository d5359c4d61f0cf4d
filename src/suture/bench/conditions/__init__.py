"""A condition is a function from an `Attempt` to a `Finish`, ours or named by an entry point."""

from collections.abc import Callable
from importlib.metadata import EntryPoint, entry_points
from typing import TYPE_CHECKING

from suture.errors import SutureError

if TYPE_CHECKING:
    from suture.bench.attempt import Attempt, Finish

GROUP = "suture.conditions"
Condition = Callable[["Attempt"], "Finish"]

_SINGLE = ("control", "structure", "aider", "alone", "guided")
_BUILT_IN = {
    **{name: f"{name}:condition" for name in _SINGLE},
    **{name: f"loops:{name}" for name in ("tools_raw", "harness")},
    **dict.fromkeys(("command", "baseline", "guided_run"), "commands:edit"),
    **dict.fromkeys(("default", "on", "off"), "commands:agent"),
}


def _known() -> dict[str, EntryPoint]:
    own = {name: EntryPoint(name, f"{__name__}.{it}", GROUP) for name, it in _BUILT_IN.items()}
    return {point.name: point for point in entry_points(group=GROUP)} | own


def installed() -> list[str]:
    return sorted(_known())


def load(name: str) -> Condition:
    try:
        condition: Condition = _known()[name].load()
    except Exception as error:
        raise SutureError(
            f"The condition {name} can't be loaded ({type(error).__name__}: {error}). "
            'Reinstall the package that provides it, or take it out of "conditions".'
        ) from error
    return condition
