"""Uses that no identifier shows, in the languages of which only the syntax is known."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from tree_sitter import Node

from suture.source.languages import read
from suture.source.model import Gate, Problem, Use
from suture.source.treesitter import uses
from suture.source.treesitter.grammar import is_comment, text_of
from suture.source.treesitter.parsed import Item, Parsed, TooDeep
from suture.source.uses import mentions
from suture.source.uses.corpus import Corpus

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
    "UnmarshalYAML GobEncode GobDecode WriteTo ReadFrom LogValue Timeout",
}
"""Members that are looked for at run time, so that no compiler misses them."""
_EXPORTED = re.compile(r"no_mangle|export_name|wasm_bindgen|#\[py|#\[napi|//export |\bnative\b")
_PATH = re.compile(r"""(?:/|\b(?:require|import)\(["'][^"']*)\Z""")
_DIRECTIVE = re.compile(r"//(?:go:|export |line )")
_PLAIN_BASES = ("Object", "Serializable", "Cloneable")
_SUPERTYPES = ("class_heritage", "superclass", "super_interfaces", "extends_interfaces")


def _family(parsed: Parsed) -> str:
    return "JavaScript" if parsed.grammar.name in ("TypeScript", "TSX") else parsed.grammar.name


def holding(corpus: Corpus, home: Path, word: str) -> Iterator[tuple[Path, Parsed]]:
    return (
        (p, parsed) for p, _ in corpus.holding(word, home) if (parsed := parsed_file(corpus, p))
    )


def sources(corpus: Corpus, home: Path, item: Item, word: str) -> Iterator[tuple[Path, Parsed]]:
    """The files that hold the word, can reach the item, and can be parsed."""
    at_home = corpus.readable(home) or ""
    for path, text in corpus.holding(word, home):
        if uses.in_reach(item, home, at_home, path, text) and (parsed := parsed_file(corpus, path)):
            yield path, parsed


def parsed_file(corpus: Corpus, path: Path) -> Parsed | None:
    try:
        parsed = None if (text := corpus.readable(path)) is None else read(path, text)
        _ = parsed and parsed.items
    except TooDeep:
        return None
    return parsed


def possible_uses(corpus: Corpus, home: Path, item: Item, word: str) -> Iterator[Use]:
    """In strings, in comments that tools read, and in files that can't be parsed."""
    at_home = read(home, corpus.readable(home) or "")
    for path, text in corpus.holding(word, home):
        reached = uses.in_reach(item, home, at_home.text, path, text)
        if not reached and not (path.suffix == ".java" and _REFLECTION.search(text)):
            continue
        if not (parsed := parsed_file(corpus, path)):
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
    owner = item.names[0].rpartition(".")[0].rpartition(".")[2] if uses.is_member(item) else ""
    head = " ".join([*map(text_of, item.lead), text_of(item.node).partition("(")[0]])
    linked = parsed.grammar.name == "C" or bool(_EXPORTED.search(head))
    hidden = not uses.in_reach(item, home, parsed.text, home.with_name("another"), "")
    hidden |= item.declaration.reach == "folder" and not linked
    return mentions.Subject(home, word, owner, hidden, linked)


def _in_text(parsed: Parsed, found: re.Match[str], item: Item, at_home: bool) -> bool:
    node, text = parsed.node_at(*found.span()), parsed.text
    around = [node, *_around(node)]
    if comment := next(filter(is_comment, reversed(around)), None):
        return bool(_DIRECTIVE.match(text_of(comment))) or _in_doctest(parsed, found.start())
    before, after = text[max(found.start() - 200, 0) : found.start()], text[found.end() :][:1]
    if not any("string" in each.type for each in around[:3]):
        return node.is_error or not node.is_named  # a soft keyword, or code that didn't parse
    if any(each.type in parsed.grammar.imports for each in around) or _PATH.search(before):
        return False
    if uses.is_member(item) and re.search(r"\{\{[^}]*\.?\Z|[$#]\{[^}]*\Z", before):
        return True  # a template
    whole = before[-1:] in "\"'`" and after in "\"'`"
    qualified = bool(re.search(r"""["'`][\w.:$#]*[.:$#]\Z""", before)) and after in "\"'`."
    if any(each.type in parsed.grammar.attributes for each in around):
        return whole or qualified or after == "("
    if _REFLECTION.search(text) and (
        whole or qualified or after == "(" or re.search(r"\w\.\Z", before)
    ):
        return True
    if _family(parsed) == "JavaScript" and whole:
        holder = next((each for each in around if "string" not in each.type), node)
        keyed = holder.type in ("subscript_expression", "import_specifier", "export_specifier")
        later = holder.type == "arguments" and not text_of(holder)[1:].lstrip()[1:].startswith(
            found[0]
        )
        return uses.is_member(item) or keyed or (later and not at_home)
    return qualified and _family(parsed) == "Java" and found[0][:1].isupper()


def _around(node: Node) -> Iterator[Node]:
    while node.parent:
        node = node.parent
        yield node


def _in_doctest(parsed: Parsed, offset: int) -> bool:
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


def _supertypes(owner: Item | None) -> list[str]:
    body = owner.declaration.body if owner else None
    clauses = (
        (n for n in body.parent.children if n.type in _SUPERTYPES) if body and body.parent else ()
    )
    text = " ".join(map(text_of, clauses))
    while (bare := re.sub(r"<[^<>]*>", "", text)) != text:
        text = bare
    return [n for n in re.findall(r"[\w$]+(?![\w$.])", text) if n not in ("extends", "implements")]


def _types_named(corpus: Corpus, home: Path, name: str) -> Iterator[tuple[Parsed, Item]]:
    for path, _ in corpus.matching(
        rf"(?:class|interface|type|enum|record)\s+{re.escape(name)}\b", home
    ):
        if parsed := parsed_file(corpus, path):
            named = (i for i in parsed.items if i.declaration.names == [name])
            yield from (
                (parsed, i) for i in named if i.declaration.kind in ("class", "interface", "type")
            )


def ancestors(
    corpus: Corpus, home: Path, owner: Item | None
) -> tuple[list[tuple[Parsed, Item]], list[str]]:
    """The project's types that a type is built on, and the names of those from outside."""
    names, inside, outside = _supertypes(owner), [], []
    for name in names:
        found = list(_types_named(corpus, home, name))
        outside += [] if found else [name]
        inside += found
        names += [n for _, item in found for n in _supertypes(item) if n not in names]
    return inside, outside


def unseen_callers(
    corpus: Corpus, home: Path, parsed: Parsed, item: Item, word: str
) -> Iterator[Problem]:
    """The runtime, or a supertype from outside the project, may call a member by its name."""
    name, own = item.names[0], item.declaration
    family = _family(parsed)
    starts = family != "JavaScript" and (word == "main" or (family, name) == ("Go", "init"))
    by_runtime = uses.is_member(item) and word in _CALLED_BY_THE_RUNTIME.get(family, "").split()
    if starts or by_runtime or own.role.startswith("impl "):
        yield Problem(Gate.USES, f"{name} is called from elsewhere by that name. Keep it.", word)
        return
    header = text_of(item.node).partition("(")[0]
    closed = word.startswith("#") or re.search(
        r"\bprivate\b" if home.suffix != ".java" else r"\b(?:private|static)\b", header
    )
    overridable = own.kind == "method" or (own.kind == "field" and home.suffix != ".java")
    if overridable and not closed and own.role != "constructor":
        if outside := [n for n in ancestors(corpus, home, item.parent)[1] if n not in _PLAIN_BASES]:
            message = (
                f"{item.scope} is built on {outside[0]}, which suture can't read and which may "
                f"use {word} by that name. Check that it doesn't."
            )
            yield Problem(Gate.USES, message, word)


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
