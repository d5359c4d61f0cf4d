"""Plan the edits that need no model to type them: renames, moves and imports."""

import re
import sys

from suture.errors import Refused
from suture.guided import denials, moves, needs, renames
from suture.guided.locate import Locator
from suture.guided.request import STOP_WORDS, Request, paths_in
from suture.guided.steps import Action, Step

_FROM_IMPORT = r"from [\w.]+ import \w+(?: as \w+)?(?:, ?\w+(?: as \w+)?)*"


def plan(request: Request, locator: Locator) -> list[Step]:
    """No steps, if the request is not of these kinds."""
    steps = renames.plan(request, locator) or moves.plan(request, locator)
    return steps or _imports(request, locator)


def _imports(request: Request, locator: Locator) -> list[Step]:
    """A request that is about an import and nothing else."""
    text = request.text
    for path in paths_in(text):
        text = text.replace(path, "")
    text = re.sub(r"[`'\"]", "", text)
    talk = {
        "import",
        "imports",
        "imported",
        "module",
        "top",
        "file",
        "statement",
        "missing",
        "line",
    }
    talk |= {
        "remove",
        "delete",
        "drop",
        "unused",
        "rid",
        "anymore",
        "longer",
        "needed",
        "never",
        "take",
    }
    words = [w for w in re.findall(r"[\w.]*\w", text) if w.lower() not in {*STOP_WORDS, *talk}]
    if not request.says("import|imports|imported") or request.says("should|instead|use|so"):
        return []
    if denials.asks(request, "remove|delete|drop|take out|unused|rid|never used|not used"):
        if len(words) > 3 or locator.direct(request):
            return []
        return [Step(Action.UNIMPORT, request, locator.only_file("imports"), name=" ".join(words))]
    if not denials.asks(request, r"^(?:please |pls )?import|^from|add|need|needs|missing"):
        return []
    if written := re.search(rf"{_FROM_IMPORT}|import [\w.]+ as \w+", text):
        statement = written[0]
    elif turned := re.search(r"import (?:of |for )?(\w+(?:(?:,| and) \w+)*) from ([\w.]*\w)", text):
        statement = f"from {turned[2]} import {turned[1].replace(' and', ',')}"
    elif len(words) == 1 or all(w.partition(".")[0] in sys.stdlib_module_names for w in words):
        statement = "\n".join(_import_of(word, locator) for word in words)
    else:
        return []
    if not statement or not all(part in statement for word in words for part in word.split(".")):
        return []
    return [Step(Action.IMPORT, request, locator.only_file("imports"), name=statement)]


def _import_of(word: str, locator: Locator) -> str:
    """A module, or else a name in one."""
    module, _, name = word.rpartition(".")
    if word in sys.stdlib_module_names or locator.only_file("imports").suffix != ".py":
        return f"import {word}"
    if not module and (home := needs.standard_home(word)):
        return f"from {home} import {word}"
    if needs.is_standard_member(module, name) or (module and name[0].isupper()):
        return f"from {module} import {name}"
    if not module and word[0].isupper() and not word.isupper():
        raise Refused(f"It isn't clear where {word} is from. Say `import {word} from MODULE`.")
    return f"import {word}"
