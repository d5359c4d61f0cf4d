"""`suture bench pack`."""

from pathlib import Path

import typer

from suture.cli import terminal


def pack() -> None:
    """Put the workdirs and transcripts in one archive, which rescore reads."""
    from suture.bench import archive, config
    from suture.bench.results import Runs

    terminal.say(str(archive.pack(Runs(Path(config.load()[0].runs_dir)))))


def register(app: typer.Typer) -> None:
    app.command()(pack)
