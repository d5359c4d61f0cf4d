"""The files that an audit writes."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from suture.errors import SutureError
from suture.transcripts import readers


def check(targets: Sequence[Path], prompt: Path | None) -> None:
    """Refuse early, and never write over an input, as `--html *.jsonl` would."""
    inputs = {prompt.resolve()} if prompt else set()
    for target in targets:
        if target.is_dir() or not target.absolute().parent.is_dir():
            raise SutureError(f"{target} can't be written. Name a file in a folder that exists.")
        if target.resolve() in inputs:
            raise SutureError(f"{target} is named twice. Give each output a file of its own.")
        inputs.add(target.resolve())
        if target.is_file() and _is_transcript(target):
            raise SutureError(
                f"{target} looks like a transcript, and would be overwritten. --html and --calls "
                "take the name of a file to write."
            )


def _is_transcript(path: Path) -> bool:
    try:
        with readers.reading(path):
            return True
    except SutureError as error:
        return not isinstance(error, readers.NotATranscript)


def write(path: Path, pieces: Iterable[str]) -> None:
    with path.open("w", encoding="utf-8", errors="backslashreplace", newline="") as file:
        file.writelines(pieces)
