"""`suture bench corpus`."""

import json
from pathlib import Path

import typer

from suture.cli import terminal


def corpus() -> None:
    """Write the seeded files to edit, with their symbols and hashes."""
    from suture.bench import config, corpus, tasks

    stages = config.load()
    if stages[0].suite != "synthetic":
        from suture.bench import plan

        suite = plan.open_suite(*stages)
        cases = {scenario.case for scenario in plan.scenarios(suite, stages)}
        suite.load(cases)
        terminal.say(f"{len(cases)} requests are ready to run.")
        return
    folder = Path(stages[0].corpus_dir)
    sizes = sorted({size for stage in stages for size in stage.sizes})
    for name, digest in corpus.write(folder, sizes).items():
        terminal.say(f"{digest}  {folder / name}")
    if not (path := Path(stages[0].tasks_file)).exists():
        path.write_text(json.dumps(tasks.PUBLISHED, indent=2) + "\n", encoding="utf-8")
        terminal.note(f"Wrote the published tasks to {path}.")


def register(app: typer.Typer) -> None:
    app.command()(corpus)
