"""Whether two statements may trade places, in any language."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Step:
    """What one statement of a file or class does when it is reached."""

    line: int
    binds: frozenset[str] = frozenset()
    """The names that exist only from here on."""
    reads: frozenset[str] = frozenset()
    """The names that it needs at once."""
    defines: frozenset[str] = frozenset()
    """Like `binds`, with the names that can be used from anywhere."""
    mentions: frozenset[str] = frozenset()
    """Like `reads`, with the names in its functions' bodies."""
    runs: bool = False
    """It calls what it reads, and so needs whatever that mentions."""
    acts: bool = False
    """It may change something other than the names that it binds."""
    observes: bool = False
    """Its result may depend on such a change."""
    counted: bool = False
    """Its position among the others of its kind has a meaning, as a field's or an enumerator's."""


def needs(step: Step, steps: Iterable[Step]) -> set[str]:
    definitions: dict[str, list[Step]] = {}
    for each in steps if step.runs else ():
        for name in each.defines:
            definitions.setdefault(name, []).append(each)
    found = set(step.reads)
    waiting = list(found)
    while waiting:
        for each in definitions.pop(waiting.pop(), ()):
            waiting += each.mentions - found
            found |= each.mentions
    return found


def conflict(first: Step, second: Step, steps: Sequence[Step]) -> str:
    """Why `second` can't come before `first`, or "". `steps` are all those of the file."""
    if first.binds and (shared := first.binds & (second.binds | needs(second, steps))):
        return f"line {second.line} depends on {min(shared)} from line {first.line}"
    if shared := second.binds & first.reads:
        return f"line {first.line} needs what {min(shared)} means before line {second.line}"
    if first.counted and second.counted:
        return f"lines {first.line} and {second.line} take their meaning from their order"
    if (first.acts and (second.acts or second.observes)) or (first.observes and second.acts):
        return (
            f"lines {first.line} and {second.line} run in that order, and one may affect the other"
        )
    return ""


def crossing(steps: Sequence[Step], moved: Sequence[Step], line: int) -> str:
    """Why the `moved` steps can't go to just above `line`, or ""."""
    for step in moved:
        for other in (each for each in steps if each not in moved):
            down, up = step.line < other.line < line, line <= other.line < step.line
            pair = (step, other) if down else (other, step)
            if (down or up) and (why := conflict(*pair, steps)):
                return why
    return ""
