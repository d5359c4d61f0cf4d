"""A sweep's progress on stderr: a line for each scenario and, on a terminal, a bar."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich import progress as rich
from rich.console import Console

from suture.bench.plan import Scenario, duration
from suture.bench.results import Record
from suture.bench.runner import Progress, Watcher


def outcome(record: Record) -> str:
    if not record.finished:
        return record.stop_reason
    if record.suite == "agent":
        return record.reason or "solved"
    word = record.verdict or record.failure_bucket or ""
    return "clean" if word == "none" else word


def _name(record: Record) -> str:
    return f"{record.task} ({record.condition})" if record.suite == "agent" else record.scenario_id


@contextmanager
def showing_progress(plain: Callable[[str], str]) -> Iterator[Watcher]:
    """`plain` makes text safe for a terminal."""
    console = Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)
    bar = rich.Progress(
        rich.BarColumn(bar_width=20),
        rich.MofNCompleteColumn(),
        rich.TextColumn("{task.fields[left]}"),
        rich.TextColumn("{task.description}", markup=False),
        rich.SpinnerColumn(),
        console=console,
        transient=True,
        refresh_per_second=1,  # the model needs the cores
        disable=not console.is_terminal,
    )
    task = bar.add_task("checking", total=None, left="")

    def started(scenario: Scenario) -> None:
        bar.update(task, description=plain(scenario.id), refresh=True)

    def progressed(now: Progress) -> None:
        left = f"about {duration(now.seconds_left)} left" if now.seconds_left else ""
        bar.update(task, completed=now.done, total=now.total, left=left)
        if record := now.latest:
            line = f"{record.model} {_name(record)}: {outcome(record)}"
            line += "" if record.seconds is None else f", {record.seconds:.1f} s"
        else:
            line = "recorded so far"
        after = f" ({left})" if left and not console.is_terminal else ""
        console.print(plain(f"{now.done}/{now.total} {line}{after}"))

    with bar:
        yield Watcher(started, progressed, lambda message: console.print(plain(message)))
