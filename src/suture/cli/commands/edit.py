from pathlib import Path
from typing import Annotated

import typer

from suture.cli import terminal
from suture.cli.model_choice import ModelOption, UrlOption
from suture.cli.shared import AllowOption, JsonOption
from suture.errors import SutureError, describe

_NOTHING_DONE = {"diff": "", "tokens_in": 0, "tokens_out": 0, "model_calls": 0, "seconds": 0.0}


def edit(
    request: Annotated[str, typer.Argument(help="What should change, in plain words.")],
    paths: Annotated[
        list[Path] | None,
        typer.Argument(metavar="[PATH]...", help="Files or folders; else the whole project."),
    ] = None,
    at: Annotated[
        str | None,
        typer.Option(metavar="FILE:LINE[-LINE]", help="The place to edit, so nothing is searched."),
    ] = None,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Write without asking.")] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only show the diff.")] = False,
    test: Annotated[
        str | None,
        typer.Option(metavar="CMD", help="Keep the change only if it breaks none of these tests."),
    ] = None,
    test_timeout: Annotated[
        float, typer.Option(metavar="SECONDS", min=0.1, help="How long the test may take.")
    ] = 600,
    run_code: Annotated[
        bool | None,
        typer.Option("--run/--no-run", help="Call the changed code, and send a crash back."),
    ] = None,
    allow: AllowOption = None,
    as_json: JsonOption = False,
    model: ModelOption = None,
    url: UrlOption = None,
) -> None:
    """Turn a plain request into a checked edit.

    \b
    Examples:
      suture edit "split_bill should raise ValueError when people is less than 1"
      suture edit "add an is_empty property to Basket" shop.py
      suture edit "use a set here" --at shop.py:12-18
      suture edit "now do the same in with_tax"
      suture edit "bump the version to 1.2" pyproject.toml
      suture edit "rename with_tax to gross_price" --yes --test "pytest -q"
    """
    from suture.cli.editing import EditRun, Options

    run, message = None, ""
    try:
        if dry_run and (yes or test is not None):
            other = "--yes" if yes else "--test"
            raise SutureError(f"--dry-run writes nothing, so it can't be combined with {other}.")
        if test is not None and not test.strip():
            raise SutureError("--test needs a command, such as --test 'pytest -q'.")
        options = Options(
            paths or [],
            at,
            yes,
            dry_run,
            test,
            test_timeout,
            run_code,
            allow or [],
            as_json,
            model,
            url,
        )
        run = EditRun(request, options)
        run.run()
    except BaseException as error:
        message = describe(error)[1] if isinstance(error, Exception) else "Interrupted."
        raise
    finally:
        if as_json:
            account = run.account() if run else _NOTHING_DONE
            terminal.say_json({"ok": not message, "message": message, **account})


def register(app: typer.Typer) -> None:
    app.command()(edit)
