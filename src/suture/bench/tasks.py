"""tasks.json: the wording of the four tasks."""

from pathlib import Path

from suture.bench import files
from suture.errors import SutureError

PUBLISHED = {
    "T1": "Report name, signature, and inclusive line range of '{target}'. Answer as JSON: "
    '{"name":..., "signature":..., "start_line":..., "end_line":...}',
    "T2": "Add validate_{target}_input immediately after '{target}'. Same params, raises "
    "ValueError if first param is None, returns True otherwise, one-line docstring.",
    "T3": "In '{target}', add a guard at the top that raises ValueError if its first parameter "
    "is None.",
    "T4": "Remove '{target}' entirely.",
}
QUESTION = "T1"


def load(path: Path) -> dict[str, str]:
    """Tasks may be reworded or left out, but the scorer knows only these four."""
    if not path.is_file():
        raise SutureError(f"There is no {path}. `suture bench corpus` writes the published one.")
    tasks = files.read_object(path)
    if not tasks:
        raise SutureError(f"{path} lists no task. Give at least one of T1 to T4.")
    for name, wording in tasks.items():
        if name not in PUBLISHED:
            raise SutureError(f'{path}: "{name}" can\'t be scored. The tasks are T1 to T4.')
        if not isinstance(wording, str) or "{target}" not in wording:
            raise SutureError(f'{path}: "{name}" should be text that holds {{target}}.')
    return {name: wording.strip() for name, wording in tasks.items()}
