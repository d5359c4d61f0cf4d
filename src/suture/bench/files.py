"""Reading and writing the experiment's own files."""

import json
import os
import re
import shutil
import stat
from pathlib import Path
from typing import Any

from suture.errors import SutureError

MAX_SETTINGS_BYTES = 1_000_000
_STRING = r'"(?:[^"\\\n]|\\.)*"'
_COMMENT = re.compile(rf"{_STRING}|(//[^\n]*|/\*.*?(?:\*/|\Z))", re.DOTALL)
_TRAILING_COMMA = re.compile(rf"{_STRING}|(,)(?=\s*[\]}}])")


def _blank(found: re.Match[str]) -> str:
    # Blanked, not removed, so that an error's line and column are those of the user's file.
    return re.sub(r"[^\n]", " ", found[0]) if found[1] else found[0]


def read_object(path: Path) -> dict[str, Any]:
    """A JSON object, which may have comments and trailing commas."""

    def once_each(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        found: dict[str, Any] = {}
        for key, value in pairs:
            if key in found:
                raise SutureError(f'{path}: "{key}" is given twice. Keep one.')
            found[key] = value
        return found

    if path.stat().st_size > MAX_SETTINGS_BYTES:
        raise SutureError(f"{path} is over 1 MB, too large to be a file of settings.")
    try:
        text = path.read_text(encoding="utf-8-sig")
        text = _TRAILING_COMMA.sub(_blank, _COMMENT.sub(_blank, text))
        value = json.loads(text, object_pairs_hook=once_each)
    except UnicodeDecodeError:
        raise SutureError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None
    except json.JSONDecodeError as error:
        where = f"line {error.lineno}, column {error.colno}"
        raise SutureError(f"{path} is not valid JSON at {where}: {error.msg}.") from None
    except (RecursionError, ValueError):
        raise SutureError(f"{path} is nested too deeply or holds too long a number.") from None
    if not isinstance(value, dict):
        raise SutureError(f"{path} must hold one JSON object, in braces.")
    return value


def remove(path: Path) -> None:
    """A file or a folder, if it exists."""
    if path.is_symlink() or not path.is_dir():
        path.unlink(missing_ok=True)
        return
    if os.name == "nt":  # where git's read-only objects can't be deleted
        for inner in path.rglob("*"):
            inner.chmod(stat.S_IWRITE)
    shutil.rmtree(path)


def slug(name: str) -> str:
    """A model's or condition's name as it appears in file names."""
    return re.sub(r"[^\w-]", "_", name)
