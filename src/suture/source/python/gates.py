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
from suture.source.python import facts, imports
from suture.source.python.fragment import tokens
from suture.source.python.module import (
    TOO_DEEP,
    Block,
    Branch,
    Function,
    Module,
    Statement,
    bound_names,
    describe,
    has_docstring,
    last_line,
    parse,
    parse_document,
)

_UNDEFINED = (messages.UndefinedName, messages.UndefinedLocal, messages.UndefinedExport)
_UNWRITTEN = re.compile(r"(?:pass|\.\.\.)$|raise NotImplementedError\b")
_BARE = re.compile(r"""\.\.\.|["']""")


@lru_cache(maxsize=2)  # a request checks its result after each step, and once more at the end
def check(old_file: Document, new_file: Document) -> tuple[list[Problem], list[str]]:
    old = parse_document(old_file)
    try:
        new = parse(new_file.text)
        same = _functions(old) & _functions(new)
        trees = _emptied(old, same), _emptied(new, same)
        if error := _new_compile_error(*trees):
            raise error
        twice = policy.duplicates(_clashes(old), _clashes(new))
        found = [*_placeholders(old, new), *twice, *_hidden(old, new)]
        before, after = (checker.Checker(tree, new_file.name) for tree in trees)
        if _module_names(before) - _module_names(after):  # any function may have needed one of them
            before, after = (checker.Checker(each.tree, new_file.name) for each in (old, new))
    except SyntaxError as error:
        where = describe(error, new_file.text)
        return [policy.syntax_error(new_file.name, where)], []
    except RecursionError:
        return [Problem(None, f"{new_file.name} {TOO_DEEP}")], []
    known, undefined, unsure = set(_findings(old, before)), {}, {}
    for certain, where, name in (each for each in _findings(new, after) if each not in known):
        if certain:
            advice = "Use a name that exists, or define or import it first."
            undefined[name] = Problem(
                Gate.UNDEFINED, f"{name} is not defined{where}. {advice}", name
            )
        else:
            unsure[name] = f"{name}{where} is defined only if an `import *` provides it."
    return [*found, *undefined.values()], list(unsure.values())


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


def _new_compile_error(old: ast.Module, new: ast.Module) -> SyntaxError | None:
    """The compiler finds what the parser doesn't, such as `await` outside `async def`."""
    if not (error := _compile_error(new)) or not _compile_error(old):
        return error
    # It stops at the first error, and an old one must not hide a new one.
    known = {e.msg for node in old.body if (e := _compile_error(ast.Module([node], [])))}
    found = (_compile_error(ast.Module([node], [])) for node in new.body)
    return next((each for each in found if each and each.msg not in known), None)


def _module_names(result: checker.Checker) -> set[str]:
    return {name for s in result.deadScopes if isinstance(s, checker.ModuleScope) for name in s}


def _findings(module: Module, result: checker.Checker) -> Iterator[tuple[bool, str, str]]:
    """For each name that may be undefined: whether it surely is, where it is, and the name."""
    for message in result.messages:
        if isinstance(message, (*_UNDEFINED, messages.ImportStarUsage)):
            symbol = names.innermost(module.symbols, message.lineno)
            name = str(message.message_args[0])
            yield isinstance(message, _UNDEFINED), f" in {symbol.name}" if symbol else "", name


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
        for alias in statement.node.names if isinstance(statement.node, imports.Import) else ():
            if (name := alias.asname or alias.name).isidentifier():
                yield f"{statement.scope}.{name}".lstrip("."), "", statement


def _wraps_itself(node: ast.stmt) -> bool:
    return isinstance(node, ast.Assign) and bool(facts.variables(node.value) & {*bound_names(node)})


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


def _hidden(old: Module, new: Module) -> Iterator[Problem]:
    """New imports that take a name from a builtin, or from a variable, that the file uses."""
    before = imports.entries(old)
    for (source, entry), name in imports.entries(new).items():
        if name in before.values():
            continue
        if source != "builtins" and hasattr(builtins, name) and keeps_reading(old, new.text, name):
            yield policy.hides(name, f"the builtin {name}")
        elif "." in entry and any(s.name == name for s in new.symbols):
            yield from policy.duplicates(Counter(), Counter([name]))


def keeps_reading(old: Module, new: str, name: str) -> bool:
    """Whether a line that stays read the name, when nothing in the file defined it."""
    if not re.search(rf"\b{name}\b", old.text) or any(s.name == name for s in old.symbols):
        return False
    names = [node for node in ast.walk(old.tree) if isinstance(node, ast.Name) and node.id == name]
    removed = diffs.changed_lines(old.lines, new.split("\n"))[0]
    return any(isinstance(node.ctx, ast.Load) and node.lineno not in removed for node in names)


def _placeholders(old: Module, new: Module) -> Iterator[Problem]:
    removed, added = diffs.changed_lines(old.lines, new.lines)
    stubs = {
        each.symbol.label: "..."
        for each in new.definitions
        if "..." in (text := new.text[each.symbol.start : each.symbol.end])
        and text not in old.text
        and each.symbol.role != "overload"
        and _only_statement(each.node) == "..."
    }
    was = (each for each in old.definitions if each.symbol.label in stubs)
    real = {each.symbol.label for each in was if not _UNWRITTEN.match(_only_statement(each.node))}
    return policy.placeholders(_stand_ins(old, removed), _stand_ins(new, added), real, stubs)


def _only_statement(node: ast.AST) -> str:
    """What a definition's body holds besides its docstring, unless that is several statements."""
    if not isinstance(node, Block):
        return ""
    first, *rest = node.body[has_docstring(node) :] or [ast.Pass()]
    return "" if rest or hasattr(first, "body") else ast.unparse(first)


def _stand_ins(module: Module, lines: set[int]) -> Iterator[str]:
    """The placeholders on these lines: comments, bare strings, and `...` among real code."""
    # The text picks out the suspects, so that few edits pay for tokenizing the whole file.
    tails = ((n, tail) for n in lines for tail in module.lines[n - 1].split("#")[1:])
    if suspects := {n for n, tail in tails if placeholders.is_placeholder(tail)}:
        found = (t for t in tokens(module.text) if t.type == tokenize.COMMENT)
        comments = (t.string for t in found if t.start[0] in suspects)
        yield from filter(placeholders.is_placeholder, comments)
    suspects = {n for n in lines if _BARE.search(module.lines[n - 1])}
    tops = (n for n in module.tree.body if any(n.lineno <= s <= last_line(n) for s in suspects))
    for parent in (node for top in tops for node in ast.walk(top)):
        for node in ast.iter_child_nodes(parent):
            if isinstance(node, ast.Expr) and node.lineno in suspects:
                value = getattr(node.value, "value", None)
                if value is ... and _only_statement(parent) != "...":
                    yield "..."
                elif isinstance(value, str) and placeholders.is_placeholder(value):
                    yield value
