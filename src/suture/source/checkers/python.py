"""Python: `ty`, for the errors that mean a failure at run time, whatever the annotations say.

It is given an empty environment and none of the project's settings, so it reads only the project's
sources and its own description of the standard library.
"""

import re
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from functools import cache, partial

from suture.source.checkers.base import NEVER, Checker, Diagnostic, Job, Tree, Unavailable

_SUFFIXES = (".py", ".pyi", ".pyw")
_RULES = (
    "unresolved-reference import-not-found missing-module-member missing-attribute "
    "missing-argument too-many-positional-arguments unknown-argument parameter-already-assigned "
    "not-callable possibly-unresolved-reference"
)
_VERSION = "{}.{}".format(*sys.version_info)
_MAX_DEPENDENTS = 200
_IMPORTED = r"from +\S+ +import *(?:\([^)]*|(?:.*\\\r?\n)*.*)\bNAME\b"
_Search = Callable[[bytes, bytes], bool]


def _jobs(tree: Tree) -> Iterator[Job]:
    try:
        from ty import find_ty_bin

        command = [find_ty_bin(), "check", "--output-format=concise", "--exit-zero"]
    except (ImportError, FileNotFoundError):
        raise Unavailable("ty is not installed") from None
    wanted = (*tree.changed, *tree.dependents[:_MAX_DEPENDENTS])
    # It reads nothing but UTF-8.
    if not (files := [p for p in wanted if "\ufffd" not in tree.files[p].decode(errors="replace")]):
        return
    packages = "Lib" if sys.platform == "win32" else f"lib/python{_VERSION}"
    (tree.scratch / packages / "site-packages").mkdir(parents=True)
    (settings := tree.scratch / "ty.toml").touch()
    command += [
        f"--config-file={settings}",
        f"--python={tree.scratch}",
        f"--project={tree.scratch}",
    ]
    command += [f"--python-version={_VERSION}", "--python-platform=all", "--ignore=all"]
    command += [f"--error={rule}" for rule in _RULES.split()]
    # A script imports what lies beside it, and a package's own name counts from above it.
    above = [*(folder for path in files for folder in tree.folders_above(path)), tree.root / "src"]
    roots = (f for f in dict.fromkeys(above) if f / "__init__.py" not in tree.files and f.is_dir())
    command += [f"--extra-search-path={folder}" for folder in [*roots] or [tree.root.parent]]
    # With TY_UV it would start uv, which downloads.
    env = {"TY_UV": "0", "PYTHONPATH": ""}
    holding = cache(lambda word: [text for text in tree.files.values() if word in text])
    occurs = cache(lambda word, pattern: any(map(re.compile(pattern).search, holding(word))))
    counts = partial(_fails, tree, occurs)
    yield Job([*command, *map(str, files)], tree.root, files, env, counts=counts)


def _fails(tree: Tree, occurs: _Search, error: Diagnostic) -> bool:
    rule, names = error.message.partition("]")[0], re.findall(r"`(.*?)`", error.message)
    if tree.probing:
        return True
    if tree.renamed:  # each error that it causes has one of the names in its message or its line
        line = b"".join(_lines_to(tree, error)[error.line - 1 :])
        if not any(it in error.message or it.encode() in line for it in tree.renamed):
            return False
    if rule == "[possibly-unresolved-reference":
        return not tree.renamed and _lost_its_value(tree, error, names[0])
    if rule == "[import-not-found":
        return _is_missing(tree, error, names[0])
    if rule == "[missing-attribute":
        return "has no" in error.message and not _may_have(tree, occurs, error, names)
    if rule == "[not-callable":  # any other type may come from an annotation that is wrong
        return bool(re.fullmatch(r"<module '[\w.]+'>", "".join(names)))
    if rule == "[missing-module-member":
        return not _may_exist(tree, names[-1]) and not _is_guarded(tree, error)
    if rule == "[unresolved-reference":
        # The `undefined` gate misses only `import *`, and a function's import below a use.
        text = tree.files.get(tree.root / error.file, b"")
        word = rb" .*\b%s\b" % names[0].encode()
        if re.search(rb"(?m)^[ \t]+(?:from \S+ )?import" + word, text):
            return not re.search(rb"global" + word, text)
        stars = re.findall(rb"from +(\w*)\S* +import *\*", text)
        return bool(stars) and {*map(bytes.decode, stars)} <= sys.stdlib_module_names
    return True


def _lines_to(tree: Tree, error: Diagnostic) -> list[bytes]:
    """Its file, as far as the error's own line."""
    return tree.files.get(tree.root / error.file, b"").splitlines()[: error.line]


def _lost_its_value(tree: Tree, error: Diagnostic, name: str) -> bool:
    """Whether a line that stays reads a name whose assignment the change removes or moves.

    Much sound code reads what only a loop or a branch sets, so no other such use counts."""
    old, new = (it.splitlines() for it in tree.changed.get(tree.root / error.file, (b"", b"")))
    assigns = re.compile(rb"\s*(?:\w+, *)*%s\b[^=(\[.]*=(?!=)" % re.escape(name).encode()).match
    is_lost = Counter(filter(assigns, old)) - Counter(filter(assigns, new))
    return bool(is_lost) and b"".join(_lines_to(tree, error)[-1:]).strip() in map(bytes.strip, old)


def _is_missing(tree: Tree, error: Diagnostic, module: str) -> bool:
    """Any other module may be installed where the program runs."""
    top, last = module.partition(".")[0], module.rpartition(".")[2]
    in_package = not top and (tree.root / error.file).parent != tree.root
    own = in_package or (top in sys.stdlib_module_names and top != module)
    return own and bool(last) and not _may_exist(tree, last) and not _is_guarded(tree, error)


def _may_exist(tree: Tree, name: str) -> bool:
    """As a compiled module, or one that the build generates."""
    folders = {path.parent for path in tree.files}
    return name.startswith("_") or any(any(folder.glob(f"{name}.*")) for folder in folders)


def _is_guarded(tree: Tree, error: Diagnostic) -> bool:
    """An import under `try` may be allowed to fail."""
    return any(it.strip().startswith((b"try:", b"except")) for it in _lines_to(tree, error)[-4:])


def _may_have(tree: Tree, occurs: _Search, error: Diagnostic, names: list[str]) -> bool:
    """Whether a subclass, or an assignment from outside, may give an object the attribute."""
    owner, word = names[0], re.escape(names[-1]).encode()
    outside = rb"\.%s(?<!self\.%s) *=[^=]" % (word, word), rb"setattr\(.*[\"']%s[\"']" % word
    if owner in ("object", "None") or any(occurs(word, it) for it in outside):
        return True
    text = tree.files.get(tree.root / error.file, b"")
    if owner.startswith(("Self@", "type[Self@")):
        above = b"\n".join(_lines_to(tree, error))
        classes = re.findall(rb"(?m)^\s*class +(\w+)", above)[-1:]
        if re.search(rb"setattr\((?:self|cls)\b|self\.__dict__", text):
            return True
    else:
        classes = re.findall(rb"\w+", owner.encode())
    derives = rb"class +\w+\([^)]*\b%s\b"
    # With the name first, the search can skip ahead to it.
    defines = rb"%s(?:(?<=def %s)\b|(?<!\w%s) *[:=])" % (word, word, word)
    return occurs(word, defines) and any(occurs(each, derives % each) for each in classes)


checker = Checker(
    "ty",
    _SUFFIXES,
    _jobs,
    error=r"^(?P<file>\S[^\n]*?):(?P<line>\d+):(?P<column>\d+): "
    r"error(?P<message>\[(?!invalid-syntax).+)",
    # A plain word is in the sentences of many files, and ty would have much to say of each.
    used=(r"\.NAME\b", r"\bNAME(?:\(| *=)", _IMPORTED, r"import +\*[\s\S]*= *NAME\b"),
    follows_links=True,
    stops=NEVER,
    undefined=r"^\[(?:unresolved-reference|import-not-found|missing-module-member)",
)
