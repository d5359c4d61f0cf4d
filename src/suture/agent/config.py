"""The `[agent]` table of the user's settings and the project's, checked and merged."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator

from suture.agent.approvals import check_rule
from suture.errors import SutureError
from suture.settings import PROJECT_FILE, Settings, user_file
from suture.source.root import Root

PRIVILEGED = ("allow", "mcp", "judge")
"""What can grant approval or start a program, and so needs the user's trust in a project."""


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


def privileged(settings: Settings) -> dict[str, Any]:
    """The part of the project's table that waits for trust."""
    table = parse(settings.project_agent, PROJECT_FILE).model_dump(exclude_defaults=True)
    return {key: table[key] for key in PRIVILEGED if key in table}


def merge(settings: Settings, paths: Root, *, trusted: bool) -> Config:
    """The project's choices beat the user's, except that it can only narrow the allowed models."""
    user = parse(settings.user_agent, user_file())
    project = parse(settings.project_agent, PROJECT_FILE)
    for name, doc in project.docs.items():  # or a stranger could have any file of the user's read
        try:
            paths.confine(Path(doc.path).expanduser())
        except (SutureError, RuntimeError) as error:
            raise SutureError(f"{PROJECT_FILE}: `agent.docs.{name}`: {error}") from None
    changes: dict[str, Any] = {}
    for key in project.model_fields_set - set(() if trusted else PRIVILEGED):
        ours, theirs = getattr(user, key), getattr(project, key)
        if key == "allowed_models" and ours is not None:
            changes[key] = [name for name in ours if name in theirs]
        elif key in ("allow", "pinned"):
            changes[key] = [*ours, *theirs]
        else:
            changes[key] = ours | theirs if isinstance(ours, dict) else theirs
    return user.model_copy(update=changes)
