"""Which names a change gives another shape, so that their users need checking too."""

import re
from collections.abc import Iterator

from suture.errors import Refused
from suture.source import languages
from suture.source.model import FileChange
from suture.source.view import decode

_MAKERS = ("__init__", "__new__", "constructor")
_ATTRIBUTE = re.compile(r"\bself\.(\w+) *[:=](?!=)")


def reshaped(file: FileChange) -> set[str]:
    try:
        old, new = (set(_shapes(file, data or b"")) for data in (file.before, file.after))
    except Refused:
        return set()  # the other gates say what is wrong with it
    is_python = languages.family(file.path) == "python"
    names = {name for name, _ in old - new} - {"__all__"}  # each module has its own
    # A new member can be one that other types must now have.
    names |= set() if is_python else {name.rpartition(".")[0] for name, _ in new - old}
    parts = (name.split(".") for name in names if name)
    return {each[-2] if each[-1] in _MAKERS and each[1:] else each[-1] for each in parts}


def _shapes(file: FileChange, data: bytes) -> Iterator[tuple[str, str]]:
    """Each name, with as much of its declaration as other files can depend on."""
    document, language = decode(file.path, file.path.name, data), languages.for_path(file.path)
    assert language
    infers_types = language.name in ("TypeScript", "TSX")
    for each in language.symbols(document):
        inferred = infers_types and not re.search(r"\)\s*:", each.signature)
        has_body = each.kind in ("class", "impl") or (
            each.kind in ("function", "method") and not inferred
        )
        shape = each.role + each.signature if has_body else document.text[each.start : each.end]
        yield each.name, shape
        if each.kind == "constant" and each.parent:  # a field may be a constructor's parameter
            yield each.parent, shape
    yield from ((name, "") for name in _ATTRIBUTE.findall(document.text))
