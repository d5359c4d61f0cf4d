"""The types of expressions, from jedi, which reads the project and runs none of it."""

import sysconfig
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

import jedi

from suture import folders

_SAYS_NOTHING = ("object", "Any", "ModuleType")


class _Environment(jedi.InterpreterEnvironment):  # type: ignore[misc]
    """jedi imports the compiled modules that it finds on this path, so only Python's are on it."""

    def get_sys_path(self) -> list[str]:
        return [
            sysconfig.get_path("stdlib"),
            *filter(None, sysconfig.get_config_vars("DESTSHARED")),
        ]


class Inference:
    """The types in one text. What it imports is read from disk."""

    def __init__(
        self, text: str, path: Path, root: Path, sources: Iterable[Path], guess: bool
    ) -> None:
        """With `guess`, a parameter is taken to be what the calls in this text pass."""
        jedi.settings.dynamic_params = guess
        jedi.settings.cache_directory = str(folders.cache() / "jedi")
        jedi.settings.dynamic_params_for_other_modules = False
        # Under the real name, jedi would remember this text as the file's, saved or not.
        self._path, self._alias = path, path.with_name(f"_draft_{abs(hash(text))}.py")
        project = jedi.Project(root, added_sys_path=list(sources), smart_sys_path=False)
        self._script = jedi.Script(
            text, path=self._alias, project=project, environment=_Environment()
        )

    def types(self, line: int, column: int) -> list[tuple[Path | None, str]]:
        """The file and dotted name of what the expression that ends here is, or is one of."""
        try:
            found = [each for each in self._script.infer(line, column) if each.name != "NoneType"]
            if any(each.name in _SAYS_NOTHING for each in found):
                return []
            real = {self._alias: self._path}
            return [(real.get(each.module_path, each.module_path), _dotted(each)) for each in found]
        except Exception:  # jedi fails in many ways on odd code, and each means "unknown"
            return []


@cache
def standard_members(origin: str) -> set[str]:
    """What instances of a class of the standard library have."""
    module, _, name = origin.replace("collections.namedtuple", "typing.NamedTuple").rpartition(".")
    folder = Path(sysconfig.get_path("stdlib"))
    text = f"from {module} import {name} as _base\n_it: _base\n_it."
    script = Inference(text, folder / "_", folder, (), guess=False)._script
    try:
        return {each.name for each in script.complete()}
    except Exception:
        return set()


def _dotted(name: Any) -> str:
    parts = []
    while name is not None and name.type not in ("module", "namespace"):
        parts.append(name.name)
        name = name.parent()
    return ".".join(reversed(parts))
