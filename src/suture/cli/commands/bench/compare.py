"""`suture bench agent` and `suture bench compare`."""

import os
from pathlib import Path
from typing import Annotated, Any

import typer

from suture.cli import terminal
from suture.cli.commands.bench.run import AtOnce, raise_errors, sweep
from suture.cli.model_choice import ModelOption, UrlOption

USUAL_SETS = {"edit-anchor-recovery": "anchors", "batch-nudge": "lookups"}
FAILING_TESTS = "failing-tests"

Tasks = Annotated[
    str | None,
    typer.Option(metavar="SET", help="A built-in set, such as anchors, or a file of that form."),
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
    at_once: AtOnce = None,
) -> None:
    """Try `suture run` on failing tests in real packages. It goes on where it was stopped."""
    keys = {"tasks_file": tasks or FAILING_TESTS, "timeout_s": timeout, "at_once": at_once or 1}
    _measure(keys, only, model, url, out)


def compare(
    extension: Annotated[str, typer.Argument(metavar="EXTENSION")],
    tasks: Tasks = None,
    only: Only = None,
    model: ModelOption = None,
    url: UrlOption = None,
    out: Out = Path("agent-runs"),
    timeout: Timeout = 600,
    repeats: Annotated[int, typer.Option(metavar="N", min=1, help="Pairs for each task.")] = 1,
    at_once: AtOnce = None,
) -> None:
    """Run the agent with an extension on and off, in interleaved pairs."""
    keys = {
        "tasks_file": tasks or USUAL_SETS.get(extension, FAILING_TESTS),
        "conditions": ["off", "on"],
        "extension": extension,
        "repeats": repeats,
        "timeout_s": timeout,
        "at_once": at_once or 1,
    }
    _measure(keys, only, model, url, out)


def _measure(
    keys: dict[str, Any], only: list[str] | None, model: str | None, url: str | None, out: Path
) -> None:
    """The sweep of the suite `agent`, with its config made from the flags and the settings."""
    from suture.bench import config, plan
    from suture.bench.report.agent import sections
    from suture.bench.results import Runs
    from suture.cli import model_choice
    from suture.models.names import DEFAULT_WINDOW

    settings = model_choice.choose(Path.cwd(), model=model, url=url, assume_yes=False)
    keys |= {"suite": "agent", "model": str(settings.model), "runs_dir": str(out)}
    keys |= {"num_ctx": settings.window or DEFAULT_WINDOW, "ids": sorted({*(only or ())}) or None}
    if settings.url:
        os.environ.pop("OLLAMA_HOST", None)  # it beats a config's address, but not a setting
        keys |= {"ollama_url": settings.url, "openai_url": settings.url}
    stage = config.checked(config.SUITE_DEFAULTS["agent"] | keys, {}, "suture bench")
    raise_errors(sweep([stage]))
    stored = Runs(out).records()
    records = [stored[it.key] for it in plan.scenarios(plan.open_suite(stage), [stage])]
    terminal.say("\n\n".join(sections(records)))


def register(app: typer.Typer) -> None:
    app.command()(agent)
    app.command()(compare)
