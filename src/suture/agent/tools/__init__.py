"""The agent's tools, and which of them are on."""

from collections.abc import Callable, Sequence

from suture.agent.ordering import EDITORS
from suture.agent.tools import change, fetch, files, fix, search, shell, symbols
from suture.errors import SutureError

BUILT_IN: Sequence[Callable[..., str]] = (
    *(shell.shell, symbols.outline, symbols.show, change.change, fix.fix, symbols.apply),
    *(files.read, files.edit, files.write, search.grep, search.find, search.ls, fetch.fetch),
)
DEFAULT = [it.__name__ for it in BUILT_IN if it is not fetch.fetch]


def usable(on: set[str]) -> set[str]:
    """`fix` runs commands and writes, so turning either off turns it off too."""
    return on if "shell" in on and not on.isdisjoint(EDITORS) else on - {"fix"}


def chosen(wanted: Sequence[str], known: Sequence[str], default: Sequence[str]) -> set[str]:
    """Plain names replace the default set; `+name` and `-name` alter it."""
    for name in _named(wanted):
        if name not in map(str.lower, known):
            raise SutureError(f"There is no tool named {name}. The tools are: {', '.join(known)}.")
    return {name for name in known if _is_on(name.lower(), wanted, name in default)}


def then(first: Sequence[str] | None, second: Sequence[str]) -> list[str]:
    """One list that means the first, followed by the second."""
    if first is None or not _alters(second):
        return list(second)
    return [*first, *second] if first else [it[1:] for it in second if it.startswith("+")]


def beyond(wanted: Sequence[str] | None, allowed: Sequence[str] | None) -> list[str]:
    """The tools that one list turns on and the other doesn't. None is the default set."""
    names = dict.fromkeys([*DEFAULT, *_named(wanted or ()), *_named(allowed or ())])
    usual = {name: name in DEFAULT or "__" in name for name in names}  # MCP tools start on
    return [n for n in names if _is_on(n, wanted, usual[n]) and not _is_on(n, allowed, usual[n])]


def _named(wanted: Sequence[str]) -> list[str]:
    return [name.strip().lstrip("+-").lower() for name in wanted if name.strip()]


def _alters(wanted: Sequence[str]) -> bool:
    return bool(wanted) and all(name.strip()[:1] in "+-" for name in wanted)


def _is_on(name: str, wanted: Sequence[str] | None, by_default: bool) -> bool:
    mentions = [it.strip() for it in wanted or () if _named([it]) == [name]]
    if mentions:
        return not mentions[-1].startswith("-")
    return by_default and (wanted is None or _alters(wanted))
