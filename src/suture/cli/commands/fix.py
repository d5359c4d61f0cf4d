from pathlib import Path
from typing import Annotated

import typer

from suture.cli import terminal
from suture.cli.model_choice import ModelOption, UrlOption
from suture.cli.shared import JsonOption
from suture.errors import describe


def fix(
    request: Annotated[
        str, typer.Argument(help="Which test to fix, or what you know of the fault.")
    ] = "",
    paths: Annotated[
        list[Path] | None,
        typer.Argument(metavar="[PATH]...", help="Tests to fix, or code that may be changed."),
    ] = None,
    test: Annotated[
        str | None,
        typer.Option(
            metavar="CMD", help="The shell command that runs the tests; else it is found."
        ),
    ] = None,
    yes: Annotated[
        bool, typer.Option("--yes", "-y", help="Run the tests and write without asking.")
    ] = False,
    budget: Annotated[
        float, typer.Option(metavar="SECONDS", min=1, help="How long to search.")
    ] = 240,
    test_timeout: Annotated[
        float | None,
        typer.Option(metavar="SECONDS", min=0.1, help="How long the tests may take."),
    ] = None,
    as_json: JsonOption = False,
    model: ModelOption = None,
    url: UrlOption = None,
) -> None:
    """Make failing tests pass."""
    from suture.cli.fixing import FixRun, Options

    run = FixRun(
        request, Options(paths or [], test, yes, budget, test_timeout, as_json, model, url)
    )
    message = ""
    try:
        run.run()
    except BaseException as error:
        message = describe(error)[1] if isinstance(error, Exception) else "Interrupted."
        raise
    finally:
        if as_json:
            terminal.say_json({"ok": not message, "message": message, **run.account()})


def register(app: typer.Typer) -> None:
    app.command()(fix)
