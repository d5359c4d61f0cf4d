"""Write a new definition. Its first line is given wherever the request settles it."""

import ast
import re
import textwrap
from itertools import islice

from suture.guided import checks, describe, replies, restate
from suture.guided.asking import Rejected, fenced
from suture.guided.describe import defaults, parameters
from suture.guided.request import Request, stem
from suture.guided.writers.base import Attempt
from suture.source import languages, layout
from suture.source.index import split_words
from suture.source.model import Op, Symbol
from suture.source.python.fragment import Fragment, parse_fragment
from suture.source.python.module import Block, Function, Module, bound_names, has_docstring

_SHORT_METHOD = 5
_MODEL_LINES = 12
_SPELLED = {"__str__": "str(self)", "__len__": "len(self)", "__iter__": "iter(self)"}
_MEANS = {
    "__str__": "string text",
    "__len__": "length size count number empty",
    "__iter__": "items",
}


def write(attempt: Attempt) -> None:
    step, module = attempt.step, attempt.module
    start = _start(attempt) if module else ""
    asked = step.request.text
    if module and step.anchor:
        asked = restate.without_place(asked, step.anchor.short_name)
    if module and (given := _parameters(attempt)):
        node = ast.parse(f"def f({given}): pass").body[0]
        asked = restate.with_names(asked, parameters(node) if isinstance(node, Function) else [])
    context = _python_context(attempt, module) if module else _neighbour(attempt)
    reply = attempt.asker.code(
        "add",
        attempt.question(*context, asked=asked),
        language=attempt.language,
        start=start,
        max_tokens=400,
        attempt=attempt.number,
    )
    code = _own_part(attempt, reply, Request(asked)) if module else replies.braced(reply, step.name)
    anchor, before = step.anchor, step.before
    if not anchor and step.target and step.target.kind == "function":
        anchor = (_siblings(attempt) or [step.target])[-1]  # methods of a prototype stand outside
    known = {symbol.name for symbol in attempt.draft.symbols(step.path)}
    if not anchor and module and step.kind == "constant":
        anchor, before = _place_for_constant(attempt, code)
    if anchor:
        op = Op.INSERT_BEFORE if before else Op.INSERT_AFTER
        attempt.draft.edit(step.path, op, anchor.label, code)
    else:
        attempt.draft.edit(step.path, Op.ADD_MEMBER, step.target.label if step.target else "", code)
    added = {symbol.name for symbol in attempt.draft.symbols(step.path)} - known
    outer = {name for name in added if name.rpartition(".")[0] not in added}
    wanted = f"{step.target.name}.{step.name}" if step.target else step.name
    if len(outer) > 1 or (step.name and outer != {wanted}):
        raise Rejected(f"Write only the {step.kind} {step.name}, with nothing around it.")


def _place_for_constant(attempt: Attempt, code: str) -> tuple[Symbol | None, bool]:
    """With the constants that open the scope, or else after whatever its value reads."""
    scope = attempt.step.target.name if attempt.step.target else ""
    module = attempt.module
    assert module
    siblings = [
        d.symbol for d in module.definitions if d.scope == scope and (scope or not d.branch)
    ]
    read = {node.id for node in ast.walk(ast.parse(code)) if isinstance(node, ast.Name)}
    first = next((i for i, s in enumerate(siblings) if s.kind != "constant"), len(siblings))
    at = max([first - 1, *(i for i, s in enumerate(siblings) if s.short_name in read)])
    return (siblings[at], False) if at >= 0 else (next(iter(siblings), None), True)


def _start(attempt: Attempt) -> str:
    step, request = attempt.step, attempt.step.request
    if step.kind == "constant":
        return f"{step.name} =" if step.name else ""
    if step.kind == "class":
        return f"class {step.name}".rstrip()
    keyword = "async def" if request.says("async|coroutine") else "def"
    decorator, receiver = "", "self" if step.target else ""
    if step.kind == "property":
        decorator = "@property\n"
    elif step.target and request.says("static ?method"):
        decorator, receiver = "@staticmethod\n", ""
    elif step.target and request.says("class ?method"):
        decorator, receiver = "@classmethod\n", "cls"
    opening = f"{decorator}{keyword} {step.name}".rstrip()
    given = _parameters(attempt)
    if not step.name or (given is None and not receiver):
        return opening
    if given is None:
        return f"{opening}({receiver}"
    listed = (
        given if re.match(rf"{receiver}\b", given) else ", ".join(filter(None, [receiver, given]))
    )
    # The body's first line is left to the model; a docstring it begins is dropped unless wanted.
    return f"{opening}({listed or receiver})" + ("" if "->" in request.text else ":\n")


def _parameters(attempt: Attempt) -> str | None:
    """The new function's parameters, if the request spells them out or borrows them."""
    step, request = attempt.step, attempt.step.request
    if step.kind == "property":
        return ""
    for mention in request.mentions:
        if mention.short_name == step.name and mention.arguments is not None:
            if not mention.arguments and not step.target:
                return None  # people write f() for any function
            try:
                ast.parse(f"def f({mention.arguments}): pass")
            except SyntaxError:
                return None  # an example call
            return mention.arguments
    module = attempt.module
    model = step.anchor or next((s for path, s in step.related if path == step.path), None)
    if module and model and request.says(r"same (?:param\w*|arg\w*|signature)"):
        node = module.definition(model.label).node
        return ast.unparse(node.args) if isinstance(node, Function) else None
    return None


def _python_context(attempt: Attempt, module: Module) -> list[str]:
    """The code that the new definition is most likely to use, or to resemble."""
    step = attempt.step
    related = [module.definition(s.label).node for path, s in step.related if path == step.path]
    place = attempt.definition if step.target else None
    if not place or not isinstance(place.node, ast.ClassDef):
        is_model = step.request.says(
            r"like|similar|opposite|inverse|reverse|counterpart|lines of|mirror\w*|but no"
            r"|same (?:as|way|thing)|variant|version of|equivalent|sibling|analog\w+|matching"
        )
        models = [describe.bare(module, n) for n in related if is_model and isinstance(n, Function)]
        return [fenced("python", text) for text in models[:1] if text.count("\n") < _MODEL_LINES]
    line = describe.lineage(module, place.node)
    methods = [member for each in line for member in each.body if isinstance(member, Function)]
    shown = [_constructor(m) for m in methods if m.name == "__init__"][:1]
    stems = set(map(stem, step.request.terms)) - set(map(stem, split_words(place.node.name)))
    stems -= {stem(word) for word in ("return", "property", "true", "false")}

    def likeness(method: Function) -> int:
        words = [*split_words(method.name), *_MEANS.get(method.name, "").split()]
        about = split_words(describe.summary(module.source(method)))
        named = 9 * (method in related) + (method.name == "__str__")
        return named + 3 * len(stems & set(map(stem, words))) + len(stems & set(map(stem, about)))

    ranked = sorted((m for m in methods if m.name != "__init__"), key=lambda m: -likeness(m))
    ranked = [m for m in ranked if m in related or not re.match("_[a-z]", m.name)]
    texts = (
        text
        for method in ranked
        if method in related or method.name not in _SPELLED
        if (text := describe.bare(module, method)).count("\n")
        < (_MODEL_LINES if method in related else _SHORT_METHOD)
    )
    shown += islice(texts, 2 + attempt.number)
    body = textwrap.indent("\n".join(shown), "    ")
    others = dict.fromkeys(filter(None, map(_use_of, ranked[:8])))
    code = f"{place.symbol.signature}:\n{body or '    ...'}"
    # Left to itself, the model rebuilds from raw attributes what the class already offers.
    offered = [
        f"Use {_SPELLED[m.name]} for the {word} of a {place.node.name}."
        for m in ranked
        for word in _MEANS.get(m.name, "").split()[:1]
        if stem(word) in stems
    ]
    usable = f"You can use: {', '.join(others)}" if others else ""
    return [fenced("python", code), usable, *offered[:1]]


def _use_of(method: Function) -> str:
    if method.name.startswith("__"):
        return _SPELLED.get(method.name, "")
    if _is_property(method):
        return f"self.{method.name}"
    required = [name for name in parameters(method)[1:] if name not in defaults(method)]
    return f"self.{method.name}({', '.join(required)})"


def _is_property(method: Function) -> bool:
    return any(re.search("property|setter", ast.unparse(each)) for each in method.decorator_list)


def _constructor(node: Function) -> str:
    """`__init__`, reduced to the attributes that it sets."""
    assignments = {
        target.attr: ast.unparse(each)[:80]
        for each in ast.walk(node)
        if isinstance(each, ast.Assign | ast.AnnAssign)
        for target in (each.targets if isinstance(each, ast.Assign) else [each.target])
        if isinstance(target, ast.Attribute)
        # A private attribute that starts as None is filled in later, so is unsafe to read.
        if not (target.attr[0] == "_" and ast.unparse(each).endswith("= None"))
    }
    lines = list(assignments.values())[:10] or ["..."]
    return "\n    ".join([f"def __init__({', '.join(parameters(node))}):", *lines])


def _siblings(attempt: Attempt) -> list[Symbol]:
    scope = attempt.step.target.name if attempt.step.target else ""
    symbols = attempt.draft.symbols(attempt.step.path)
    return [s for s in symbols if s.parent == scope and s.kind in ("function", "method")]


def _neighbour(attempt: Attempt) -> list[str]:
    """In other languages, symbols from the same place show the fields and the way of writing."""
    step, stems = attempt.step, set(map(stem, attempt.step.request.terms))

    def code(symbol: Symbol) -> str:
        text = attempt.draft.show(step.path, symbol.label)
        return textwrap.dedent(text[languages.head_of(step.path, text) :]).strip()

    def likeness(symbol: Symbol) -> int:
        return len(stems & set(map(stem, split_words(code(symbol))))) + 2 * (symbol == step.anchor)

    def is_short(symbol: Symbol) -> bool:
        return symbol.end_line - symbol.start_line < 40 and code(symbol).count("\n") < _MODEL_LINES

    shown = [step.target] if step.target and is_short(step.target) else []
    shown += sorted(filter(is_short, _siblings(attempt)[:200]), key=likeness)[-1:]
    if not shown:
        return []
    where = step.target.name if step.target else "the same file"
    told = [f"From {where}:", fenced(attempt.language, "\n".join(map(code, shown)))]
    if step.target and step.target not in shown:
        values = re.findall(r"\b(this\.\w+) = (.{1,40}?);?$", code(step.target), re.MULTILINE)
        fields = {field: f"{field} = {value}" for field, value in reversed(values)}
        told += [f"It sets: {', '.join(list(fields.values())[-10:])}"] if fields else []
    return told


def _own_part(attempt: Attempt, reply: str, asked: Request) -> str:
    """The one definition that was asked for, without the calls that show it off."""
    step = attempt.step
    new = parse_fragment(reply)
    wanted = [s for s in new.statements if step.name in bound_names(s) or not step.name]
    node = next((s for s in wanted if bound_names(s)), None)
    if node is None:
        raise Rejected(f"Write the definition of {step.name or f'the new {step.kind}'}.")
    if isinstance(node, Function) and len(node.body) == has_docstring(node):
        raise Rejected("The function has no body. Write its code.")
    first = new.module.first_line(node)
    code = "\n".join(new.module.lines[first - 1 : new.module.final_line(node)])
    code = _with_lists(parse_fragment(_without_own_rules(parse_fragment(code), asked)))
    return _documented(attempt, parse_fragment(code))


def _without_own_rules(new: Fragment, asked: Request) -> str:
    """Models make up conditions to raise on, above all for parameters that are otherwise idle."""
    node = new.statements[0]
    if not isinstance(node, Function):
        return new.text
    wish = re.search(rf"\b(?:{checks.MAY_RAISE})\b.*", asked.gist)
    named = {name for name in parameters(node) if wish and name.lower() in wish[0].split()}

    def is_asked_for(guard: ast.If) -> bool:
        read = {each.id for each in ast.walk(guard.test) if isinstance(each, ast.Name)}
        return bool(wish) and read.intersection(parameters(node)) <= named

    guards = [
        each
        for each in node.body[:-1]
        if isinstance(each, ast.If) and any(isinstance(n, ast.Raise) for n in ast.walk(each))
        if not each.orelse and all(isinstance(n, ast.If | ast.Raise) for n in each.body)
    ]
    if wish and not any(map(is_asked_for, guards)):
        return new.text  # the request describes its condition in other words
    text = new.text
    for guard in reversed(guards):
        if not is_asked_for(guard):
            text = layout.remove(text, guard.lineno, new.module.final_line(guard), keep="above")
    return text


def _with_lists(new: Fragment) -> str:
    """Models index an "iterable", which a generator doesn't allow and a list of it does."""
    node = new.statements[0]
    if not isinstance(node, Function) or "iterable" not in parameters(node):
        return new.text
    first = node.body[has_docstring(node)]
    is_misused = re.search(r"\blen\(iterable\)|\biterable\[", new.text)
    if not is_misused or "iterable =" in new.text or not new.module.starts_line(first):
        return new.text
    line = f"{new.module.indent(first)}iterable = list(iterable)"
    return layout.insert(new.text, new.module.first_line(first) - 1, line)


def _documented(attempt: Attempt, new: Fragment) -> str:
    node = new.statements[0]
    asked = attempt.step.request.says("doc ?string|documented")
    if asked and isinstance(node, Block) and not has_docstring(node):
        raise Rejected("The request asks for a docstring. Start the body with one.")
    return new.text
