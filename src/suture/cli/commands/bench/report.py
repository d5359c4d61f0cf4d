"""`suture bench report`."""

import typer

from suture.cli import terminal


def report() -> None:
    """Write report.md and the charts from the results so far."""
    from suture.bench import config, report

    written = report.write(config.load())
    for path in (written.report, *written.charts):
        terminal.say(str(path))
    if written.lacks_matplotlib:
        terminal.note('No charts were drawn. For those, `pip install "suture[charts]"`.')


def register(app: typer.Typer) -> None:
    app.command()(report)
