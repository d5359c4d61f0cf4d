"""Before a download: say what and how big, ask if someone can answer, and show progress."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from suture import settings
from suture.cli import terminal
from suture.errors import Refused
from suture.models import hardware, hub, ollama
from suture.models.base import ModelError
from suture.models.hub import download
from suture.models.names import parse

MAX_OFFERED = 9


def get_model(name: str, *, is_default: bool, assume_yes: bool) -> str:
    """The name to use: this one, now downloaded, or one that the user picked instead."""
    asking = not assume_yes and sys.stdin.isatty() and sys.stderr.isatty()
    own = _ollama_models() if asking and is_default else []
    target = hub.local_path(parse(name))
    try:
        plan = download.plan(parse(name))
    except ModelError as error:
        if not own:
            raise
        terminal.note(str(error))
        return _ask(own, can_download=False) or name
    how = " of its maker's weights, converted once and then removed" if plan.convert else ""
    terminal.note(
        f"suture needs the model {plan.repository} from the Hugging Face hub: a download of "
        f"{hub.size_text(plan.to_fetch)}{how}.\nIt will be kept in {target.parent}."
    )
    if is_default and (stronger := hardware.stronger_model()):
        terminal.note(stronger)
    if asking and (picked := _ask(own, can_download=True)):
        return picked
    try:
        with _meter() as show:
            download.carry_out(plan, target, show)
    except KeyboardInterrupt:
        terminal.note("Stopped. The next run continues from here.")
        raise
    terminal.note("The model is ready.")
    return name


def _ollama_models() -> list[str]:
    try:
        return [f"ollama:{name}" for name in ollama.installed()[:MAX_OFFERED]]
    except ModelError:
        return []


def _ask(own: list[str], *, can_download: bool) -> str | None:
    """One of the user's own models, or `None` to download."""
    numbered = {str(number): name for number, name in enumerate(own, 1)}
    question = "Download it? [Y/n]"
    if own:
        terminal.note("Your Ollama has models that suture can use instead:")
        terminal.note("\n".join(f"  {number}  {name}" for number, name in numbered.items()))
        question = "Download it [Y/n], or" if can_download else "Stop [n], or"
        question += " type a model's number:"
    while True:
        terminal.put(f"{question} ", sys.stderr)
        line = sys.stdin.readline()
        answer = line.strip().lower()
        if not line or answer in ("n", "no"):
            raise Refused("Nothing was downloaded. Choose a model with --model or SUTURE_MODEL.")
        if can_download and answer in ("", "y", "yes"):
            return None
        if picked := numbered.get(answer):
            settings.remember_model(picked)
            terminal.note(f"Using {picked} from now on. Change that in {settings.user_file()}.")
            return picked


@contextmanager
def _meter() -> Iterator[download.Progress]:
    """One changing line in a terminal; elsewhere, a line for each tenth."""
    live = sys.stderr.isatty()
    last: tuple[str, int] | None = None

    def show(stage: str, done: int, total: int) -> None:
        nonlocal last
        step = (stage, done * (1000 if live else 10) // max(total, 1))
        if step != last:
            last = step
            line = f"{stage}: {done / max(total, 1):.0%} of {hub.size_text(total)}"
            terminal.put(terminal.CLEAR_LINE + line if live else f"{line}\n", sys.stderr)

    try:
        yield show
    finally:
        if live:
            terminal.put(terminal.CLEAR_LINE, sys.stderr)
