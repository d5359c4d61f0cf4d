"""What the gates refuse and what they say, for every language. A parser only supplies facts."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from suture.errors import Refused
from suture.source.model import Gate, GateRefused, Op, Problem

FILE_HEADER = re.compile(
    r"^#!|coding[:=]|copyright|licen[cs]e|\(c\) \d|\u00a9|@(?:file|flow|jsx|module|generated)"
    r"|@ts-(?:no)?check|^/// *<|^//(?:go:| \+)build|do not edit|eslint-(?:env|disable(?!-))"
    r"|^/\* *(?:global|jshint)\b|^# *(?:ruff|flake8|mypy|pyright|pylint|type):",
    re.IGNORECASE,
)
"""What shows that a comment at the top is about the file, and not about the first definition."""


@dataclass(frozen=True)
class Piece:
    """One outermost statement of new code."""

    text: str
    names: Sequence[str] = ()
    """What it defines."""
    is_import: bool = False

    @property
    def quoted(self) -> str:
        return "`" + self.text.strip().partition("\n")[0][:80] + "`"


def refuse_shape(message: str, allow: Collection[Gate]) -> None:
    if Gate.SHAPE not in allow:
        raise GateRefused(Problem(Gate.SHAPE, message))


def check_replacement(
    wanted: Sequence[str], pieces: Sequence[Piece], allow: Collection[Gate]
) -> None:
    """A replacement defines what it replaces, and holds nothing else."""
    listed = ", ".join(wanted)
    match = next((each for each in pieces if set(each.names) >= set(wanted)), None)
    if match is None:
        refuse_shape(
            f"The new code must define {listed}, but it starts with {pieces[0].quoted}. "
            f"Send the whole of {listed}, under that name.",
            allow,
        )
    elif extra := next((each for each in pieces if each is not match), None):
        refuse_shape(
            f"The new code holds {extra.quoted} as well as {listed}. Send only {listed}; "
            f"anything else is a separate {Op.ADD_IMPORT if extra.is_import else Op.INSERT_AFTER}.",
            allow,
        )


def check_insertion(op: Op, strays: Sequence[Piece], allow: Collection[Gate]) -> None:
    """`strays` are the pieces that are no definitions."""
    if strays:
        other = Op.ADD_IMPORT if strays[0].is_import else Op.ADD_STATEMENT
        refuse_shape(
            f"{op} takes definitions, such as functions, types and constants, and "
            f"{strays[0].quoted} is none. Leave it out, or use {other}.",
            allow,
        )


def refuse_nesting(name: str, allow: Collection[Gate]) -> None:
    refuse_shape(f"The new code defines {name} again, inside itself. Send only what is new.", allow)


def only_comments() -> Refused:
    return Refused("The new code holds only comments. Write the code itself.")


def only_imports(language: str) -> Refused:
    return Refused(f"add_import takes only import statements, as {language} writes them.")


def shares_line(name: str, line: int) -> Refused:
    return Refused(f"{name} shares line {line} with other code. Put it on a line of its own first.")


def crowded_line(line: int) -> Refused:
    return Refused(f"Line {line} holds several statements. Split it first.")


def defines_others(name: str, others: Iterable[str]) -> Refused:
    listed = ", ".join(others)
    return Refused(f"The statement that defines {name} also defines {listed}. Split it first.")


def decorators_left_out(name: str, left_out: Iterable[str]) -> GateRefused:
    """Their order matters, so a partial list can't be completed by guessing."""
    message = f"The new code leaves out {', '.join(left_out)}. Repeat all that {name} has."
    return GateRefused(Problem(Gate.DECORATOR, message))


def syntax_error(file: str, where: str) -> Problem:
    return Problem(None, f"{file} would have a syntax error: {where}. Fix that line.")


def duplicates(before: Counter[str], after: Counter[str]) -> Iterator[Problem]:
    """Each counts how often a name is defined although it already was."""
    for name in after - before:
        message = f"{name} would be defined twice. Replace the existing one, or use a new name."
        yield Problem(Gate.DUPLICATE, message, name)


def hides(name: str, what: str) -> Problem:
    message = f"The import of {name} would hide {what}, which this file uses. Qualify or alias it."
    return Problem(Gate.DUPLICATE, message, name)


def placeholders(
    before: Iterable[str], after: Iterable[str], real: Collection[str], stubs: Mapping[str, str]
) -> Iterator[Problem]:
    """Stand-ins on the changed lines, and `stubs` (by label) in place of bodies that were real."""
    found = Counter(after)
    emptied = [stub for label, stub in stubs.items() if label in real]
    for each in [*(found - Counter(before) if found else ()), *emptied]:
        message = (
            f"`{each.strip()}` stands in for code. Write that code out in full, and drop the line."
        )
        yield Problem(Gate.PLACEHOLDER, message)
