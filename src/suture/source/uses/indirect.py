"""Uses that no identifier shows, in the languages of which only the syntax is known."""

import re
from collections.abc import Iterator
from pathlib import Path

from suture.source import languages
from suture.source.model import Use
from suture.source.treesitter import uses
from suture.source.treesitter.grammar import is_comment, text_of
from suture.source.treesitter.parsed import Item, Parsed
from suture.source.uses import mentions
from suture.source.uses.corpus import Corpus
from suture.source.uses.hierarchy import Hierarchy, owner

_CALLED_BY_THE_RUNTIME = {
    "javascript": "toString toJSON valueOf then next return throw handleEvent",
    "java": "toString equals hashCode clone finalize readObject writeObject readResolve "
    "writeReplace serialVersionUID",
    "go": "String GoString Error Unwrap Is As Format Scan Value MarshalJSON UnmarshalJSON "
    "MarshalText UnmarshalText MarshalBinary UnmarshalBinary MarshalXML UnmarshalXML MarshalYAML "
    "UnmarshalYAML GobEncode GobDecode WriteTo ReadFrom LogValue Timeout "
    "Close Flush Hijack Seek ReadByte WriteString Len",
}
"""Members that are looked for at run time, so that no compiler misses them."""
_EXPORTED = re.compile(r"no_mangle|export_name|wasm_bindgen|#\[py|#\[napi|//export |\bnative\b")
_NATIVE = re.compile(r"\bnative\s+[\w<>\[\]., ]+\s\w+\(")
_PATH = re.compile(r"""(?:/|\b(?:require|import)\(["'][^"']*)\Z""")
_DIRECTIVE = re.compile(r"//(?:go:|export |line )")


def sources(corpus: Corpus, home: Path, item: Item, word: str) -> Iterator[tuple[Path, Parsed]]:
    """The files that hold the word, can reach the item, and can be parsed."""
    at_home = corpus.readable(home) or ""
    for path, text in corpus.holding(word, home):
        if uses.in_reach(item, home, at_home, path, text) and (parsed := corpus.parsed(path)):
            yield path, parsed


def possible_uses(corpus: Corpus, home: Path, item: Item, word: str) -> Iterator[Use]:
    """In strings, in comments that tools read, and in files that can't be parsed."""
    at_home = corpus.readable(home) or ""
    linked = languages.family(home) == "c" or _is_linked(item)
    hidden = not uses.in_reach(item, home, at_home, home.with_name("another"), "")
    hidden |= item.declaration.reach == "folder" and not linked
    subject = mentions.Subject(home, word, owner(item) * uses.is_member(item), hidden, linked)
    for path, text in corpus.holding(word, home):
        reached = uses.in_reach(item, home, at_home, path, text)
        if not reached and not (path.suffix == ".java" and mentions.reflects(path, text)):
            continue
        if not (parsed := corpus.parsed(path)):
            yield from mentions.in_code(path, text, word)
            continue
        code = dict(uses.tokens(parsed, word))
        for found in mentions.word(word).finditer(text):
            if found.start() not in code and _in_text(subject, path, parsed, found):
                yield mentions.use_at(path, text, found.start())
    if not item.is_local:
        yield from mentions.elsewhere(corpus, subject)


def _is_linked(item: Item) -> bool:
    return bool(_EXPORTED.search(" ".join([*map(text_of, item.lead), _header(item)])))


def _header(item: Item) -> str:
    return re.split(r"[({=]", text_of(item.node), maxsplit=1)[0]


def _in_text(subject: mentions.Subject, path: Path, parsed: Parsed, found: re.Match[str]) -> bool:
    node, text = parsed.node_at(*found.span()), parsed.text
    holders = [node, *uses.around(node)]
    if comment := next(filter(is_comment, reversed(holders)), None):
        return bool(_DIRECTIVE.match(text_of(comment))) or in_doctest(parsed, found.start())
    if not (string := next((each for each in holders[:3] if "string" in each.type), None)):
        # Code that didn't parse, where a name that is a soft keyword too can't be told from that.
        unparsed = any(each.has_error or each.type == "token_tree" for each in holders[:2])
        return node.is_error or (unparsed and not node.is_named)
    kinds, (start, end) = {each.type for each in holders}, parsed.span(string)
    if kinds & {*parsed.grammar.imports} or _PATH.search(text, max(start - 20, 0), found.start()):
        return False
    if kinds & {*parsed.grammar.attributes}:
        return mentions.is_code(text[start:end], found.start() - start, found.end() - start)
    return mentions.in_string(subject, path, text, (start, end), text[start:end])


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


def is_called_by_name(home: Path, item: Item, word: str) -> bool:
    """By the runtime, which no compiler tells of."""
    family = languages.family(home)
    if family == "java" and _NATIVE.search(text_of(item.node)):
        return True  # a native method's code is found by its name, and by its class's
    if uses.is_member(item) and word in _CALLED_BY_THE_RUNTIME.get(family, "").split():
        return True
    return (word == "main" and family != "javascript") or (family, item.names[0]) == ("go", "init")


def unread_bases(types: Hierarchy, home: Path, item: Item, word: str) -> dict[str, str]:
    """For each type that has the member, a supertype from outside the project that may call it."""
    own, header = item.declaration, _header(item)
    modifiers = r"\b(?:private|static)\b" if home.suffix == ".java" else r"\bprivate\b"
    closed = word.startswith("#") or re.search(modifiers, header) or own.reach == "folder"
    overridable = own.kind == "method" or (
        own.kind == "field" and languages.family(home) == "javascript"
    )
    if closed or not overridable or own.role == "constructor":
        return {}
    names = [owner(item), *(types.descendants(owner(item)) if home.suffix == ".java" else ())]
    return {name: bases[0] for name in names if (bases := types.unread(name))}


def default_importers(corpus: Corpus, home: Path) -> Iterator[Use]:
    """The places that may take a JavaScript module's default export."""
    alias = rf"[^.].*/{re.escape(mentions.module_of(home))}(?:/index)?(?:\.\w+)?"  # a bundler's
    taking = (
        r"""(?:\bimport\s+(?:type\s+)?[\w$*][^;'"]*from|\bdefault\b[^;'"]*from"""
        r"""|\b(?:import|require)\s*\()\s*["']([^"'\n]*)["']"""
    )
    for path, text in corpus.matching(r"import|require|default"):
        for found in re.finditer(taking, text) if not mentions.is_prose(path) else ():
            meant = uses.is_module(found[1], path, home) or re.fullmatch(alias, found[1])
            if meant and not re.match(r"import\s+type\s*\{", found[0]):
                yield mentions.use_at(path, text, found.start())
