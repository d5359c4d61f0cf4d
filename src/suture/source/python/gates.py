"""The gates on a whole Python file. Each reports only what the edit brought in."""

import ast
import builtins
import re
import tokenize
import warnings
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise

from pyflakes import checker, messages

from suture.source import diffs, names, placeholders, policy
from suture.source.document import Document
from suture.source.model import Gate, Problem
from suture.source.python import imports
from suture.source.python.fragment import tokens
from suture.source.python.module import (
    TOO_DEEP,
    Branch,
    Function,
    Module,
    Statement,
    bound_names,
    describe,
    has_docstring,
    parse,
    parse_document,
)

_UNDEFINED = (messages.UndefinedName, messages.UndefinedLocal, messages.UndefinedExport)


def check(old_file: Document, new_file: Document) -> tuple[list[Problem], list[str]]:
    problems, unsure = _check(old_file, new_file)
    return list(problems), list(unsure)


@lru_cache(maxsize=2)  # a request checks its result after each step, and once more at the end
def _check(old_file: Document, new_file: Document) -> tuple[list[Problem], list[str]]:
    old = parse_document(old_file)
    try:
        new = parse(new_file.text)
        same = _functions(old) & _functions(new)
        old_tree, new_tree = _emptied(old, same), _emptied(new, same)
        _compile(new_tree, new, old_tree, old)
        undefined, unsure = _undefined(old, old_tree, new, new_tree, new_file.name)
        for name in sorted(_imported_late(new_tree) - _imported_late(old_tree)):
            message = f"{name} is used above its import, in the same function. Import it first."
            undefined.append(Problem(Gate.UNDEFINED, message, name))
        found = [*_placeholders(old, new), *_duplicates(old, new), *_hidden(old, new)]
        return [*found, *undefined], unsure
    except SyntaxError as error:
        where = describe(error, new_file.text)
        return [policy.syntax_error(new_file.name, where)], []
    except RecursionError:
        return [Problem(None, f"{new_file.name} {TOO_DEEP}")], []


def _functions(module: Module) -> set[tuple[int, str]]:
    """A body reaches other code only through `global`, and breaks only if a name is lost."""
    nodes = (each.node for each in module.statements if isinstance(each.node, Function))
    return {(n.col_offset, text) for n in nodes if "global" not in (text := module.source(n))}


def _emptied(module: Module, functions: set[tuple[int, str]]) -> ast.Module:
    """The tree less these functions' bodies, so that the checks cost what the edit does."""

    def emptied(node: ast.stmt) -> ast.stmt:
        if isinstance(node, ast.ClassDef):
            body = list(map(emptied, node.body))
        elif isinstance(node, Function) and (node.col_offset, module.source(node)) in functions:
            body = [ast.copy_location(ast.Pass(), node)]
        else:
            return node
        fields = {name: getattr(node, name) for name in node._fields if name != "body"}
        made: ast.stmt = getattr(ast, type(node).__name__)(**fields, body=body)
        return ast.copy_location(made, node)

    return ast.Module(list(map(emptied, module.tree.body)), [])


def _compile_error(tree: ast.Module) -> SyntaxError | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            compile(tree, "<edit>", "exec", dont_inherit=True)
    except SyntaxError as error:
        return error
    return None


def _compile(new_tree: ast.Module, new: Module, old_tree: ast.Module, old: Module) -> None:
    """The compiler finds what the parser doesn't, such as `await` outside `async def`."""
    if _compile_error(new_tree) is None:
        return
    if _compile_error(old_tree) is None:
        raise _compile_error(new_tree) or SyntaxError()
    # It stops at the first error, and an old one must not hide a new one.
    known = {old.source(node) for node in old_tree.body}
    old_faults = {e.msg for node in old_tree.body if (e := _compile_error(ast.Module([node], [])))}
    for node in new_tree.body:
        error = None if new.source(node) in known else _compile_error(ast.Module([node], []))
        if error and error.msg not in old_faults:
            raise error


def _undefined(
    old: Module, old_tree: ast.Module, new: Module, new_tree: ast.Module, file: str
) -> tuple[list[Problem], list[str]]:
    before, after = checker.Checker(old_tree, file), checker.Checker(new_tree, file)
    if _module_names(before) - _module_names(after):  # any function may have needed one of them
        before, after = checker.Checker(old.tree, file), checker.Checker(new.tree, file)
    known = set(_findings(old, before))
    problems, unsure = {}, {}
    for finding in _findings(new, after):
        certain, place, name = finding
        if finding in known:
            continue
        where = f" in {place}" if place else ""
        if certain:
            advice = "Use a name that exists, or define or import it first."
            problems[name] = Problem(
                Gate.UNDEFINED, f"{name} is not defined{where}. {advice}", name
            )
        else:
            unsure[name] = f"{name}{where} is defined only if an `import *` provides it."
    return list(problems.values()), list(unsure.values())


def _imported_late(tree: ast.Module) -> set[str]:
    """An import makes its name local to the whole function, and so hides an outer one above it."""
    found = set()
    for function in (node for node in ast.walk(tree) if isinstance(node, Function)):
        own = (node for node in function.body if isinstance(node, imports.Import))
        for name in {imports.bound_name(alias) for node in own for alias in node.names}:
            for node in function.body:
                parts = [] if isinstance(node, Function) else list(ast.walk(node))
                if name in (imports.bound_name(n) for n in parts if isinstance(n, ast.alias)):
                    break
                if any(isinstance(n, ast.Name) and n.id == name for n in parts):
                    found.add(name)
    return found


def _module_names(result: checker.Checker) -> set[str]:
    return {name for s in result.deadScopes if isinstance(s, checker.ModuleScope) for name in s}


def _findings(module: Module, result: checker.Checker) -> Iterator[tuple[bool, str, str]]:
    """For each name that may be undefined: whether it surely is, the symbol it is in, the name."""
    for message in result.messages:
        if isinstance(message, (*_UNDEFINED, messages.ImportStarUsage)):
            symbol = names.innermost(module.symbols, message.lineno)
            name = str(message.message_args[0])
            yield isinstance(message, _UNDEFINED), symbol.name if symbol else "", name


def _bindings(module: Module) -> Iterator[tuple[str, str, Statement]]:
    """Each name that is defined or imported, with what may set it apart from its namesakes."""
    for each in module.definitions:
        node, name, role = each.node, each.symbol.name, each.symbol.role
        if role in ("overload", "register") or each.symbol.short_name == "_":
            continue
        if isinstance(node, ast.AnnAssign) and node.value is None:
            yield name, "annotation", each
        elif not _wraps_itself(node):
            yield name, role if role in ("setter", "deleter") else "", each
    for statement in module.statements:
        if isinstance(statement.node, imports.Import):
            for alias in statement.node.names:
                if alias.name != "*" and ("." not in alias.name or alias.asname):
                    yield (
                        f"{statement.scope}.{imports.bound_name(alias)}".lstrip("."),
                        "",
                        statement,
                    )


def _wraps_itself(node: ast.stmt) -> bool:
    if not isinstance(node, ast.Assign):
        return False
    own = bound_names(node)
    return any(isinstance(each, ast.Name) and each.id in own for each in ast.walk(node.value))


def _exclusive(one: Branch, other: Branch) -> bool:
    """Whether two statements are in different arms, or in different definitions of one name."""
    return any(a != b for a, b in zip(one, other, strict=False))


def _clashes(module: Module) -> Counter[str]:
    """How often each name is defined although it already was."""
    groups: dict[tuple[str, str], list[Statement]] = defaultdict(list)
    for name, role, statement in _bindings(module):
        groups[name, role].append(statement)
    return Counter(
        name
        for (name, _), group in groups.items()
        for first, second in pairwise(sorted(group, key=lambda each: each.node.lineno))
        if not _exclusive(first.branch, second.branch) and not _earlier_too(name, first, second)
    )


def _earlier_too(name: str, first: Statement, second: Statement) -> bool:
    """Whether both import the same thing, and the second is conditional or comes after code."""
    one, other = first.node, second.node
    if not isinstance(one, imports.Import) or not isinstance(other, imports.Import):
        return False
    sources = {
        (imports.origin(node), alias.name)
        for node in (one, other)
        for alias in node.names
        if imports.bound_name(alias) == name
    }
    between = (node for node in first.block if one.lineno < node.lineno <= other.lineno)
    return len(sources) == 1 and not all(isinstance(node, imports.Import) for node in between)


def _duplicates(old: Module, new: Module) -> Iterator[Problem]:
    if after := _clashes(new):
        yield from policy.duplicates(_clashes(old), after)


def _hidden(old: Module, new: Module) -> Iterator[Problem]:
    """New imports that take a name from a builtin, or from a variable, that the file uses."""
    before = imports.entries(old)
    for (source, entry), name in imports.entries(new).items():
        if name in before.values():
            continue
        if source != "builtins" and hasattr(builtins, name) and keeps_reading(old, new, name):
            yield policy.hides(name, f"the builtin {name}")
        elif "." in entry and any(s.name == name for s in new.symbols):
            yield from policy.duplicates(Counter(), Counter([name]))


def keeps_reading(old: Module, new: Module, name: str) -> bool:
    """Whether a line that stays read the name, when nothing in the file defined it."""
    if not re.search(rf"\b{name}\b", old.text) or any(s.name == name for s in old.symbols):
        return False
    names = [node for node in ast.walk(old.tree) if isinstance(node, ast.Name) and node.id == name]
    removed = diffs.changed_lines(old.lines, new.lines)[0]
    return any(isinstance(node.ctx, ast.Load) and node.lineno not in removed for node in names)


def _placeholders(old: Module, new: Module) -> Iterator[Problem]:
    removed, added = diffs.changed_lines(old.lines, new.lines)
    stubs = {
        each.symbol.label: "..."
        for each in new.definitions
        if "..." in (text := new.text[each.symbol.start : each.symbol.end])
        and text not in old.text
        and each.symbol.role != "overload"
        and _is_stub(each.node)
    }
    was = (each for each in old.definitions if each.symbol.label in stubs)
    real = {each.symbol.label for each in was if not _is_unwritten(each.node)}
    return policy.placeholders(_stand_ins(old, removed), _stand_ins(new, added), real, stubs)


def _is_unwritten(node: ast.stmt) -> bool:
    """Whether a body is empty, or only says that it is."""
    if not isinstance(node, Function | ast.ClassDef):
        return False
    match node.body[has_docstring(node) :]:
        case [] | [ast.Pass()]:
            return True
        case [ast.Raise(ast.Name(error) | ast.Call(ast.Name(error)))]:
            return error == "NotImplementedError"
    return _is_stub(node)


def _is_stub(node: ast.stmt) -> bool:
    if not isinstance(node, Function | ast.ClassDef):
        return False
    body = node.body[has_docstring(node) :]
    return len(body) == 1 and _is_ellipsis(body[0])


def _is_ellipsis(node: ast.AST) -> bool:
    return isinstance(node, ast.Expr) and getattr(node.value, "value", None) is ...


def _stand_ins(module: Module, lines: set[int]) -> Iterator[str]:
    """The placeholders on these lines: comments, bare strings, and `...` among real code."""
    suspects = {
        n for n in lines if any(mark in module.lines[n - 1] for mark in ("#", "...", '"', "'"))
    }
    if not suspects:
        return
    end = 0
    for node in module.tree.body:
        start, end = end + 1, max(module.final_line(node), end)
        if not suspects.isdisjoint(range(start, end + 1)):
            yield from _comment_stand_ins(module, start, end, suspects)
            yield from _statement_stand_ins(node, suspects)
    yield from _comment_stand_ins(module, end + 1, len(module.lines), suspects)


def _comment_stand_ins(module: Module, start: int, end: int, lines: set[int]) -> Iterator[str]:
    try:
        for token in tokens("\n".join(module.lines[start - 1 : end]) + "\n"):
            new = token.type == tokenize.COMMENT and token.start[0] + start - 1 in lines
            if new and placeholders.is_placeholder(token.string):
                yield token.string
    except (tokenize.TokenError, SyntaxError):
        return  # statements that share a line were cut apart; the next one covers the rest


def _statement_stand_ins(top: ast.stmt, lines: set[int]) -> Iterator[str]:
    for parent in ast.walk(top):
        for arm in ("body", "orelse", "finalbody"):
            block = getattr(parent, arm, None)
            for node in block if isinstance(block, list) else ():
                if not isinstance(node, ast.Expr) or node.lineno not in lines:
                    continue
                value = getattr(node.value, "value", None)
                if value is ... and not (isinstance(parent, ast.stmt) and _is_stub(parent)):
                    yield "..."
                elif isinstance(value, str) and placeholders.is_placeholder(value):
                    yield value
