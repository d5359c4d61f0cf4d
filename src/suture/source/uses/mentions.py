"""The one rule for a name that no parser or checker accounts for, in a string or a foreign file.

A whole word is a doubt, unless it is in a comment, a document or a sentence, or nothing could
turn it into the name.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import groupby
from pathlib import Path

from suture.errors import Refused
from suture.source import diffs, languages
from suture.source.model import Gate, Problem, Use
from suture.source.uses.corpus import Corpus
from suture.source.view import View

_LISTED = 10
_PROSE = re.compile(
    r"(?i:.*\.(md|markdown|rst|txt|adoc|rdoc|org|tex|pot?|[1-9]|log|lock|sum|svg|map|diff|patch"
    r"|s?css|[ct]sv))|[A-Z_-]+|ChangeLog|.*-lock\.\w+|\.\w+ignore"
)
_NOT_PROSE = ("CMakeLists.txt", "entry_points.txt", "BUILD")
_MARKUP = (".html", ".htm", ".xhtml", ".vue", ".svelte", ".astro", ".mdx")
_HOSTS = {
    ".py": ".pyx .pxd .pxi .ipynb .wsgi .tac .sage",
    ".js": ".ejs .hbs .pug .coffee .es6 .gjs .gts .flow " + " ".join(_MARKUP),
    ".c": ".cc .cpp .cxx .c++ .hh .hpp .hxx .inc .inl .m .mm .cu .ino .s .asm .y .l .i .def .ld "
    ".pyx .pxd .swift .zig .in",
    ".java": ".kt .kts .scala .groovy .gradle .clj .jsp .fxml",
    ".go": ".s .y",
    ".rs": ".lalrpop .in",
}
"""Files that suture doesn't parse, but that call a language's symbols by their plain names."""
_WITH_SLASHES = {*languages.SUFFIXES, *" ".join(_HOSTS.values()).split()} - {
    *f".py .pyi .pyw .coffee {_HOSTS['.py']}".split()
}
_STRING = r"""(?P<kept>"(?:\\.|[^"\\\n])*+"|'(?:\\.|[^'\\\n])*+')"""
_SLASH_COMMENT = re.compile(_STRING + r"|(?<!:)//.*|/\*[\s\S]*?(?:\*/|\Z)")
_HASH_COMMENT = re.compile(_STRING + r"|(?<!\S)#(?!!).*|<!--[\s\S]*?(?:-->|\Z)")
_CODE_IN_MARKUP = re.compile(
    r"<!--[\s\S]*?(?:-->|\Z)|<style[\s\S]*?(?:</style>|\Z)"
    r"|(?P<kept><script[\s\S]*?(?:</script>|\Z)|\A---[\s\S]*?^---|^(?:import|export) .*"
    r"|\{[^{}]*\}|<%.*?%>|<[A-Z][\w.]*|javascript:[^>]*"
    r"""|(?<=\s)(?:on\w+|(?:[:@#*(\[]|v-|x-|ng-)[^\s=]*)=(?:"[^"]*"|'[^']*'))|\w+""",
    re.MULTILINE,
)
_REFLECTION = {
    "python": re.compile(
        r"""attr(?:\((?![\w.()]+,\s*["']\w+["']\s*[,)])|getter)|methodcaller|getmembers\(|__dict__"""
        r"""|__getattr|\b(?:vars|globals|locals|eval|exec|asdict)\(|\btype\(\s*["']"""
    ),
    "": re.compile(
        r"get(?:Declared)?(?:Method|Field)\b|forName|MethodHandles|Updater|(?:Method|Field)ByName"
        r"|dlsym|GetProcAddress|\b_*asm_*\b|\balias_*\s*\("
        r"|\beval\(|new Function\(|setTimeout\([\"']"
    ),
}
_TEMPLATE = re.compile(r"(?:\{[{%]|[$#]\{|<%)[^}]*\Z|\{[\w.]*\.\Z")
_KEY = re.compile(
    r"(?:[\w)\]]\[|\.(?:get|pop|setdefault)\(|[=!]=)\s*\0|\0\s*(?::|[=!]=|(?:not )?in\b)"
)
_SHOWN = re.compile(
    r"\b(?:print|log|debug|info|warn|warning|error|\w*Error|\w*Exception|test|it|describe)"
    r"\((?:[^()\[\]]|\[[^\[\]\0]*\])*\0"
)
"""Like `_KEY`, for the code around a string, which a NUL stands for."""
_FOREIGN_CALLS = re.compile(r'ctypes|ffi|\bextern\b|import "C"|\bnative\b|DllImport|wasm')


@dataclass(frozen=True)
class Subject:
    """A symbol, as far as text alone can tell it from its namesakes."""

    home: Path
    word: str
    owner: str = ""
    """The type that it is a member of."""
    private: bool = False
    """It can be reached from elsewhere only by its full name."""
    linked: bool = False
    """Other languages can call it, as they can a C function."""
    keyed: bool = False
    """A mapping's key may stand for it, as for a `TypedDict`'s field or an enum's member."""

    @property
    def qualifiers(self) -> set[str]:
        if self.owner:
            return {self.owner}
        return {self.home.stem, self.home.parent.name} - {"__init__", ""}

    @property
    def is_distinctive(self) -> bool:
        """No word of any language, so that chance doesn't explain a mention."""
        return bool(re.search(r"[^\W_]_[^\W_]|[a-z][A-Z]", self.word))


def word(name: str) -> re.Pattern[str]:
    # With the name first, the search can skip ahead to it.
    return re.compile(rf"{re.escape(name)}(?<!\w{re.escape(name)})(?!\w)")


def module_of(path: Path) -> str:
    """The name by which other files know this one."""
    return path.parent.name if path.stem in ("__init__", "index", "mod") else path.stem


def is_code(text: str, start: int, end: int) -> bool:
    """Whether a word of unparsed text stands outside a sentence."""
    before = text[max(start - 200, 0) : start].rpartition("\n")[2]
    after = text[end : end + 200].partition("\n")[0]
    if re.search(r"\bimport\b|[\w}][.:#$]\Z", before) or re.match(r"\(|\.\w", after):
        return True
    follows, leads = re.search(r"[^\W\d_] ['`]?\Z", before), re.match(r"['`]? -*[^\W\d_]", after)
    return not follows and not leads


def use_at(path: Path, text: str, offset: int) -> Use:
    start = text.rfind("\n", 0, offset) + 1
    line = text[start : start + 2000].partition("\n")[0]
    return Use(path, text.count("\n", 0, start) + 1, line.strip(), offset)


def matches(corpus: Corpus, pattern: str, like: Path | None = None) -> Iterator[Use]:
    for path, text in corpus.matching(pattern, like):
        yield from (use_at(path, text, each.start()) for each in re.finditer(pattern, text))


@lru_cache(maxsize=4)
def reflects(path: Path, text: str) -> bool:
    """Whether a source file looks names up at run time."""
    return bool(_REFLECTION.get(languages.family(path), _REFLECTION[""]).search(text))


def in_string(subject: Subject, path: Path, text: str, span: tuple[int, int], value: str) -> bool:
    """Whether a string, in a file of the symbol's own language, may be a use."""
    before = text[max(span[0] - 200, 0) : span[0]].rstrip("\"'`")
    after = text[span[1] : span[1] + 40].lstrip("\"'`")
    found = list(word(subject.word).finditer(value))
    if found and after.startswith(".split("):
        return True
    leads = [value[: each.start()][-200:] for each in found if is_code(value, *each.span())]
    if not leads:
        return False
    if reflects(path, text) or (subject.owner and any(map(_TEMPLATE.search, leads))):
        return True
    # From here on, another file would have to look the name up, which takes a dynamic language.
    family, around = languages.family(path), f"{before}\0{after}"
    if _SHOWN.search(around):
        return False
    if family == "python":
        if value == subject.word and _KEY.search(around):
            return subject.keyed
        has_gaps = re.search("[{}%]", text[span[0] - 1 : span[1] + 1])
        is_repr = has_gaps and re.search(r"\breturn (?:\(\s*)?[^\n\[]*\Z", before)
        return not is_repr and (path == subject.home or not subject.private)
    if family == "javascript" and value == subject.word:
        return bool(subject.owner) or path != subject.home or before.endswith("[")
    is_class = family == "java" and subject.word[0].isupper()
    return is_class and any(lead.endswith((".", "$")) for lead in leads)


def in_code(path: Path, text: str, name: str) -> list[Use]:
    """Every mention outside comments, for source that can't be parsed."""
    return [use_at(path, text, each.start()) for each in word(name).finditer(_code(path, text))]


def is_prose(path: Path) -> bool:
    return bool(_PROSE.fullmatch(path.name)) and path.name not in _NOT_PROSE


def _code(path: Path, text: str) -> str:
    """The text with comments, and the prose of markup, blanked out."""

    def blank(found: re.Match[str]) -> str:
        return found["kept"] or re.sub(r"[^\n]", " ", found[0])

    if path.suffix.lower() in _MARKUP:
        text = _CODE_IN_MARKUP.sub(blank, text)
    return (_SLASH_COMMENT if path.suffix.lower() in _WITH_SLASHES else _HASH_COMMENT).sub(
        blank, text
    )


def elsewhere(corpus: Corpus, subject: Subject) -> Iterator[Use]:
    """What may be a use in a file of another language, or puts the name together from parts."""
    family = languages.suffixes_like(subject.home)
    hosts = next(kin.split() for suffix, kin in _HOSTS.items() if suffix in family)
    for path, text in corpus.holding(subject.word):
        suffix = path.suffix.lower()
        if suffix in family or is_prose(path):
            continue
        runs = "python" if ".py" in family else "node" if ".js" in family else "\0"
        hosted = suffix in hosts or (text.startswith("#!") and runs in text.partition("\n")[0])
        hosted = hosted or (subject.linked and bool(_FOREIGN_CALLS.search(text)))
        end = f"{text}\n".find("\n", min(text.rfind(subject.word) + 200, len(text)))
        code = _code(path, text if suffix in _MARKUP else text[:end])  # a tag may close later
        if suffix == ".ipynb":  # there a line's end is spelled out, and touches the next word
            code = code.replace("\\n", "  ")
        for found in word(subject.word).finditer(code):
            if _may_use(subject, code, found, hosted, suffix in languages.SUFFIXES):
                yield use_at(path, text, found.start())
    yield from _put_together(corpus, subject)


def _put_together(corpus: Corpus, subject: Subject) -> Iterator[Use]:
    """As in `getattr(self, "do_" + verb)`, `this["on" + kind]` and C's `on_##kind`."""
    name, family = subject.word, languages.family(subject.home)
    if family == "c":
        cuts = (m.start() for m in re.finditer(r"(?<=\w\w)(?:(?<=_)|(?=_))(?=\w\w)", name))
        pasted = "|".join(rf"\b{name[:cut]}\s*##|##\s*{name[cut:]}\b" for cut in cuts)
        yield from matches(corpus, pasted, subject.home) if pasted else ()
    elif (pattern := assembled(name)) and (subject.owner or not subject.private):
        for use in matches(corpus, pattern, subject.home):
            text = corpus.readable(use.path) or use.text
            computes = family == "javascript" and re.search(r"[\w)]\[(?:[^\]\d\"']|.*\+)", text)
            if computes or reflects(use.path, text):
                yield use


def _may_use(
    subject: Subject, code: str, found: re.Match[str], hosted: bool, program: bool
) -> bool:
    before, after = code[max(found.start() - 200, 0) : found.start()], code[found.end() :][:200]
    names = "|".join(map(re.escape, subject.qualifiers))
    marks = "[.:#$/]" if subject.home.suffix == ".java" else "[.:#$]"  # C has `pkg/Class`
    if re.search(rf"(?<!\w)(?:{names})(?:\.\w+)?(?:{marks}+| import [\w, ]*)\Z", before):
        return True
    if subject.private or hosted or program:
        return hosted and not subject.private
    in_template = subject.owner and before.endswith(".") and _TEMPLATE.search(before)
    if in_template or subject.is_distinctive:
        return is_code(code, *found.span()) or not re.match(r",? [a-zA-Z]", after)
    # Settings are full of plain words, so one counts as a value beside the name of its holder.
    near = "\n".join([*before.split("\n")[-2:], *after.split("\n")[:2]])
    is_value = not re.match(r"""["']?\s*[:=]|[\w./-]|,? [a-zA-Z]""", after) and not re.search(
        r"[/-]\Z", before
    )
    return is_value and bool(word(subject.owner or module_of(subject.home)).search(near))


def assembled(name: str) -> str:
    """A pattern for a string to which code adds the rest of the name, as in `"do_" + verb`."""
    cuts = [m.start() for m in re.finditer(r"(?<=[^\W_]_)(?=\w)|(?<=[a-z])(?=[A-Z])", name)]
    heads = "|".join(re.escape(name[:cut]) for cut in cuts)
    tails = "|".join(re.escape(name[cut - (name[cut - 1] == "_") :]) for cut in cuts)
    if not cuts:
        return ""
    return rf"""["'`](?:{heads})(?:["']\s*\+|%s|\$?\{{)|(?:\+\s*["']|%s|\}})(?:{tails})["'`]"""


def listed(draft: View, heading: str, name: str, uses: Iterable[Use]) -> list[Problem]:
    unique = list(_as_on_disk(draft, sorted(set(uses), key=lambda use: (use.path, use.line))))
    places = [f"  {draft.root.show(use.path)}:{use.line}: {use.text[:120]}" for use in unique]
    if len(places) > _LISTED:
        places[_LISTED:] = [f"  and {len(places) - _LISTED} more"]
    return [Problem(Gate.USES, "\n".join([heading, *places]), name)] if places else []


def _as_on_disk(draft: View, uses: list[Use]) -> Iterator[Use]:
    """With the numbers by which the user will look the lines up."""
    edited = draft.in_memory()
    for path, own in groupby(uses, key=lambda use: use.path):
        texts = (draft.original(path), draft.document(path)) if path in edited else ()
        runs = diffs.matches(*(each.text.split("\n") for each in texts)) if texts else []
        shown = {run.b + i + 1: run.a + i + 1 for run in runs for i in range(run.size)}
        yield from (replace(use, line=shown.get(use.line, use.line)) for use in own)


def in_doubt(draft: View, name: str, uses: Iterable[Use]) -> list[Problem]:
    heading = f"These places may depend on {name}, but that isn't sure. Change them yourself:"
    return listed(draft, heading, name, uses)


def taken(draft: View, name: str, use: Use, advice: str = "Choose another name.") -> Refused:
    where = f"{draft.root.show(use.path)}:{use.line}"
    return Refused(f"{name} already means something else at {where}. {advice}")


def keep_it(name: str, why: str = "is called from elsewhere by that name") -> Problem:
    return Problem(Gate.USES, f"{name} {why}. Keep it.", name.rpartition(".")[2])


def built_on(name: str, base: str, word: str) -> Problem:
    message = (
        f"{name} is built on {base}, which suture can't read and which may use {word} by that name."
    )
    return Problem(Gate.USES, f"{message} Check that it doesn't.", word)


def vouched(draft: View, path: Path, name: str) -> View | None:
    """The draft just after the rename or move that took this symbol from its file, if one did."""
    then = next(filter(None, map(draft.vouched, reversed(name.split(".")))), None)
    return then if then and all(each.name != name for each in then.symbols(path)) else None


def is_settled(draft: View, path: Path, name: str) -> bool:
    then = vouched(draft, path, name)
    return bool(then and then.in_memory() == draft.in_memory())


def still_used(draft: View, path: Path, name: str, uses: Iterable[Use]) -> list[Problem]:
    if then := vouched(draft, path, name):
        edited = draft.in_memory()
        uses = [u for u in uses if u.path in edited and u.text not in _lines(then, u.path)]
    return listed(
        draft, f"{name} is still used. Keep it, or change these places first:", name, uses
    )


def _lines(draft: View, path: Path) -> list[str]:
    return [line[:2000].strip() for line in draft.document(path).text.split("\n")]
