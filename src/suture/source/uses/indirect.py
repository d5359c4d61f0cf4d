"""Uses that no identifier shows, in the languages of which only the syntax is known."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from suture.source import languages
from suture.source.languages import read
from suture.source.model import Gate, Problem, Use
from suture.source.treesitter import uses
from suture.source.treesitter.grammar import is_comment, text_of
from suture.source.treesitter.parsed import Item, Parsed
from suture.source.uses import mentions
from suture.source.uses.corpus import Corpus
from suture.source.uses.hierarchy import Hierarchy, owner

_REFLECTION = re.compile(
    r"get(?:Declared)?(?:Method|Field)\b|forName|MethodHandles|Updater|(?:Method|Field)ByName"
    r"|dlsym|GetProcAddress|\b_*asm_*\b|\balias_*\s*\(|\beval\(|new Function\(|setTimeout\([\"']"
)
_CALLED_BY_THE_RUNTIME = {
    "JavaScript": "toString toJSON valueOf then next return throw handleEvent",
    "Java": "toString equals hashCode clone finalize readObject writeObject readResolve "
    "writeReplace serialVersionUID",
    "Go": "String GoString Error Unwrap Is As Format Scan Value MarshalJSON UnmarshalJSON "
    "MarshalText UnmarshalText MarshalBinary UnmarshalBinary MarshalXML UnmarshalXML MarshalYAML "
    "UnmarshalYAML GobEncode GobDecode WriteTo ReadFrom LogValue Timeout "
    "Close Flush Hijack Seek ReadByte WriteString Len",
}
"""Members that are looked for at run time, so that no compiler misses them."""
_EXPORTED = re.compile(r"no_mangle|export_name|wasm_bindgen|#\[py|#\[napi|//export |\bnative\b")
_PATH = re.compile(r"""(?:/|\b(?:require|import)\(["'][^"']*)\Z""")
_DIRECTIVE = re.compile(r"//(?:go:|export |line )")


def _family(parsed: Parsed) -> str:
    return "JavaScript" if parsed.grammar.name in ("TypeScript", "TSX") else parsed.grammar.name


def holding(corpus: Corpus, home: Path, word: str) -> Iterator[tuple[Path, Parsed]]:
    return ((p, parsed) for p, _ in corpus.holding(word, home) if (parsed := corpus.parsed(p)))


def sources(corpus: Corpus, home: Path, item: Item, word: str) -> Iterator[tuple[Path, Parsed]]:
    """The files that hold the word, can reach the item, and can be parsed."""
    at_home = corpus.readable(home) or ""
    for path, text in corpus.holding(word, home):
        if uses.in_reach(item, home, at_home, path, text) and (parsed := corpus.parsed(path)):
            yield path, parsed


def possible_uses(corpus: Corpus, home: Path, item: Item, word: str) -> Iterator[Use]:
    """In strings, in comments that tools read, and in files that can't be parsed."""
    at_home = read(home, corpus.readable(home) or "")
    for path, text in corpus.holding(word, home):
        reached = uses.in_reach(item, home, at_home.text, path, text)
        if not reached and not (path.suffix == ".java" and _REFLECTION.search(text)):
            continue
        if not (parsed := corpus.parsed(path)):
            yield from mentions.in_code(path, text, word)
            continue
        code = dict(uses.tokens(parsed, word))
        for found in mentions.word(word).finditer(text):
            if found.start() not in code and _in_text(parsed, found, item, path == home):
                yield mentions.use_at(path, text, found.start())
    if not item.is_local:
        yield from mentions.elsewhere(corpus, _subject(home, at_home, item, word))
        yield from _assembled(corpus, home, at_home, item, word)


def _subject(home: Path, parsed: Parsed, item: Item, word: str) -> mentions.Subject:
    head = " ".join([*map(text_of, item.lead), text_of(item.node).partition("(")[0]])
    linked = parsed.grammar.name == "C" or bool(_EXPORTED.search(head))
    hidden = not uses.in_reach(item, home, parsed.text, home.with_name("another"), "")
    hidden |= item.declaration.reach == "folder" and not linked
    return mentions.Subject(home, word, owner(item) * uses.is_member(item), hidden, linked)


def _in_text(parsed: Parsed, found: re.Match[str], item: Item, at_home: bool) -> bool:
    node, text = parsed.node_at(*found.span()), parsed.text
    holders = [node, *uses.around(node)]
    if comment := next(filter(is_comment, reversed(holders)), None):
        return bool(_DIRECTIVE.match(text_of(comment))) or in_doctest(parsed, found.start())
    before = text[max(found.start() - 200, 0) : found.start()]
    if not (string := next((each for each in holders[:3] if "string" in each.type), None)):
        # Code that didn't parse, where a name that is a soft keyword too can't be told from that.
        unparsed = any(each.has_error or each.type == "token_tree" for each in holders[:2])
        return node.is_error or (unparsed and not node.is_named)
    start, end = parsed.span(string)
    if any(each.type in parsed.grammar.imports for each in holders) or _PATH.search(before):
        return False
    if not mentions.is_code(text[start:end], found.start() - start, found.end() - start):
        return False
    # A string becomes a name only through something that looks names up.
    in_template = uses.is_member(item) and re.search(r"\{\{[^}]*\.?\Z|[$#]\{[^}]*\Z", before)
    in_attribute = any(each.type in parsed.grammar.attributes for each in holders)
    if in_template or in_attribute or _REFLECTION.search(text):
        return True
    if _family(parsed) == "JavaScript" and end - start == len(found[0]):
        holder = next((each for each in holders if "string" not in each.type), node)
        keyed = holder.type in ("subscript_expression", "import_specifier", "export_specifier")
        later = holder.type == "arguments" and parsed.span(holder)[0] < found.start() - 2
        return uses.is_member(item) or keyed or (later and not at_home)
    return _family(parsed) == "Java" and before.endswith((".", "$")) and found[0][:1].isupper()


def in_doctest(parsed: Parsed, offset: int) -> bool:
    """Rust compiles and runs the fenced code in its doc comments."""
    if parsed.grammar.name != "Rust":
        return False
    fences = []
    for line in reversed(parsed.lines[: parsed.line(offset)]):
        if not line.lstrip().startswith(("///", "//!")):
            break
        fences += re.findall(r"^\s*//[/!]\s*```(.*)", line)
    return len(fences) % 2 == 1 and not re.search("text|ignore|toml|sh|console|json", fences[0])


def _assembled(corpus: Corpus, home: Path, parsed: Parsed, item: Item, word: str) -> Iterator[Use]:
    """As in `this["on" + kind]`, and in C's `on_##kind`."""
    pattern = ""
    if parsed.grammar.name == "C":
        cuts = [
            m.start() for m in re.finditer(r"(?<=_)|(?=_)", word) if 1 < m.start() < len(word) - 1
        ]
        pattern = "|".join(rf"\b{word[:cut]}\s*##|##\s*{word[cut:]}\b" for cut in cuts)
    elif (built := mentions.assembled(word)) and (
        uses.is_member(item) or item.declaration.reach == "project"
    ):
        pattern = built
    for path, text in corpus.matching(pattern, home) if pattern else ():
        looks_up = _REFLECTION.search(text) or re.search(r"[\w)]\[[^\]\d\"']|[\w)]\[.*\+", text)
        if parsed.grammar.name == "C" or (
            looks_up and (_family(parsed) == "JavaScript" or _REFLECTION.search(text))
        ):
            yield from (mentions.use_at(path, text, m.start()) for m in re.finditer(pattern, text))


def is_called_by_name(parsed: Parsed, item: Item, word: str) -> bool:
    """By the runtime, which no compiler tells of."""
    family = _family(parsed)
    starts = family != "JavaScript" and (
        word == "main" or (family, item.names[0]) == ("Go", "init")
    )
    return starts or (
        uses.is_member(item) and word in _CALLED_BY_THE_RUNTIME.get(family, "").split()
    )


def unread_bases(types: Hierarchy, home: Path, item: Item, word: str) -> dict[str, str]:
    """For each type that has the member, a supertype from outside the project that may call it."""
    own, header = item.declaration, text_of(item.node).partition("(")[0]
    modifiers = r"\b(?:private|static)\b" if home.suffix == ".java" else r"\bprivate\b"
    closed = word.startswith("#") or re.search(modifiers, header) or own.reach == "folder"
    overridable = own.kind == "method" or (
        own.kind == "field" and languages.family(home) == "javascript"
    )
    if closed or not overridable or own.role == "constructor":
        return {}
    names = [owner(item), *(types.descendants(owner(item)) if home.suffix == ".java" else ())]
    return {name: bases[0] for name in names if (bases := types.unread(name))}


def keep_it(name: str, word: str) -> Problem:
    return Problem(Gate.USES, f"{name} is called from elsewhere by that name. Keep it.", word)


def default_importers(corpus: Corpus, home: Path) -> Iterator[Use]:
    """The places that may take a JavaScript module's default export."""
    stem = home.parent.name if home.stem == "index" else home.stem
    taking = (
        r"""(?:\bimport\s+(?:type\s+)?[\w$*][^;'"]*from|\bdefault\b[^;'"]*from"""
        r"""|\b(?:import|require)\s*\()\s*["']([^"'\n]*)["']"""
    )
    for path, text in corpus.matching(r"import|require|default"):
        for found in re.finditer(taking, text) if not mentions.is_prose(path) else ():
            module = re.sub(r"\.[cm]?[jt]sx?$", "", found[1])
            place = Path(os.path.normpath(path.parent / module))
            if module.startswith("."):
                meant = home.with_suffix("") in (place, place / "index")
            else:  # an alias of the bundler's
                meant = "/" in module and module.removesuffix("/index").endswith(f"/{stem}")
            if meant and not re.match(r"import\s+type\s*\{", found[0]):
                yield mentions.use_at(path, text, found.start())
