from pathlib import Path
from typing import Annotated

import typer

from suture.cli import options, terminal
from suture.cli.shared import open_project

_FIELDS = ("name", "label", "kind", "signature", "start_line", "end_line", "role")


def outline(path: Annotated[Path, typer.Argument()], as_json: options.Json = False) -> None:
    """List the symbols of a file."""
    symbols = open_project([path]).outline(path.absolute())
    if as_json:
        terminal.say_json({"symbols": [{f: getattr(s, f) for f in _FIELDS} for s in symbols]})
    elif not symbols:
        terminal.note(f"{path} defines no symbols.")
    else:
        spans = [f"{symbol.start_line}-{symbol.end_line}" for symbol in symbols]
        left = max(map(len, spans))
        middle = min(max(len(symbol.label) for symbol in symbols), 40)
        rows = zip(spans, symbols, strict=True)
        terminal.say("\n".join(f"{n:>{left}}  {s.label:{middle}}  {s.signature}" for n, s in rows))
