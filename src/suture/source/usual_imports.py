"""Supply imports outside Python, where no scope analysis says which names are missing."""

import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from suture.errors import Refused
from suture.source.draft import Draft
from suture.source.layout import STRING
from suture.source.model import Op

_GO = "errors fmt math os sort strconv strings time bytes bufio io regexp slices maps unicode sync"
_JAVA = "List ArrayList Map HashMap Set HashSet Arrays Collections Objects Optional Comparator"
_C = {
    "string": "strlen strcmp strncmp strcpy strncpy strchr strstr memcpy memmove memset memcmp",
    "stdlib": "malloc calloc realloc free abs exit atoi qsort",
    "stdio": "printf fprintf snprintf puts",
    "ctype": "isdigit isalpha isalnum isspace isxdigit tolower toupper",
    "assert": "assert",
}
# For each language: what a use looks like, and the statement that it needs.
_USUAL = {
    "Go": {f"{name}.": f'import "{name}"' for name in _GO.split()},
    "Java": {name: f"import java.util.{name};" for name in _JAVA.split()},
    "Rust": {
        name: f"use std::collections::{name};"
        for name in ("HashMap", "HashSet", "BTreeMap", "BTreeSet", "VecDeque")
    },
    "C": {f"{name}(": f"#include <{h}.h>" for h, names in _C.items() for name in names.split()},
}


def supply(draft: Draft, path: Path, offered: Iterable[str]) -> None:
    """Import the standard names that only the new text uses, and what is `offered` for one."""
    language, old = draft.language(path).name, draft.original(path).text
    defined = {symbol.name for symbol in draft.symbols(path) if symbol.kind != "constant"}
    for statement in offered:
        words = re.findall(r"\w+", re.sub(r"^\S+|\bfrom\b.*|\.h\b", "", statement))
        lacking = (it for it in words if it not in defined and _is_new(old, draft.text(path), it))
        if words and (language == "C" or any(lacking)):
            with suppress(Refused):  # it only looks like an import
                draft.edit(path, Op.ADD_IMPORT, code=statement)
    for use, statement in _USUAL.get(language, {}).items():
        name, new = use.rstrip(".("), draft.text(path)
        is_covered = re.search(r"java\.util\.\*|collections::\*", old) or f"{name};" in new
        if _is_new(old, new, use) and not is_covered and not _uses(old, f"{name} "):
            draft.edit(path, Op.ADD_IMPORT, code=statement)


def _uses(text: str, use: str) -> bool:
    code = re.sub(rf"(?m)//.*|{STRING}|^\s*/?\*.*", "", text)
    return bool(re.search(rf"(?<![\w.:]){re.escape(use)}" + r"\b" * use[-1].isalnum(), code))


def _is_new(old: str, new: str, use: str) -> bool:
    return _uses(new, use) and not _uses(old, use)
