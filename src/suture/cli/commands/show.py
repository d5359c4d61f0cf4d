from pathlib import Path
from typing import Annotated

import typer

from suture.cli import terminal
from suture.cli.shared import open_project
from suture.errors import Refused, SutureError
from suture.source.names import unnumbered


def show(
    path: Annotated[str, typer.Argument(metavar="[PATH]", help="Without it, the whole project.")],
    name: Annotated[
        str | None,
        typer.Argument(metavar="NAME", help="A dotted name, such as Version.bump_major."),
    ] = None,
) -> None:
    """Print one symbol."""
    if name is not None:
        terminal.say_code(open_project([Path(path)]).show(Path(path).absolute(), name))
    elif Path(path).is_file():
        raise SutureError(f"Name a symbol too. `suture outline {path}` lists them.")
    else:
        _show_anywhere(path.strip())


def _show_anywhere(name: str) -> None:
    from contextlib import closing

    from suture.source.index import Index

    project = open_project()
    with closing(Index(project.paths, [], terminal.note)) as index:
        same = index.named(unnumbered(name).rpartition(".")[2])
        found = [f for f in same if name in (f.symbol.label, f.symbol.name)]
        found = found or [f for f in same if f.symbol.name.endswith(f".{name}")]
        if not found:
            nearest = ", ".join(index.nearest(name))
            raise Refused(
                f"The project has no symbol named {name}." + f" Nearest: {nearest}." * bool(nearest)
            )
    places = [
        f"{project.paths.show(f.path)}:{f.symbol.start_line}  {f.symbol.label}" for f in found
    ]
    if len(found) > 1:
        raise Refused(
            "\n".join([f"{name} can mean several. Give the path and name of one:", *places[:20]])
        )
    terminal.note(places[0])
    terminal.say_code(project.show(found[0].path, found[0].symbol.label))
