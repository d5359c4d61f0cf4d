"""Find the extensions by entry point, ours and other packages' alike, and start them."""

import inspect
from collections.abc import Callable, Mapping
from importlib.metadata import entry_points
from typing import Any

from suture.agent.extensions.base import Extension, Mode
from suture.agent.history import History
from suture.errors import SutureError

GROUP = "suture.extensions"

# The first sees a call first and its result last. Times must include the other hooks, the others
# must see repaired arguments, and the date must end the system prompt.
_FIRST = ("latency-metrics", "mcp-arg-coerce", "context-economy")
_LAST = ("batch-nudge", "agent-md-date")


def load(
    modes: Mapping[str, Mode], history: History, say: Callable[[str], None], **offered: Any
) -> dict[str, Extension]:
    """Each extension is given those of `offered` that its constructor names."""
    points = {point.name: point for point in entry_points(group=GROUP)}
    if unknown := sorted(modes.keys() - points.keys()):
        raise SutureError(f"There is no extension {unknown[0]}. There are: {', '.join(points)}.")
    order = [*_FIRST, *sorted(points.keys() - {*_FIRST, *_LAST}), *_LAST]
    loaded: dict[str, Extension] = {}
    for name in (name for name in order if name in points):
        try:
            kind = points[name].load()
            if not issubclass(kind, Extension) or kind.label != name:
                raise TypeError(f"it must be an Extension whose label is {name}")
            wanted = {k: v for k, v in offered.items() if k in inspect.signature(kind).parameters}
            extension = kind(mode=modes.get(name), transcript=history.transcript, say=say, **wanted)
            extension.turn = history.turns
            extension.resume([it for it in history.decisions if it.extension == name])
            loaded[name] = extension
        except Exception as error:
            say(f"{name} could not start and is left out ({type(error).__name__}: {error}).")
    return loaded
