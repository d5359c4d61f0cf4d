"""What a conversation is made from, and the parts of it that come from the settings."""

import pkgutil
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path

from suture import folders
from suture.agent.approvals import Approvals
from suture.agent.backends import Backend
from suture.agent.config import Config
from suture.agent.control import Display
from suture.agent.extensions.docs_gate import Doc
from suture.agent.extensions.read_sieve import Judge
from suture.agent.judge import LogprobJudge
from suture.agent.tools.base import Tool
from suture.agent.workspace import Workspace
from suture.errors import SutureError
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


def docs(config: Config, project: Project) -> list[Doc]:
    found = []
    for name, entry in config.docs.items():
        try:
            text = project.draft().document(Path(entry.path).expanduser()).text
        except SutureError as error:
            raise SutureError(f"agent.docs.{name}: {error}") from None
        found.append(Doc.parse(name, entry.when, text))
    return found


def judge(config: Config, model: Callable[[], Model]) -> Judge | None:
    if config.judge is None:
        return None
    if config.judge == "model":
        return lambda task, block: LogprobJudge(model())(task, block)
    try:
        function: Judge = pkgutil.resolve_name(config.judge)
    except (ImportError, AttributeError, ValueError) as error:
        raise SutureError(f'agent.judge: {error}. Write "model" or "module:function".') from None
    return function


def mcp_tools(config: Config, space: Workspace, stack: ExitStack) -> list[Tool]:
    if not config.mcp:
        return []
    from suture.agent.tools import mcp  # slow to import

    folders.state().mkdir(parents=True, exist_ok=True)
    log = stack.enter_context((folders.state() / "mcp-servers.log").open("a", encoding="utf-8"))
    return mcp.connect(space, config.mcp, stack, log)
