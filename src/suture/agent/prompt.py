"""The system prompt: what never changes, what code knows of the project, then its `AGENTS.md`."""

from pathlib import Path

from suture.agent.approvals import matches
from suture.agent.workspace import Workspace
from suture.errors import Refused, SutureError
from suture.rules import tokens
from suture.source import private

INSTRUCTIONS = "AGENTS.md"
_TOP_NAMES = 30


def system_prompt(space: Workspace, top: str, window: int) -> str:
    tools = space.offered
    lines = [
        "You are a coding agent in the user's project. Paths count from its root.",
        "Look at code before you change it or describe it. Change only what was asked.",
    ]
    if "grep" in tools:
        lines.append("Never guess a path: grep for the name.")
    if "change" in tools:
        lines.append("To change code, call change and say in words what it must do.")
    if "fix" in tools:
        lines.append("To make a failing test pass, call fix first: it finds the bug and mends it.")
    lines += ["End with a short answer.", f"The root holds: {top or 'nothing yet'}"]
    if space.test_command and "shell" in tools:
        lines.append(f"The test command is: {space.test_command}")
    if text := _instructions(space, window):
        lines.append(f"\nThe project's {INSTRUCTIONS}:\n{text}")
    return "\n".join(lines)


def top_of_tree(root: Path) -> str:
    """Folders first, since they say more about where things are."""
    listed = (it for it in root.iterdir() if it.name[0] not in "._" and it.name.isprintable())
    entries = sorted(private.public(root, listed), key=lambda it: (not it.is_dir(), it.name))
    names = " ".join(it.name + "/" * it.is_dir() for it in entries[:_TOP_NAMES])
    return names + f" and {len(entries) - _TOP_NAMES} more" * (len(entries) > _TOP_NAMES)


def unasked_text(space: Workspace, path: Path) -> str:
    """A project's file that goes to the model with no call for it.

    If it is private, only a rule lets it go: `--yes` is for the agent's own actions.
    """
    name = space.project.paths.show(real := space.project.confine(path))
    allowed = any(matches(rule, "read", name) for rule in space.approvals.rules)
    if not allowed and not space.public([path]):
        raise Refused(f"{name} is private. To send it, allow 'read:{name}'.")
    return space.project.draft().document(real).text


def _instructions(space: Workspace, window: int) -> str:
    root = space.project.root
    files = sorted(it for it in root.iterdir() if it.name.lower() == INSTRUCTIONS.lower())
    if not files:
        return ""
    try:
        text = unasked_text(space, Path(files[0].name)).strip()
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
