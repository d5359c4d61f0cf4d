"""The `[agent]` table of the user's settings and the project's, checked and merged."""

import os
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator

from suture import trust
from suture.agent import tools
from suture.agent.approvals import check_rule
from suture.errors import SutureError
from suture.settings import PROJECT_FILE, Settings, user_file
from suture.source.root import Root


class _Table(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, strict=True)


class DocEntry(_Table):
    path: str
    when: list[str] = Field(min_length=1)


class McpServer(_Table):
    command: str
    args: list[str] = []
    env: dict[str, str] = {}


class Config(_Table):
    tools: list[str] | None = None
    calls: Literal["auto", "native", "constrained"] = "auto"
    max_turns: int = Field(20, ge=1, le=1000)
    command_timeout: float = Field(120, gt=0, le=86_400)
    allow: list[str] = []
    allowed_models: list[str] | None = None
    pinned: list[str] = []
    extensions: dict[str, Literal["on", "off", "shadow"]] = {}
    judge: str | None = None
    docs: dict[str, DocEntry] = {}
    mcp: dict[str, McpServer] = {}

    @field_validator("allow")
    @classmethod
    def _rules(cls, rules: list[str]) -> list[str]:
        return [check_rule(rule) for rule in rules]


def parse(table: Mapping[str, Any], where: object) -> Config:
    """`where` is the file that the table came from, or None for flags."""
    try:
        return Config.model_validate(dict(table))
    except ValidationError as error:
        problem = error.errors()[0]
    key = ".".join(["agent", *map(str, problem["loc"])])
    if problem["type"] == "extra_forbidden" and len(problem["loc"]) == 1:
        known = ", ".join(Config.model_fields)
        raise SutureError(f"{where}: `{key}` isn't a setting. The agent's settings are {known}.")
    place = f"{where}: `{key}`" if where else f"--{problem['loc'][0]}".replace("_", "-")
    raise SutureError(f"{place}: {problem['msg'].removeprefix('Value error, ')}.")


def withheld(settings: Settings, paths: Root, trusted: Collection[str]) -> dict[str, Any]:
    """The project's settings that would give the agent more than it gets without further trust."""
    now, wanted = merge(settings, paths, trusted), merge(settings, paths, Config.model_fields)
    keys = [key for key in settings.project_agent if getattr(now, key) != getattr(wanted, key)]
    if "tools" in keys and not tools.beyond(wanted.tools, now.tools):
        keys.remove("tools")  # the same tools, in other words
    return {key: settings.project_agent[key] for key in keys}


def merge(settings: Settings, paths: Root, trusted: Collection[str] = ()) -> Config:
    """A project's key that isn't `trusted` counts only so far as it narrows the user's."""
    user = parse(settings.user_agent, user_file())
    project = parse(settings.project_agent, PROJECT_FILE)
    docs = {name: _inside(paths, name, doc) for name, doc in project.docs.items()}
    project = project.model_copy(update={"docs": docs})
    changes: dict[str, Any] = {}
    for key in project.model_fields_set:
        ours = getattr(user, key)
        both = _combined(key, ours, getattr(project, key))
        changes[key] = both if key in (*trusted, *trust.HARMLESS) else _narrowed(key, ours, both)
    return user.model_copy(update=changes)


def _combined(key: str, ours: Any, theirs: Any) -> Any:
    match key:
        case "allowed_models" if ours is not None:
            return [name for name in ours if name in theirs]
        case "allow" | "pinned":
            return [*ours, *theirs]
        case "tools":
            return tools.then(ours, theirs)
    return ours | theirs if isinstance(ours, dict) else theirs


def _narrowed(key: str, ours: Any, wanted: Any) -> Any:
    """A key with no rule here, and so any new one, keeps the user's value."""
    match key:
        case "max_turns" | "command_timeout":
            return min(ours, wanted)
        case "tools":
            return [*wanted, *(f"-{name}" for name in tools.beyond(wanted, ours))]
        case "docs":
            return wanted | ours
    return ours


def _inside(paths: Root, name: str, doc: DocEntry) -> DocEntry:
    """With its path counted from the root, which marks a doc as one of the project's files."""
    try:
        paths.confine(path := Path(doc.path).expanduser())
    except (SutureError, RuntimeError) as error:
        raise SutureError(f"{PROJECT_FILE}: `agent.docs.{name}`: {error}") from None
    return DocEntry(path=f"./{os.path.relpath(paths.path / path, paths.path)}", when=doc.when)
