"""The options that commands share, and those that a run is handed whole. Light, for `--help`."""

import functools
import inspect
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, get_type_hints

from typer import Argument, Option

from suture.source.model import Gate

_MODELS = "A .gguf path, hf:REPO[:FILE], ollama:NAME, or openai:NAME with --url."
_GATES = (
    f"Override a gate; repeat for several: {', '.join(Gate)}. "
    "With `decorator`, decorators left out of the new code are removed."
)
Model = Annotated[str | None, Option("--model", metavar="NAME", help=_MODELS)]
Url = Annotated[
    str | None, Option("--url", metavar="URL", help="The address of the model's server.")
]
Allow = Annotated[list[Gate] | None, Option("--allow", metavar="GATE", help=_GATES)]
Json = Annotated[bool, Option("--json", help="Print one JSON object.")]
DryRun = Annotated[bool, Option("--dry-run", help="Only show the diff.")]
_TEST_TIMEOUT = Option(metavar="SECONDS", min=0.1, help="How long the tests may take.")


def from_fields(function: Callable[[Any], None]) -> Callable[..., None]:
    """A command whose arguments are the fields of the dataclass that `function` takes."""
    kind = get_type_hints(function)["options"]

    @functools.wraps(function)
    def command(**given: Any) -> None:
        function(kind(**given))

    command.__signature__ = inspect.signature(kind)  # type: ignore[attr-defined]
    command.__annotations__ = get_type_hints(kind, include_extras=True)
    return command


@dataclass(frozen=True, kw_only=True)
class WithModel:
    model: Model = None
    url: Url = None
    yes: Annotated[bool, Option("--yes", "-y", help="Approve everything, unasked.")] = False


@dataclass(frozen=True, kw_only=True)
class Edit(WithModel):
    request: Annotated[str, Argument(help="What should change, in plain words.")]
    paths: Annotated[
        list[Path] | None,
        Argument(metavar="PATH", help="Files or folders; else the whole project."),
    ] = None
    at: Annotated[
        str | None,
        Option(metavar="FILE:LINE[-LINE]", help="The place to edit, so nothing is searched."),
    ] = None
    dry_run: DryRun = False
    test: Annotated[
        str | None,
        Option(metavar="CMD", help="Keep the change only if it breaks none of these tests."),
    ] = None
    test_timeout: Annotated[float, _TEST_TIMEOUT] = 600
    run: Annotated[
        bool | None, Option("--run/--no-run", help="Call the changed code, and send a crash back.")
    ] = None
    allow: Allow = None
    as_json: Json = False


@dataclass(frozen=True, kw_only=True)
class Fix(WithModel):
    request: Annotated[str, Argument(help="Which test to fix, or what you know of the fault.")] = ""
    paths: Annotated[
        list[Path] | None,
        Argument(metavar="PATH", help="Tests to fix, or code that may be changed."),
    ] = None
    test: Annotated[
        str | None,
        Option(metavar="CMD", help="The shell command that runs the tests; else it is found."),
    ] = None
    budget: Annotated[float, Option(metavar="SECONDS", min=1, help="How long to search.")] = 240
    test_timeout: Annotated[float | None, _TEST_TIMEOUT] = None
    as_json: Json = False


@dataclass(frozen=True, kw_only=True)
class Agent(WithModel):
    allow: Annotated[
        list[str] | None,
        Option(metavar="RULE", help="Approve by rule: write, 'shell:pytest *'. Repeatable."),
    ] = None
    tools: Annotated[
        str | None,
        Option(metavar="LIST", help="Only these tools (read,grep), or changes (+fetch,-shell)."),
    ] = None
    extension: Annotated[
        list[str] | None,
        Option(metavar="NAME=MODE", help="Set an extension on, off or shadow. Repeatable."),
    ] = None
    calls: Annotated[
        str | None, Option(metavar="HOW", help="Tool calls: auto, native or constrained.")
    ] = None
    max_turns: Annotated[
        int | None, Option(metavar="N", help="The most model turns for one request (20).")
    ] = None
    resume: Annotated[
        str | None, Option(metavar="ID", help="Go on with a saved conversation, or with `last`.")
    ] = None
    trust: Annotated[
        bool, Option("--trust", help="Let this project's suture.toml approve and start programs.")
    ] = False


@dataclass(frozen=True, kw_only=True)
class Chat(Agent):
    show_list: Annotated[bool, Option("--list", help="List saved conversations.")] = False


@dataclass(frozen=True, kw_only=True)
class Run(Agent):
    task: Annotated[str, Argument(metavar="TASK", help="What to do; - reads it from stdin.")]
    keep: Annotated[bool, Option("--keep", help="Keep the writes of an unfinished run.")] = False
    as_json: Json = False
