"""The statements around a symbol as `Step`s, where only the syntax is known."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from tree_sitter import Node

from suture.refactor.ordering import Step
from suture.source.treesitter.grammar import CALLABLE, field, is_comment, text_of
from suture.source.treesitter.parsed import Item, Parsed
from suture.source.uses.corpus import Corpus

_LATER = (
    *("arrow_function", "function_expression", "generator_function", "function_declaration"),
    *("generator_function_declaration", "method_definition", "method_declaration"),
    *("constructor_declaration", "func_literal", "lambda_expression"),
    *("type_annotation", "type_arguments", "interface_declaration", "type_alias_declaration"),
)
"""What isn't evaluated where it stands."""
_CALLS = ("call_expression", "new_expression", "method_invocation", "object_creation_expression")
_CHANGES = (
    *("assignment_expression", "augmented_assignment_expression", "update_expression"),
    *("await_expression", "decorator"),
)
_PARTS = ("member_expression", "subscript_expression", "spread_element", "index_expression")
_HARMLESS = re.compile(
    r"Symbol(\.for)?|(Weak)?(Map|Set)|RegExp|\w*Error|Object\.freeze|Math\.(?!random)\w+|require"
    r"|errors\.New|fmt\.(Sprintf|Errorf)|regexp\.MustCompile|make|new|len|\[\]\w+"
    r"|(Array|Linked)List.*|\w*(Hash|Tree)(Map|Set).*|Object|(List|Set|Map)\.of|Pattern\.compile"
)
"""Calls of the standard libraries that only make a value."""


def around(corpus: Corpus, path: Path, parsed: Parsed, item: Item) -> list[Step]:
    """One for each statement of the block that holds the item."""
    make = {"C": _in_c, "Rust": _in_rust}.get(parsed.grammar.name, _evaluated)
    steps, seen = [], set[str]()
    for node in item.container.named_children:
        start, end = parsed.span(node)
        inside = [each for each in parsed.items if start <= each.head < end]
        outer = [each for each in inside if each.parent is item.parent]
        if node.type == "preproc_include":
            seen |= _prototypes(corpus, path, text_of(node))
        if not is_comment(node) and node.type not in parsed.grammar.attributes:
            steps.append(make(parsed, node, outer, seen))
    return steps


def _prototypes(corpus: Corpus, path: Path, directive: str) -> set[str]:
    """The functions that an `#include` declares, if the project has just one such header."""
    names, read = set[str](), set[Path]()
    waiting = [(path, directive)]
    for includer, text in waiting:
        for name in re.findall(r"""#\s*include\s*["<](.+?)[">]""", text):
            alike = [each for each in corpus.paths if each.as_posix().endswith(f"/{name}")]
            beside = includer.parent / name
            header = beside if beside in alike else alike[0] if len(alike) == 1 else None
            known = header and header.suffix == ".h" and header not in read
            if header and known and (parsed := corpus.parsed(header)):
                read.add(header)
                waiting.append((header, parsed.text))
                names |= _declared([i for i in parsed.items if i.declaration.role == "prototype"])
    return names


def _walk(node: Node, skip: tuple[str, ...] = ()) -> Iterator[Node]:
    waiting = [node]
    while waiting:
        if (node := waiting.pop()).type not in skip:
            yield node
            waiting += node.named_children


def _names(nodes: Iterable[Node]) -> frozenset[str]:
    return frozenset(text_of(node) for node in nodes if node.type.endswith("identifier"))


def _declared(items: list[Item]) -> frozenset[str]:
    names = (n for item in items for n in (*item.declaration.names, *item.declaration.also))
    return frozenset(name.rpartition(".")[2] for name in names)


def _line(parsed: Parsed, node: Node) -> int:
    return parsed.line(parsed.span(node)[0])


def _in_c(parsed: Parsed, node: Node, items: list[Item], seen: set[str]) -> Step:
    """Everything is declared before it is used, and a macro changes the text below it."""
    words = frozenset(re.findall(r"\w+", re.sub(r"//.*|/\*[\s\S]*?\*/", "", text_of(node))))
    names = _declared(items)
    is_macro = node.type in ("preproc_def", "preproc_function_def")
    is_directive = bool(re.search(r"^\s*#\s*(?:include|pragma)", text_of(node), re.MULTILINE))
    names |= frozenset(re.findall(r"#\s*undef\s+(\w+)", text_of(node)))
    # After a prototype, a function can be called wherever it is defined.
    repeats = all(each.declaration.kind == "function" for each in items) and names <= seen
    seen |= names
    return Step(
        _line(parsed, node),
        binds=frozenset() if repeats else names,
        reads=frozenset() if is_macro else words if repeats else words - names,
        defines=names if node.type.startswith("preproc") else frozenset(),
        mentions=words,
        runs=not is_macro,
        acts=is_directive,
        observes=True,
    )


def _in_rust(parsed: Parsed, node: Node, items: list[Item], seen: set[str]) -> Step:
    """Only a macro must be defined above its uses, which may be in a module's own file."""
    macros = _declared([each for each in items if each.declaration.kind == "macro"])
    brings = any("macro_use" in text_of(lead) for each in items for lead in each.lead)
    elsewhere = node.type == "mod_item" and not field(node, "body")
    called = frozenset(re.findall(r"(\w+)!", text_of(node)))
    seen |= macros
    return Step(
        _line(parsed, node),
        binds=macros,
        reads=frozenset(seen) if elsewhere else frozenset() if macros else called,
        defines=macros,
        mentions=called,
        runs=not macros,
        acts=brings,
        observes=elsewhere or bool(called),
    )


def _evaluated(parsed: Parsed, node: Node, items: list[Item], seen: set[str]) -> Step:
    """JavaScript, Java and Go initialise their variables from the top down."""
    line, names, is_go = _line(parsed, node), _declared(items), parsed.grammar.name == "Go"
    is_import = node.type in parsed.grammar.imports
    if is_import or node.type in parsed.grammar.preamble or re.match("[\"']use ", text_of(node)):
        return Step(line, acts=not is_import)
    if parsed.grammar.name == "Java" and field(node, "body") and node.type != "enum_constant":
        return Step(line, defines=names, mentions=_names(_walk(node)))
    now = list(_walk(node, _LATER))
    if not any(each.declaration.kind in CALLABLE for each in items):
        # A function that is passed to another, or called on the spot, may be run at once.
        now += [inner for n in now if n.type in _CALLS for inner in _walk(n)]
    calls = [n for n in now if n.type in _CALLS and not _HARMLESS.fullmatch(_callee(n))]
    changes = [n for n in now if n.type in _CHANGES]
    # `Box.prototype.size = function () {}` defines, and changes nothing else.
    defining = any(each.declaration.kind in CALLABLE for each in items) and not calls
    acts = bool(calls or (changes and not defining)) or (is_go and names == {"init"})
    parts = any(n.type in _PARTS for n in now)  # which may be getters
    in_class = node.parent is not None and node.parent.type == "class_body"
    plain = (n for n in now if in_class or n.type != "property_identifier")
    hoisted = not now or node.type in ("function_signature", "method_signature") or is_go
    hoisted |= any(n.type.endswith("function_declaration") for n in node.named_children)
    exporting = text_of(node).startswith(("module.exports", "exports."))
    owner = frozenset(n.partition(".")[0] for each in items for n in each.declaration.names)
    return Step(
        line,
        binds=frozenset() if hoisted else names,
        reads=frozenset() if is_go else _names(plain) - names,
        defines=names | owner,
        mentions=_names(_walk(node)),
        runs=not is_go and bool(calls or (parts and not defining)),
        acts=acts,
        observes=(parts and not defining) or _reads_a_variable(parsed, now, names),
        counted=exporting or node.type == "enum_constant" or _counts_on(node),
    )


def _callee(call: Node) -> str:
    return text_of(call).removeprefix("new ").partition("(")[0].strip()


def _reads_a_variable(parsed: Parsed, nodes: list[Node], own: frozenset[str]) -> bool:
    variables = (i for i in parsed.items if i.declaration.kind in ("constant", "field"))
    changing = [i for i in variables if not re.match(r"(export )?const\b", text_of(i.node))]
    return bool((_names(nodes) - own) & _declared(changing))


def _counts_on(node: Node) -> bool:
    """In a Go `const` block, an entry with no value repeats the one above, and `iota` counts."""
    block = node.parent.named_children if node.type == "const_spec" and node.parent else []
    values = (text_of(field(each, "value")) for each in block if each.type == "const_spec")
    return any(not value or "iota" in value for value in values)
