"""`suture bench rescore`."""

import typer

from suture.cli import terminal


def rescore() -> None:
    """Score the stored workdirs and transcripts again, with no model."""
    from suture.bench import config, runner

    changed = runner.rescore(*config.load())
    for old, new in changed:
        was, now = (record.verdict or record.failure_bucket for record in (old, new))
        terminal.say(f"{new.model} {new.scenario_id}: {was} -> {now}")
    terminal.say(f"Records changed: {len(changed)}.")


def register(app: typer.Typer) -> None:
    app.command()(rescore)
