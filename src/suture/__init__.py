"""Makes a small local model a dependable code editor. The public API is what `__all__` lists."""

from typing import TYPE_CHECKING

from suture.errors import Refused, SutureError
from suture.version import __version__

if TYPE_CHECKING:
    from suture.api import Edit, apply, outline, show, undo
    from suture.source.model import Symbol

__all__ = [
    "Edit",
    "Refused",
    "SutureError",
    "Symbol",
    "__version__",
    "apply",
    "outline",
    "show",
    "undo",
]


def __getattr__(name: str) -> object:
    # The engine is imported on first use, so that `suture --help` doesn't wait for it.
    if name not in __all__:
        raise AttributeError(f"module 'suture' has no attribute {name!r}")
    import suture.api

    return getattr(suture.api, name)
