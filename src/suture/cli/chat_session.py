"""From flags and settings to an open conversation, for `chat` and `run`."""

import json
from collections.abc import Collection
from typing import Any

from suture import settings, trust
from suture.agent import backends, config, history
from suture.agent.approvals import Approvals
from suture.agent.config import Config
from suture.agent.session import Session
from suture.agent.setup import Setup
from suture.cli import model_choice
from suture.cli.chat_display import TerminalDisplay
from suture.cli.options import Agent
from suture.cli.shared import open_project
from suture.errors import SutureError
from suture.models import DEFAULT_MODEL
from suture.models.names import parse
from suture.source.project import Project
from suture.transcripts.writer import Transcript


def open_session(command: str, flags: Agent, display: TerminalDisplay) -> Session:
    project = open_project()
    stored = settings.load(project.root, model=flags.model, url=flags.url)
    from_flags = _from_flags(flags)
    saved = history.find(project.root, flags.resume) if flags.resume else None
    trusted = _trusted(project, stored, flags.trust, display)
    merged = config.merge(stored, project.paths, trusted)
    changes = {key: getattr(from_flags, key) for key in from_flags.model_fields_set}
    changes["allow"] = [*merged.allow, *from_flags.allow]
    changes["extensions"] = merged.extensions | from_flags.extensions
    merged = merged.model_copy(update=changes)
    # Before a download.
    backends.check_allowed(stored.model or DEFAULT_MODEL, merged.allowed_models)
    first = model_choice.made_ready(stored, flags.yes)
    first_name = first.model or DEFAULT_MODEL

    def open_backend(name: str) -> backends.Backend:
        """A model of the same kind is on the same server. Another kind has its own settings."""
        if name == first_name:
            return backends.open_backend(first)
        url = first.url if parse(name).kind == parse(first_name).kind else None
        return backends.open_backend(
            model_choice.choose(project.root, model=name, url=url, assume_yes=flags.yes)
        )

    approvals = Approvals(merged.allow, flags.yes, display.approve if display.can_ask else None)
    made = Setup(project, merged, approvals, first_name, open_backend, display)
    transcript = Transcript(saved) if saved else Transcript.start(command, project.root)
    session = Session(made, transcript)
    display.interrupted = session.space.interrupted
    return session


def _from_flags(flags: Agent) -> Config:
    modes = {}
    for setting in flags.extension or ():
        name, _, mode = setting.lower().partition("=")
        if mode not in ("on", "off", "shadow"):
            raise SutureError(f"--extension {setting}: write NAME=on, NAME=off or NAME=shadow.")
        modes[name] = mode
    table: dict[str, Any] = {
        "allow": flags.allow,
        "tools": None if flags.tools is None else flags.tools.split(","),
        "extensions": modes,
        "calls": flags.calls,
        "max_turns": flags.max_turns,
    }
    return config.parse({key: value for key, value in table.items() if value is not None}, None)


def _trusted(
    project: Project, stored: settings.Settings, flag: bool, display: TerminalDisplay
) -> Collection[str]:
    """`--yes` approves the agent's actions. It says nothing about a stranger's settings."""
    keys = trust.trusted_keys(project.root, stored.project_agent) or set()
    if wanted := config.withheld(stored, project.paths, keys):
        listed = "".join(f"\n  {key} = {json.dumps(value)}" for key, value in wanted.items())
        display.note(f"This project's suture.toml asks for more than your settings allow:{listed}")
        flag = flag or (
            display.can_ask and display.ask("Trust it? y or n: ").lower() in ("y", "yes")
        )
        if not flag:
            display.note("It gets no more than yours allow. If you trust it, pass --trust.")
    if not flag:
        return keys
    trust.grant(project.root, stored.project_agent)
    display.note("This project is trusted, until its settings change.")
    return stored.project_agent.keys()
