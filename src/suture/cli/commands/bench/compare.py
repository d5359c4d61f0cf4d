"""`suture bench agent` and `suture bench compare`."""

from pathlib import Path
from typing import Annotated

import typer

from suture.cli import terminal
from suture.cli.model_choice import ModelOption, UrlOption
from suture.errors import SutureError

USUAL_SETS = {"edit-anchor-recovery": "anchors", "batch-nudge": "lookups"}
FAILING_TESTS = "failing-tests"

Tasks = Annotated[
    str | None,
    typer.Option(metavar="SET", help="failing-tests, anchors, lookups, or a file of that form."),
]
Only = Annotated[list[str] | None, typer.Option(metavar="ID", help="Only this task. Repeatable.")]
Out = Annotated[Path, typer.Option(metavar="FOLDER", help="Where results and transcripts go.")]
Timeout = Annotated[float, typer.Option(metavar="SECONDS", min=1, help="For one run.")]


def agent(
    tasks: Tasks = None,
    only: Only = None,
    model: ModelOption = None,
    url: UrlOption = None,
    out: Out = Path("agent-runs"),
    timeout: Timeout = 600,
) -> None:
    """Try `suture run` on failing tests in real packages. It goes on where it was stopped."""
    _measure(None, tasks or FAILING_TESTS, only, model, url, out, timeout, 1)


def compare(
    extension: Annotated[str, typer.Argument(metavar="EXTENSION")],
    tasks: Tasks = None,
    only: Only = None,
    model: ModelOption = None,
    url: UrlOption = None,
    out: Out = Path("agent-runs"),
    timeout: Timeout = 600,
    repeats: Annotated[int, typer.Option(metavar="N", min=1, help="Pairs for each task.")] = 1,
) -> None:
    """Run the agent with an extension on and off, in interleaved pairs."""
    from importlib.metadata import entry_points

    known = sorted(entry_points(group="suture.extensions").names)
    if extension not in known:
        raise SutureError(f"There is no extension {extension}. There are: {', '.join(known)}.")
    chosen = tasks or USUAL_SETS.get(extension, FAILING_TESTS)
    _measure(extension, chosen, only, model, url, out, timeout, repeats)


def _measure(
    extension: str | None,
    name: str,
    only: list[str] | None,
    model: str | None,
    url: str | None,
    out: Path,
    timeout: float,
    repeats: int,
) -> None:
    from importlib.util import find_spec

    from suture.bench.agent import runner, summary, tasks
    from suture.cli import model_choice
    from suture.models.names import parse

    if find_spec("pytest") is None:
        raise SutureError("These tasks are checked with pytest. Install it beside suture.")
    loaded = tasks.load(name)
    known = [task.id for task in loaded.task]
    if unknown := sorted({*(only or ())} - {*known}):
        raise SutureError(f"{name} has no task {unknown[0]}. It has: {', '.join(known)}.")
    settings = model_choice.choose(Path.cwd(), model=model, url=url, assume_yes=False)
    named = str(settings.model)
    if parse(named).kind == "file":  # the runs are in other folders
        named = str(Path(named).expanduser().absolute())
    wanted = [task for task in loaded.task if not only or task.id in only]
    plan = runner.Plan(wanted, loaded.tools, named, settings.url, out, extension, repeats, timeout)
    runner.run(plan, terminal.note)
    terminal.say((summary.comparison if extension else summary.table)(runner.stored(plan)))


def register(app: typer.Typer) -> None:
    app.command()(agent)
    app.command()(compare)
