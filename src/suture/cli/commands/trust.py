import json
from typing import Annotated

import typer

from suture.cli import terminal
from suture.cli.shared import open_project


def trust(
    revoke: Annotated[bool, typer.Option("--revoke", help="Stop trusting it.")] = False,
) -> None:
    """Let this project's own checkers, build scripts and suture.toml run programs."""
    from suture import settings, trust

    root = open_project().root
    if revoke:
        trust.revoke(root)
        terminal.note(f"{root} is not trusted.")
        return
    table = settings.project_agent(root)
    trust.grant(root, table)
    terminal.note(f"{root} is trusted, until the [agent] table of its suture.toml changes.")
    for key, value in table.items():
        terminal.note(f"  {key} = {json.dumps(value, default=str)}")
