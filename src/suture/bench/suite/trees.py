"""Definitions in JavaScript, TypeScript and C, read straight from tree-sitter's grammars."""

from collections.abc import Iterator
from typing import NamedTuple

import tree_sitter_c
import tree_sitter_javascript
import tree_sitter_typescript
from tree_sitter import Language, Node, Parser

_GRAMMARS = {
    ".js": tree_sitter_javascript.language,
    ".ts": tree_sitter_typescript.language_typescript,
    **dict.fromkeys((".c", ".h"), tree_sitter_c.language),
}
_NAMED = {
    "function_declaration",
    "generator_function_declaration",
    "class_declaration",
    "method_definition",
    "interface_declaration",
    "type_alias_declaration",
    "preproc_def",
    "preproc_function_def",
}
_VARIABLES = {"lexical_declaration", "variable_declaration"}


class Definition(NamedTuple):
    name: str  # empty for an import
    comment: int
    first: int
    body: int
    end: int
    repeatable: bool


def definitions(suffix: str, data: bytes) -> list[Definition]:
    if suffix not in _GRAMMARS:
        return []
    tree = Parser(Language(_GRAMMARS[suffix]())).parse(data)
    return list(_walk(tree.root_node, ""))


def _walk(parent: Node, prefix: str) -> Iterator[Definition]:
    for node in parent.named_children:
        name = _name(node)
        if name is None:
            yield from _walk(node, prefix)
            continue
        whole = parent if parent.type == "export_statement" else node
        body = node.child_by_field_name("body")
        yield Definition(
            prefix + name if name else "",
            comment=_comment_above(whole),
            first=whole.start_point.row,
            body=(body or node).start_point.row + 1,
            # A preprocessor line owns its line break.
            end=whole.end_point.row + (whole.end_point.column > 0),
            repeatable=body is None and not _assigns_function(node),
        )
        yield from _walk(node, f"{prefix}{name}.")


def _name(node: Node) -> str | None:
    if node.type in ("preproc_include", "import_statement"):
        return ""
    if node.type in _NAMED:
        return _text(node.child_by_field_name("name"))
    if node.type in _VARIABLES:
        first = node.named_children[0]
        required = _text(first.child_by_field_name("value")).startswith("require(")
        return "" if required else _text(first.child_by_field_name("name"))
    if node.type == "expression_statement" and node.named_child_count:
        assignment = node.named_children[0]
        if assignment.type == "assignment_expression":
            return _text(assignment.child_by_field_name("left")).replace(".prototype.", ".")
    if node.type in ("function_definition", "declaration"):
        while inner := node.child_by_field_name("declarator"):
            node = inner
        return _text(node)
    return None


def _assigns_function(node: Node) -> bool:
    value = node.named_children[0].child_by_field_name("right") if node.named_child_count else None
    return value is not None and value.type in ("function_expression", "arrow_function")


def _comment_above(node: Node) -> int:
    row = node.start_point.row
    while (above := node.prev_sibling) and above.type == "comment":
        trailing = above.prev_sibling and above.prev_sibling.end_point.row == above.start_point.row
        if trailing or above.end_point.row < row - 1:
            break
        node, row = above, above.start_point.row
    return row


def _text(node: Node | None) -> str:
    return (node.text or b"").decode(errors="replace") if node else ""
