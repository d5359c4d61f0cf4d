"""JavaScript with JSX, and TypeScript, whose grammars extend it. In TSX, `<T>x` is no cast."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import tree_sitter_javascript
import tree_sitter_typescript as ts
from tree_sitter import Node

from suture.source.treesitter.grammar import (
    Beside,
    Declaration,
    Grammar,
    child,
    field,
    named,
    text_of,
)
from suture.source.treesitter.language import TreeSitter
from suture.source.treesitter.uses import is_module

_FUNCTIONS = ("arrow_function", "function_expression", "generator_function")
_WRAPPERS = ("parenthesized_expression", "as_expression", "satisfies_expression")
_KINDS = {
    **dict.fromkeys(("function_declaration", "generator_function_declaration"), "function"),
    **dict.fromkeys(("class_declaration", "abstract_class_declaration"), "class"),
    **dict.fromkeys(("internal_module", "module"), "module"),
    "interface_declaration": "interface",
    "enum_declaration": "enum",
    "type_alias_declaration": "type",
}
_SIGNATURES = ("function_signature", "method_signature", "abstract_method_signature")
_FIELDS = ("field_definition", "public_field_definition", "property_signature")
_CLAUSE = re.compile(r"""^import\s+(?!type\b)([^;'"]*?)\bfrom\s*["']""", re.MULTILINE)
_LOCAL = re.compile(r"(?<![\w$])(?<!type )([\w$]+)\s*[,}]")
_REQUIRE = re.compile(r"(?:const|let|var)\s[^=]+=\s*require\([^()]*\)[\w.]*;?")


def _names(node: Node, where: str = "name") -> list[str]:
    return [name.strip("'\"").replace(".", "_") for name in named(node, where)]


def _valued(names: list[str], value: Node | None, plain: str) -> Declaration:
    """What a name is depends on what it is given."""
    while value and value.type in _WRAPPERS:
        value = value.named_children[0]
    if value and value.type in _FUNCTIONS:
        return Declaration(names, "function", field(value, "body"))
    if value and value.type == "class":
        return Declaration(names, "class", field(value, "body"))
    if value and value.type == "call_expression":  # memo(() => ...), or a module in a function
        inner = child(field(value, "arguments"), *_FUNCTIONS)
        wraps = re.search(r"memo$|forwardRef|useCallback", text_of(field(value, "function"))[-40:])
        if inner and wraps:
            return Declaration(names, "function", field(inner, "body"))
    return Declaration(names, plain, value if value and value.type == "object" else None)


def _variables(node: Node) -> Declaration | None:
    declarators = [each for each in node.named_children if each.type == "variable_declarator"]
    names = [name for each in declarators for name in _bound(field(each, "name"))]
    alone = len(names) == len(declarators) == 1
    return _valued(names, field(declarators[0], "value") if alone else None, "constant")


def _bound(pattern: Node | None) -> list[str]:
    names, waiting = [], [pattern] if pattern else []
    while waiting:
        node = waiting.pop()
        if node.type in ("identifier", "shorthand_property_identifier_pattern"):
            names.append(text_of(node))
        inner = field(node, "left") or field(node, "value")
        waiting += [inner] if inner else reversed(node.named_children)
    return names


def _assignment(node: Node) -> Declaration | None:
    """`exports.f = function () {}`, `Box.prototype.size = ...` and `module.exports = {...}`."""
    target = text_of(field(node, "left"))
    if not re.fullmatch(r"[\w$]+(\.[\w$]+)+", target) or target.startswith("this."):
        return None
    name = re.sub(r"^(module\.)?(exports\.)?|\.prototype(?=\.)", "", target)
    own = _valued([name], field(node, "right"), "constant")
    if own.kind == "function" and "." in name:
        return replace(own, kind="method", key="prototype" * (".prototype." in target))
    return replace(own, key="exports") if own.body else None


def _export(node: Node) -> Declaration | None:
    if inner := field(node, "declaration"):
        own = declare(inner)
        return own and replace(own, reach="project")
    value = field(node, "value")
    return _valued(["default"], value, "constant") if value and value.type != "identifier" else None


def _member(node: Node) -> Declaration | None:
    static = "static" if child(node, "static") else ""
    names = _names(node) or _names(node, "property") or _names(node, "key")
    if node.type in _FIELDS:
        return replace(_valued(names, field(node, "value"), "field"), key=static)
    if node.type == "pair":
        own = _valued(names, field(node, "value"), "field")
        return own if own.kind == "function" else None
    role = "getter" if child(node, "get") else "setter" if child(node, "set") else ""
    role = "constructor" if names == ["constructor"] else role
    return Declaration(names, "method", field(node, "body"), role, key=static + role)


def declare(node: Node) -> Declaration | None:
    kind = node.type
    if kind in _KINDS:
        merges = _KINDS[kind] in ("interface", "module")
        key = None if merges else "type" if _KINDS[kind] == "type" else ""
        body = field(node, "body") or child(node, "object_type")
        return Declaration(_names(node), _KINDS[kind], body, key=key, reach="file")
    if kind in ("lexical_declaration", "variable_declaration"):
        own = _variables(node)
        return own and replace(own, reach="file")
    if kind in _SIGNATURES:
        return Declaration(_names(node), "function", role="overload", key=None)
    if kind in ("method_definition", "pair", *_FIELDS):
        return _member(node)
    if kind == "export_statement":
        return _export(node)
    if kind in ("expression_statement", "ambient_declaration") and node.named_child_count:
        inner = node.named_children[0]
        return _assignment(inner) if inner.type == "assignment_expression" else declare(inner)
    return None


def _shares(home: Path, other: Path, text: str, name: str) -> bool:
    """Whether a file imports the name, as it is, straight from its home."""
    pattern = r"""\bimport\s[^;'"]*?\{([^{}]*)\}\s*from\s*["'](\.[^"']*)["']"""
    for found in re.finditer(pattern, text):
        listed = [entry.strip().removeprefix("type ") for entry in found[1].split(",")]
        if name in listed and is_module(found[2], other, home):
            return True
    return False


def _hidden(old: str, new: str, beside: Beside) -> Iterator[tuple[str, str]]:
    """New imports of a name that the file declares itself."""
    before, after = (
        {name for clause in _CLAUSE.findall(text) for name in _LOCAL.findall(clause + ",")}
        for text in (old, new)
    )
    declares = r"^(?:export )?(?:default )?(?:async )?(?:function\*?|class|const|let|var|enum) +"
    for name in after - before:
        if re.search(rf"{declares}{re.escape(name)}(?![\w$])", new, re.MULTILINE):
            yield name, f"the file's own {name}"


grammar = Grammar(
    name="JavaScript",
    load=tree_sitter_javascript.language,
    declare=declare,
    imports=("import_statement",),
    is_import=lambda node: bool(_REQUIRE.fullmatch(text_of(node))),
    keywords="await break case catch class const continue debugger default delete do else enum "
    "export extends false finally for function if import in instanceof let new null return static "
    "super switch this throw true try typeof undefined var void while with yield",
    preamble=("hash_bang_line",),
    # Whole libraries live inside a function that is called at once.
    through=(
        *_FUNCTIONS,
        "expression_statement",
        "call_expression",
        "member_expression",
        "parenthesized_expression",
        "unary_expression",
        "arguments",
        "statement_block",
        "ambient_declaration",
        "if_statement",
        "else_clause",
    ),
    nested=r"function|=>|class|interface|enum|type\s|memo|forwardRef",
    attributes=("decorator",),
    comma_lists=("object", "enum_body"),
    doubtful=("export_specifier", "jsx_opening_element", "jsx_self_closing_element"),
    kept_prefix=r"export\s+(?:default\s+)?",
    stub=r"throw new Error\(.[Nn]ot implemented\W*\)",
    hidden=_hidden,
    optional_semicolons=True,
    unit="  ",
    shares=_shares,
)
language = TreeSitter(grammar)
typescript = TreeSitter(replace(grammar, name="TypeScript", load=ts.language_typescript))
tsx = TreeSitter(replace(grammar, name="TSX", load=ts.language_tsx))
