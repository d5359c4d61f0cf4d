"""A condition is a function from an `Attempt` to a `Finish`, named by an entry point."""

from collections.abc import Callable
from importlib.metadata import entry_points
from typing import TYPE_CHECKING

from suture.errors import SutureError

if TYPE_CHECKING:
    from suture.bench.attempt import Attempt, Finish

GROUP = "suture.conditions"
Condition = Callable[["Attempt"], "Finish"]


def installed() -> list[str]:
    return sorted(entry_points(group=GROUP).names)


def load(name: str) -> Condition:
    try:
        condition: Condition = entry_points(group=GROUP)[name].load()
    except Exception as error:
        raise SutureError(
            f"The condition {name} can't be loaded ({type(error).__name__}: {error}). "
            'Reinstall the package that provides it, or take it out of "conditions".'
        ) from error
    return condition
