"""The files that a request is about: those given, those that it names, and a place's tests."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path

from suture.errors import Refused, SutureError
from suture.source import languages, private
from suture.source.draft import Draft
from suture.source.index import Found
from suture.source.search import ranking, sections
from suture.source.search.request import Request

_TEXT_SUFFIXES = {".md", ".rst", ".txt", ".toml", ".yml", ".yaml", ".json", ".ini", ".cfg", ".xml"}
_TEXT_SUFFIXES |= {".sh", ".html", ".css", ".sql", ".rb", ".php", ".cpp", ".cs", ".kt", ".lua"}
_SEARCHED_FILES, _SEARCHED_BYTES = 300, 100_000
_LONGEST_PATH = 200
_CONSTANT = re.compile(r"[A-Z][A-Z\d_]{2,}")
_LOCK_FILE = re.compile(r"[.-]lock\b")
_TEST_FILE = re.compile(
    r"(^|/)(tests?|__tests__|spec)/|(^|/)(test[_-][^/]*|tests?\.\w+|conftest\.py)$"
    r"|[._-](test|spec)s?\.\w+$|(?-i:[a-z0-9]Tests?\.java$)",
    re.IGNORECASE,
)
_TEST_NAMES = {
    ".py": "test_{stem}.py",
    ".go": "{stem}_test.go",
    ".java": "{stem}Test.java",
    ".c": "test_{stem}.c",
    ".rs": "{stem}.rs",
}


def is_source(path: Path) -> bool:
    return path.suffix.lower() in languages.SUFFIXES


def exists(draft: Draft, path: Path) -> bool:
    return path in draft.edited or path in draft.root.unsaved or path.exists()


def is_test_file(path: str) -> bool:
    """`path` counts from the project's root, with forward slashes."""
    return _TEST_FILE.search(path) is not None


def is_test(draft: Draft, path: Path) -> bool:
    return is_test_file(draft.root.show(path))


def implementation(path: Path) -> Path | None:
    """The file beside a `.d.ts` or a `.pyi` that has the code which that declares."""
    name = re.sub(r"\.d\.([cm]?)ts$", r".\1js", re.sub(r"\.pyi$", ".py", path.name))
    return path.with_name(name) if name != path.name and path.with_name(name).exists() else None


def public(draft: Draft, found: Sequence[Found]) -> list[Found]:
    """The symbols that a model may see without the user's word."""
    paths = set(private.public(draft.root.path, {each.path for each in found})) if found else ()
    return [each for each in found if each.path in paths]


def public_part(draft: Draft, diff: str) -> str:
    """A diff, or nothing if it touches a file that a model may not see."""
    paths = [Path(name.strip()) for name in re.findall(r"(?m)^\+\+\+ b/(.*)", diff)]
    return diff if len(private.public(draft.root.path, paths)) == len(paths) else ""


def to_search(
    draft: Draft, request: Request, scope: Sequence[Path], named: list[Path]
) -> list[Path]:
    """Where to look for symbols. A source file that the request names narrows a whole project,
    if it is no test and defines one of the request's names. Otherwise it may be where something
    is to go. The homes of the other constants in the request join it."""
    sources = [path for path in named if is_source(path) and exists(draft, path)]
    if any(not path.is_dir() for path in scope):
        return list(dict.fromkeys([*scope, *sources]))
    code = (path for path in sources if not is_test(draft, path) and not implementation(path))
    defined = {symbol.short_name for path in code for symbol in draft.symbols(path)}
    if not any(name.parts[-1] in defined for name in request.names):
        return list(scope)
    for name in [it.text for it in request.names if _CONSTANT.fullmatch(it.text)][:3]:
        if not any(holding(draft, sources, name)):
            holders = islice(holding(draft, filter(is_source, under(draft, scope)), name), 30)
            sources += [it for it in holders if any(s.name == name for s in draft.symbols(it))]
    return sources


def under(draft: Draft, scope: Sequence[Path]) -> list[Path]:
    """Every file of the given files and folders, or else of the project."""
    found = (draft.root.files(p) if p.is_dir() else [p] for p in scope or [draft.root.path])
    return list(dict.fromkeys(path for paths in found for path in paths))


def holding(draft: Draft, paths: Iterable[Path], word: str, called: bool = False) -> Iterator[Path]:
    """The files in which a word occurs, in a definition or outside any.

    A name that is `called` doesn't occur where it is a word in a sentence."""
    alone = re.compile(rf"(?<!\w){re.escape(word)}(?!\w)" + r"(?! [a-z]|[.,]\s)" * called)
    return (path for path, it in draft.holding(paths, word) if alone.search(it.text))


def named(draft: Draft, request: Request, scope: Sequence[Path]) -> dict[str, Path]:
    """Each word that names one file: by its path, the end of its path or, as `README`, its stem.

    A source file or a common kind of text file need not exist yet.
    """
    framed = {file.rpartition(":")[2] for file, _ in request.frames}  # less any drive
    words = [word for word in request.paths if word not in framed]
    is_broad = not scope or any(path.is_dir() for path in scope)
    known = under(draft, scope if is_broad else [*scope, *_beside(scope)])
    by_name: dict[str, list[Path]] = {}
    for path in known:
        by_name.setdefault(path.name.lower(), []).append(path)
        is_usual = path.stem.lower() in ("readme", "changelog") and sections.is_prose(path)
        is_usual |= path.stem.isupper()
        if path.parent == draft.root.path and is_usual and path.suffix:
            by_name.setdefault(path.stem.lower(), []).append(path)
    logs = [it for it in known if sections.is_changelog(it) and it.parent == draft.root.path]
    by_name.setdefault("changelog", logs[:1])
    found = {}
    for word in words:
        same = by_name.get(word.rpartition("/")[2].lower(), [])
        if word.isalpha() and not word.endswith("file"):  # "version" is seldom a folder's VERSION
            same = [p for p in same if p.name == word or p.parent == draft.root.path]
        # A whole path may be another machine's, and `@` is how some tools mention a file.
        ends = [p for p in same if re.fullmatch(rf"(/.*/|@){re.escape(draft.root.show(p))}", word)]
        ends += [p for p in same if word[0] == "." and p == Path(word).resolve()]
        same = [p for p in same if "/" not in word or p.as_posix().endswith(f"/{word}")]
        same = same or sorted(ends, key=lambda path: len(path.parts))[-1:]
        exact = [path for path in same if path in scope or draft.root.show(path) == word]
        if len(exact or same) > 1 and "." in word:
            listed = ", ".join(map(draft.root.show, (exact or same)[:6]))
            raise Refused(f"{word} can mean {listed}. Give the whole path.")
        if exact or same:
            found[word] = (exact or same)[0]
        elif (other := _unlisted(draft, word, scope)) and not (word[0] == "/" and other.exists()):
            found[word] = other if other.exists() or not is_broad else _hidden(draft, word, other)
    there = [path for path in (*scope, *found.values()) if path.is_file()]
    # A word that such a file holds, as a style sheet holds `.card`, is no hidden file to be made.
    held = {it for it in found if it[0] == "." and any(holding(draft, there, it))}
    return {it: path for it, path in found.items() if it not in held or path.exists() or "/" in it}


def _hidden(draft: Draft, word: str, new: Path) -> Path:
    """A search passes over hidden folders, such as `.github`. A file there is not a new one."""
    same = [path for path in draft.root.all_files() if path.as_posix().endswith(f"/{word}")]
    return same[0] if len(same) == 1 and not is_source(new) else new


def _beside(scope: Sequence[Path]) -> list[Path]:
    return [other for path in scope for other in sorted(path.parent.glob("*")) if other.is_file()]


def _unlisted(draft: Draft, word: str, scope: Sequence[Path]) -> Path | None:
    """A file that a search passes over, such as one in a hidden folder, or one to be made."""
    path = Path(word)
    is_file_like = is_source(path) or path.suffix in _TEXT_SUFFIXES or re.match(r"\.\w{3}", word)
    if is_file_like or re.fullmatch(r"[A-Z][a-z]+file", path.name):
        return new_path(draft, word, scope)
    there = len(word) <= _LONGEST_PATH and _folder(draft, word, scope) / word
    if there and (there.is_file() or ("/" in word and path.suffix and there.parent.is_dir())):
        return new_path(draft, word, scope)
    return None


def new_path(draft: Draft, word: str, scope: Sequence[Path]) -> Path | None:
    """The file in the project that a word spells out, whether or not it exists."""
    path = _folder(draft, word, scope) / word
    try:
        return None if len(word) > _LONGEST_PATH or path.is_dir() else draft.root.confine(path)
    except Refused:
        return None


def _folder(draft: Draft, word: str, scope: Sequence[Path]) -> Path:
    if "/" in word or len(scope) != 1:
        return draft.root.path
    return scope[0] if scope[0].is_dir() else scope[0].parent


def best_text(draft: Draft, request: Request, scope: Sequence[Path]) -> Path | None:
    """The file without symbols that has the line most like the request."""
    others = (path for path in under(draft, scope) if not is_source(path))
    shallow = sorted(others, key=lambda path: len(path.parts))[:_SEARCHED_FILES]
    terms, lines = _terms(request.text), []
    for path in private.public(draft.root.path, shallow):
        try:
            text = draft.text(path) if path.stat().st_size < _SEARCHED_BYTES else ""
        except (SutureError, OSError):
            continue
        if len(terms & _terms(text)) > 1 and not _LOCK_FILE.search(path.name):
            lines += [(path, line) for line in text.split("\n") if len(line) < 100]
    # Prose shares many words with any request; a setting is mostly made of them.
    shares = [
        (len(terms & own) ** 2 / len(own), path)
        for path, line in lines
        if (own := _terms(line)) and re.search(r"\w['\"]? ?[=:]", line)
    ]
    share, path = max(shares, key=lambda pair: pair[0], default=(0, draft.root.path))
    return path if share > 1 else None


def _terms(text: str) -> set[str]:
    """A setting's new value has the form of its old one, so all versions count as one word."""
    bare, versions = re.subn(r"\b\d+(?:\.\d+)+", " ", text)
    return ranking.stems(bare) | ({"."} if versions else set())


def tests_for(draft: Draft, path: Path, symbol: str) -> Path:
    """The file where a test of a file's symbol belongs. It may not exist yet."""
    stem = path.parent.name if path.stem in ("__init__", "index", "mod") else path.stem
    name = _TEST_NAMES.get(path.suffix, f"{{stem}}.test{path.suffix}").format(stem=stem)
    if is_test(draft, path) or (path.suffix == ".rs" and "#[test]" in draft.text(path)):
        return path
    if path.suffix == ".go":
        return path.with_name(name)
    tests = [
        each
        for each in draft.root.files(suffixes=languages.suffixes_like(path))
        if is_test(draft, each) and each.stem not in ("__init__", "conftest")
    ]
    word = stem.lower().strip("_")
    own = (each for each in tests if word in re.split(r"[._-]|test", each.stem.lower()))
    users = (each for each, _ in draft.search(path, symbol.partition(".")[0] or stem))
    if existing := next(own, None) or next((each for each in users if each in tests), None):
        return existing
    if tests or path.suffix == ".rs":
        return (tests[0].parent if tests else draft.root.path / "tests") / name
    return (draft.root.path if (path.parent / "__init__.py").exists() else path.parent) / name
