"""Which lines each definition takes up. The judge's own reading, apart from suture's engine."""

import ast
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import PurePosixPath

import tree_sitter_c
import tree_sitter_javascript
import tree_sitter_typescript
from tree_sitter import Language, Node, Parser

IMPORT = "<import>"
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


@dataclass(frozen=True)
class Span:
    """Line numbers count from 0, so each pair of them is a slice."""

    name: str
    first: int
    end: int
    body: int = 0  # the first line of a function after its signature and docstring
    comment: int = 0  # where the comment directly above begins; `first` if there is none
    docstring: str = ""
    repeatable: bool = False  # a second definition of the name is normal, as with an overload


@lru_cache(maxsize=16)
def python_tree(data: bytes) -> ast.Module:
    with warnings.catch_warnings(action="ignore"):  # old packages have invalid escapes
        return ast.parse(data)


def spans(path: str, data: bytes) -> list[Span]:
    """Every definition and import, at any depth. Files in other languages have none."""
    suffix = PurePosixPath(path).suffix
    if suffix in (".py", ".pyi"):
        lines = data.splitlines()
        return [_with_comment(span, lines) for span in _python(python_tree(data), "")]
    if suffix not in _GRAMMARS:
        return []
    return list(_walk(Parser(Language(_GRAMMARS[suffix]())).parse(data).root_node, ""))


def _with_comment(span: Span, lines: list[bytes]) -> Span:
    comment = span.first
    while comment and lines[comment - 1].lstrip().startswith(b"#"):
        comment -= 1
    return replace(span, comment=comment)


def _python(parent: ast.AST, prefix: str) -> Iterator[Span]:
    for node in ast.iter_child_nodes(parent):
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            span = _definition(node, prefix)
            yield span
            yield from _python(node, span.name + ".")
        elif isinstance(node, ast.Import | ast.ImportFrom):
            yield Span(prefix + IMPORT, node.lineno - 1, _end(node), repeatable=True)
        elif isinstance(node, ast.Assign | ast.AnnAssign | ast.AugAssign):
            for target in node.targets if isinstance(node, ast.Assign) else [node.target]:
                if isinstance(target, ast.Name):
                    yield Span(prefix + target.id, node.lineno - 1, _end(node), repeatable=True)
        elif not isinstance(node, ast.expr):
            yield from _python(node, prefix)


def _definition(node: ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef, prefix: str) -> Span:
    name = prefix + node.name
    decorators = [ast.unparse(decorator) for decorator in node.decorator_list]
    for role in ("setter", "deleter"):
        if f"{node.name}.{role}" in decorators:
            name += f".{role}"
    docstring = ast.get_docstring(node)
    return Span(
        name,
        first=min([node.lineno, *(decorator.lineno for decorator in node.decorator_list)]) - 1,
        end=_end(node),
        body=node.body[0].lineno - 1 if docstring is None else _end(node.body[0]),
        docstring=docstring or "",
        repeatable=any(decorator.endswith("overload") for decorator in decorators),
    )


def _end(node: ast.stmt) -> int:
    return node.end_lineno or node.lineno


def _walk(parent: Node, prefix: str) -> Iterator[Span]:
    for node in parent.named_children:
        name = _name(node)
        if name is None:
            yield from _walk(node, prefix)
            continue
        whole = parent if parent.type == "export_statement" else node
        body = node.child_by_field_name("body")
        yield Span(
            prefix + name if name else IMPORT,
            comment=_comment_above(whole),
            first=whole.start_point.row,
            body=(body or node).start_point.row + 1,
            # A preprocessor line owns its line break.
            end=whole.end_point.row + (whole.end_point.column > 0),
            repeatable=body is None and not _assigns_function(node),
        )
        yield from _walk(node, f"{prefix}{name}.")


def _name(node: Node) -> str | None:
    """Empty for an import."""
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
