"""Tell a change that only gives a test its answer from one that mends the code."""

import re
from collections.abc import Iterator
from pathlib import Path

from tree_sitter import Node

from suture.fix import syntax
from suture.fix.syntax import is_literal, parts, text

# An empty or first case is often special in earnest.
_BASE_CASE = re.compile(r"""-?[012]|""|\[\]|\(\)|(?i:true|false|none|null)""")


def is_special_case(path: Path, old: str, new: str, test: str) -> bool:
    """Whether `new` answers an input of the test with a constant that the test expects."""
    in_test = _squeezed(test)
    before, after = (set(_answers(syntax.parse(path, it))) for it in (old, new))
    known = {given for given, _ in before}
    branches = {answer for _, answer in before}

    def quoted(literal: str) -> bool:
        return re.search(rf"(?<![\w.]){re.escape(literal)}(?![\w.])", in_test) is not None

    def feeds(given: str, answer: str) -> bool:
        # To widen or correct a case that was there is no new case.
        is_new = given not in known and answer not in branches
        is_input = quoted(given) and not _BASE_CASE.fullmatch(given)
        return quoted(answer) and (not given or (is_new and is_input))

    return any(feeds(*it) for it in after - before)


def _answers(root: Node) -> Iterator[tuple[str, str]]:
    """Each constant that is given for a literal, with that literal; or always, with nothing."""
    for node in syntax.within(root):
        inner = parts(node)
        if node.type == "conditional_expression" and not node.child_by_field_name("condition"):
            condition, result = inner[1], inner[0]
        elif node.type == "pair" and len(inner) == 2:
            condition, result = inner
        elif re.match("function|method|arrow", node.type):
            body = [it for it in parts(node.child_by_field_name("body")) if not _is_doc(it)]
            if body and "return" in body[0].type and (answer := _constant(body[0])):
                yield "", answer
            continue
        elif (test := node.child_by_field_name("condition")) and (
            then := node.child_by_field_name("consequence")
        ):
            condition, result = test, then
        else:
            continue
        if (answer := _constant(result)) and not re.search("[<>%]", text(condition)):
            given = (it for it in syntax.within(condition) if is_literal(it))
            yield from ((_squeezed(text(it)), answer) for it in given)


def _is_doc(node: Node) -> bool:
    return node.type == "expression_statement" and all(map(is_literal, parts(node)))


def _constant(node: Node) -> str:
    while not is_literal(node):
        inner = parts(node)
        if not inner or not re.search("block|statement|return|assignment|_list", node.type):
            return ""
        node = inner[-1]
    return _squeezed(text(node))


def _squeezed(code: str) -> str:
    return re.sub(r"(?<=[,\[(])\s+|\s+(?=[\])])", "", code).replace("'", '"')
