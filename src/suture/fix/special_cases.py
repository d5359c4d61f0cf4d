"""Tell a change that only gives a test its answer from one that mends the code."""

import re
from collections import Counter
from pathlib import Path

from suture.fix import syntax
from suture.fix.syntax import is_literal, parts, text

# An empty or first case is often special in earnest.
_BASE_CASE = re.compile(r"-?[012]|\[\]|\(\)|(?i:true|false|none|null)|")


def is_special_case(path: Path, old: str, new: str, test: str) -> bool:
    """Whether `new` brings in an input of the test and an answer for it, and no other constant.

    It goes by the constants and not by the syntax, which may be a branch, a table or a pattern.
    """
    before, after, tested = (_constants(path, it) for it in (old, new, test))
    gained = after - before
    telling = {it for it in gained if it not in before and not _BASE_CASE.fullmatch(it)}
    whole = {it for it in telling if it[0] not in "[("}  # a list may be only the input's wrapping
    answers = sum(gained[it] for it in gained if it in tested or it.lower() in ("true", "false"))
    has_answer = answers > 1 or new.count("return") > old.count("return")
    if telling & tested.keys() and whole <= tested.keys() and has_answer:
        return True
    bodies = (it.child_by_field_name("body") for it in syntax.within(syntax.parse(path, new)))
    body = [text(it) for it in parts(next(filter(None, bodies), None))]
    always = next((_plain(it[7:].rstrip(";")) for it in body if it.startswith("return ")), "?")
    branches = any(re.match(r"(?:if|for|while|switch|match|try)\b", it) for it in body)
    shrank = len(re.findall(r"\w+", new)) < len(re.findall(r"\w+", old))
    return always in after and always in tested and shrank and not branches


def _constants(path: Path, code: str) -> Counter[str]:
    """Less those that are computed with, or compared for size, since these hold for any input."""
    found: Counter[str] = Counter()
    for node in filter(is_literal, syntax.within(syntax.parse(path, code))):
        signs = {it.type for it in node.parent.children} if node.parent else set()
        if _BASE_CASE.fullmatch(plain := _plain(text(node))) or not signs & {*"<>+-*/", "<=", ">="}:
            found[plain] += 1
    return found


def _plain(literal: str) -> str:
    return re.sub(r"""["'`]|(?<=[,\[(])\s+""", "", literal)
