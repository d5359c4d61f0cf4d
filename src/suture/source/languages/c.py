"""C, as it is written: macros are not expanded, and every arm of an `#if` is read."""

from dataclasses import replace

import tree_sitter_c
from tree_sitter import Node

from suture.source.treesitter.grammar import Declaration, Grammar, child, field, named, text_of
from suture.source.treesitter.language import TreeSitter

_TAGGED = {"struct_specifier": "struct", "union_specifier": "struct", "enum_specifier": "enum"}


def _declared(node: Node) -> tuple[str, bool]:
    """The name in a declarator, and whether it is a function's rather than a pointer's."""
    is_function = False
    while node.type.endswith("declarator"):
        if node.type not in ("parenthesized_declarator", "attributed_declarator"):
            is_function = node.type == "function_declarator"
        inner = (n for n in node.named_children if n.type.endswith(("declarator", "identifier")))
        if not (following := field(node, "declarator") or next(inner, None)):
            return "", False
        node = following
    return text_of(node), is_function


def _declare(node: Node) -> Declaration | None:
    if node.type in ("preproc_def", "preproc_function_def"):
        # After an `#undef`, a macro may well be defined again.
        before = node.prev_named_sibling
        key = None if before and text_of(before).startswith("#undef") else "macro"
        return Declaration(
            named(node), "macro" if field(node, "parameters") else "constant", key=key
        )
    if node.type in _TAGGED:
        body = field(node, "body")
        return Declaration(named(node), _TAGGED[node.type], body, key="tag") if body else None
    if node.type not in ("function_definition", "declaration", "type_definition"):
        return None
    declared = [_declared(each) for each in node.children_by_field_name("declarator")]
    names = [name for name, _ in declared]
    if node.type == "function_definition":
        return Declaration(names, "function", field(node, "body"))
    if node.type == "type_definition":
        shape = field(node, "type")
        body = field(shape, "body") if shape else None
        return Declaration(names, _TAGGED[shape.type] if shape and body else "type", body)
    if all(is_function for _, is_function in declared):
        return Declaration(names, "function", role="prototype", key=None)
    if text_of(child(node, "storage_class_specifier")) == "extern":
        return Declaration(names, "constant", role="prototype", key=None)
    return Declaration(names, "constant")


def _inner_names(node: Node) -> tuple[str, ...]:
    """The tag and the enumerators of a type that is spelled out here."""
    shape = node if node.type in _TAGGED else field(node, "type")
    if not shape or shape.type not in _TAGGED or not (body := field(shape, "body")):
        return ()
    constants = (each for each in body.named_children if each.type == "enumerator")
    return (*named(shape), *(name for each in constants for name in named(each)))


def declare(node: Node) -> Declaration | None:
    own = _declare(node)
    if not own:
        return None
    linked = node.type in ("function_definition", "declaration")
    shared = linked and text_of(child(node, "storage_class_specifier")) != "static"
    return replace(own, reach="project" if shared else "file", also=_inner_names(node))


language = TreeSitter(
    Grammar(
        name="C",
        load=tree_sitter_c.language,
        declare=declare,
        imports=("preproc_include",),
        keywords="auto break case char const continue default do double else enum extern float for "
        "goto if inline int long register restrict return short signed sizeof static struct switch "
        "typedef union unsigned void volatile while",
        preamble=("preproc_call",),
        through=("preproc_if", "preproc_ifdef", "preproc_else", "preproc_elif", "preproc_elifdef"),
        groups=("linkage_specification", "declaration_list"),
        nested=r"(?:struct|union|enum)\s+\w+\s*\{|typedef|define",
        attributes=("attribute_declaration",),
        comma_lists=("enumerator_list",),
        shares=lambda *_: True,
    )
)
