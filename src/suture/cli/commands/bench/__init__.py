"""`suture bench`. Each file here is a sub-command, with a `register` that is given the group."""

import importlib
import pkgutil

import typer


def _group() -> None:
    """Measure harness designs on one model.

    corpus, run, report, rescore and pack read config.json in the current folder.
    """


def register(app: typer.Typer) -> None:
    group = typer.Typer(callback=_group, no_args_is_help=True, rich_markup_mode=None)
    for module in pkgutil.iter_modules(__path__):
        importlib.import_module(f"{__name__}.{module.name}").register(group)
    app.add_typer(group, name="bench")
