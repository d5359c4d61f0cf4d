"""What a conversation is made from, and the parts of it that come from the settings."""

import os
import pkgutil
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path

from suture import folders
from suture.agent import prompt
from suture.agent.approvals import Approvals
from suture.agent.backends import Backend
from suture.agent.config import Config
from suture.agent.control import Display
from suture.agent.extensions.docs_gate import Doc
from suture.agent.extensions.read_sieve import Judge
from suture.agent.judge import need_of
from suture.agent.tools.base import Tool
from suture.agent.workspace import Workspace
from suture.errors import Refused, SutureError
from suture.models.base import Model
from suture.source.project import Project


@dataclass(frozen=True)
class Setup:
    project: Project
    config: Config
    approvals: Approvals
    model: str
    open_backend: Callable[[str], Backend]
    display: Display = field(default_factory=Display)


def docs(config: Config, space: Workspace) -> list[Doc]:
    """Only the user's own settings can hold a whole path, and so name that very file."""
    found = []
    for name, entry in config.docs.items():
        path = Path(os.path.expanduser(entry.path))  # noqa: PTH111  # which leaves "./~" alone
        try:
            if path.is_absolute():
                text = space.project.draft().document(path).text
            else:
                text = prompt.unasked_text(space, path)
            found.append(Doc.parse(name, entry.when, text))
        except Refused as refusal:
            space.display.note(f"agent.docs.{name} is left out: {refusal}")
        except SutureError as error:
            raise SutureError(f"agent.docs.{name}: {error}") from None
    return found


def judge(config: Config, model: Callable[[], Model]) -> Judge | None:
    if config.judge is None:
        return None
    if config.judge == "model":
        return lambda task, block: need_of(model(), task, block)
    try:
        function: Judge = pkgutil.resolve_name(config.judge)
    except (ImportError, AttributeError, ValueError) as error:
        raise SutureError(f'agent.judge: {error}. Write "model" or "module:function".') from None
    return function


def mcp_tools(config: Config, space: Workspace, stack: ExitStack) -> list[Tool]:
    if not config.mcp:
        return []
    from suture.agent import mcp  # slow to import

    (path := folders.state() / "mcp-servers.log").touch(0o600)
    log = stack.enter_context(path.open("a", encoding="utf-8"))
    return mcp.connect(space, config.mcp, stack, log)
