"""Java. Overloads share a name, and are told apart by their parameters' types."""

import re
from collections.abc import Iterator
from typing import Literal

import tree_sitter_java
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

_TYPES = {
    "class_declaration": "class",
    "record_declaration": "class",
    "interface_declaration": "interface",
    "annotation_type_declaration": "interface",
    "enum_declaration": "enum",
}
_METHODS = ("method_declaration", "annotation_type_element_declaration")
_CONSTRUCTORS = ("constructor_declaration", "compact_constructor_declaration")
_IMPORTED = re.compile(r"^\s*import\s+(?!java\.lang\.\w+;)[\w.]+\.(\w+)\s*;", re.MULTILINE)
_ALWAYS_IMPORTED = (
    "Boolean Byte Character Class Comparable Double Enum Error Exception Float Integer Iterable "
    "Long Math Module Number Object Package Process Record Runnable Short String System Thread"
).split()


def _parameter_types(node: Node) -> str:
    types = []
    for each in parameters.named_children if (parameters := field(node, "parameters")) else ():
        if each.type == "formal_parameter":
            types.append(text_of(field(each, "type")) + text_of(field(each, "dimensions")))
        elif each.type == "spread_parameter":
            parts = (part for part in each.named_children if part.type != "modifiers")
            types.append(text_of(next(parts, None)) + "[]")
    return "(" + ", ".join(re.sub(r"<.*>|\s", "", each, flags=re.DOTALL) for each in types) + ")"


def declare(node: Node) -> Declaration | None:
    if not node.type.endswith("_declaration"):
        return None
    modifiers = child(node, "modifiers")
    reach: Literal["file", "project"] = "file" if child(modifiers, "private") else "project"
    body = field(node, "body")
    if node.type in _TYPES:
        return Declaration(named(node), _TYPES[node.type], body, key="type", reach=reach)
    if node.type in (*_METHODS, *_CONSTRUCTORS):
        types = _parameter_types(node)
        role = "constructor" if node.type in _CONSTRUCTORS else types
        # Two overloads on `T` differ if their bounds do.
        key = text_of(field(node, "type_parameters")) + types
        return Declaration(named(node), "method", body, role, key, reach)
    if node.type in ("field_declaration", "constant_declaration"):
        names = [name for each in node.children_by_field_name("declarator") for name in named(each)]
        fixed = child(modifiers, "static") and child(modifiers, "final")
        kind = "constant" if fixed or node.type == "constant_declaration" else "field"
        return Declaration(names, kind, reach=reach)
    return None


def _hidden(old: str, new: str, beside: Beside) -> Iterator[tuple[str, str]]:
    """An import by name wins over the classes of the file's own package, and of java.lang."""
    before, after = (set(_IMPORTED.findall(text)) for text in (old, new))
    kept = "\n".join(set(old.split("\n")) & set(new.split("\n")))
    for name in after - before:
        if re.search(rf"^(?![ \t]*(?:/?\*|//)).*(?<![\w.]){name}\b", kept, re.MULTILINE):
            if beside(f"{name}.java"):
                yield name, f"{name}.java of the same package"
            elif name in _ALWAYS_IMPORTED:
                yield name, f"java.lang.{name}"


language = TreeSitter(
    Grammar(
        name="Java",
        load=tree_sitter_java.language,
        declare=declare,
        imports=("import_declaration",),
        keywords="abstract assert boolean break byte case catch char class const continue default "
        "do double else enum extends false final finally float for goto if implements import "
        "instanceof int interface long native new null package private protected public return "
        "short static super switch synchronized this throw throws transient true try void "
        "volatile while",
        preamble=("package_declaration",),
        groups=("enum_body_declarations",),
        nested=r"(?:class|record|interface|enum)\s",
        attributes=("annotation", "marker_annotation"),
        doc_marks=("/**",),
        hidden=_hidden,
        doubtful=("element_value_pair",),
    )
)
