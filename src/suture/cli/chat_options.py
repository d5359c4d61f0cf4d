"""The flags that `chat` and `run` share. Light to import, for `--help`."""

from dataclasses import dataclass
from typing import Annotated

import typer


def _repeated(flag: str, metavar: str, text: str) -> object:
    return typer.Option(flag, metavar=metavar, help=text)


Yes = Annotated[bool, typer.Option("--yes", "-y", help="Approve all that the agent does.")]
Allow = Annotated[
    list[str] | None,
    _repeated("--allow", "RULE", "Approve by rule, such as write or 'shell:pytest *'. Repeatable."),
]
Tools = Annotated[
    str | None,
    typer.Option(metavar="LIST", help="Only these tools (read,grep), or changes (+fetch,-shell)."),
]
Extensions = Annotated[
    list[str] | None,
    _repeated("--extension", "NAME=MODE", "Set an extension on, off or shadow. Repeatable."),
]
Calls = Annotated[
    str | None, typer.Option(metavar="HOW", help="Tool calls: auto, native or constrained.")
]
MaxTurns = Annotated[
    int | None, typer.Option(metavar="N", help="The most model turns for one request (20).")
]
Resume = Annotated[
    str | None, typer.Option(metavar="ID", help="Go on with a saved conversation, or with `last`.")
]
Trust = Annotated[
    bool,
    typer.Option("--trust", help="Trust this project's suture.toml to approve and start programs."),
]


@dataclass(frozen=True)
class Flags:
    model: str | None
    url: str | None
    yes: bool
    allow: list[str] | None
    tools: str | None
    extensions: list[str] | None
    calls: str | None
    max_turns: int | None
    resume: str | None
    trust: bool
