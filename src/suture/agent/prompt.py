"""The system prompt: what never changes first, then the project's `AGENTS.md`."""

import shutil
from collections.abc import Sequence

from suture.agent.workspace import Workspace
from suture.errors import SutureError
from suture.rules import tokens

INSTRUCTIONS = "AGENTS.md"


def system_prompt(space: Workspace, window: int) -> str:
    parts = [_own(space.offered)]
    if text := _instructions(space, window):
        parts.append(f"The project's {INSTRUCTIONS}:\n{text}")
    return "\n\n".join(parts)


def _own(tools: Sequence[str]) -> str:
    lines = [
        "You are a coding agent in the user's project. Paths count from its root.",
        "Look at code before you change it or describe it. Change only what was asked.",
    ]
    if "grep" in tools:
        lines.append("Never guess a path: grep for the name.")
    if "change" in tools:
        lines.append("To change code, call change and say in words what it must do.")
    if {"shell", "show", "change"} <= {*tools}:
        python = "python" if shutil.which("python") else "python3"
        lines.append(
            f"To fix a failing test: run it ({python} -m pytest FILE, for Python), show the code "
            "that it runs, change that code and not the test, then run the test again."
        )
    return "\n".join([*lines, "End with a short answer."])


def _instructions(space: Workspace, window: int) -> str:
    root = space.project.root
    files = sorted(it for it in root.iterdir() if it.name.lower() == INSTRUCTIONS.lower())
    if not files:
        return ""
    try:
        text = space.project.draft().document(space.project.confine(files[0].name)).text.strip()
    except (SutureError, OSError) as error:
        space.display.note(f"{INSTRUCTIONS} is left out: {error}")
        return ""
    most = window // 4 * tokens.CHARACTERS_PER_TOKEN
    if len(text) > most:
        space.display.note(
            f"{INSTRUCTIONS} would take over a quarter of the model's window, so only its first "
            f"{most:,} characters are sent. Shorten it, or raise `window`."
        )
    return text[:most]
