"""The five requests that are commands, and need no model."""

import re

from suture.source import supply

_NAME = r"`?([^\W\d][\w$]*(?:(?:\.|::|#)\w+)*)(?:\(\))?`?"
_COMMANDS = {
    rf"rename {_NAME} to {_NAME}": "rename {} to {}",
    rf"delete {_NAME}": "delete {}",
    rf"move {_NAME} to `?([\w./-]+\.\w+)`?": "move {} to {}",
    r"import `?([\w./:]*\w)`?": "import {}",
    rf"where is {_NAME}": "find {}",
}


def step_line(request: str) -> str:
    """The request as a line of a plan if it is exactly a command, or else ""."""
    text = " ".join(request.split())
    for pattern, line in _COMMANDS.items():
        if found := re.fullmatch(rf"{pattern}[.?]?", text, re.IGNORECASE):
            return line.format(*found.groups())
    return ""


def file_to_go(request: str) -> str:
    """The path in a request that is exactly `delete`, `rename` or `move` of a file, or else ""."""
    form = r"(?i)(?:delete|rename|move) `?(\S+\.\w+)`?(?: to \S+)?\.?"
    found = re.fullmatch(form, " ".join(request.split()))
    return found[1] if found else ""


def import_statement(name: str, language: str) -> str:
    """How a language imports the module or member of this name."""
    if language == "Python":
        return supply.statement_for(name)
    short = re.split(r"[./]", name)[-1]
    forms = {
        "Go": f'import "{name}"',
        "Rust": f"use {name};",
        "Java": f"import {name};",
        "C": f"#include <{name.removesuffix('.h')}.h>",
    }
    return forms.get(language, f'import * as {short} from "{name}";')
