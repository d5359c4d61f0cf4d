"""Write, extend or remove a docstring. The code is not the model's to touch."""

import ast
import re
import textwrap
from itertools import takewhile

from suture.errors import Refused
from suture.guided import describe
from suture.guided.asking import Rejected, fenced
from suture.guided.writers.base import Attempt
from suture.source import layout
from suture.source.model import Op
from suture.source.python.edits import header_end, unfolded
from suture.source.python.fragment import parse_fragment
from suture.source.python.module import Block, Function, Module, has_docstring, last_line

_CODE_LINES = 18
_WIDTH = 79
_WIDEST = 100
_ONE_LINE = r"one (?:- )?liner?|single (?:- )?line|short"


def write(attempt: Attempt) -> None:
    if not attempt.step.target:
        _write_for_module(attempt)
        return
    module, place, request = attempt.module, attempt.definition, attempt.step.request
    if not module or not place:
        _write_comment(attempt)
        return
    node, path = place.node, attempt.step.path
    if not isinstance(node, Block):
        raise Refused(f"{attempt.symbol.name} is a constant, which has no docstring.")
    if not module.starts_line(node.body[0]):
        attempt.draft.write(path, unfolded(module, node))
        write(attempt)
    elif not has_docstring(node):
        indent = module.indent(node.body[0])
        text = _dictated(attempt) or _wrapped(attempt, _ask(attempt, _shown(module, node)), indent)
        code = _literal(text, indent)
        attempt.draft.write(path, layout.insert(module.text, header_end(module, node), code))
    elif request.says(r"(?:remove|delete|drop)(?: the| its| \S+ 's)? docstring"):
        doc = node.body[0]
        filler = module.indent(doc) + "pass" if len(node.body) == 1 else ""
        attempt.draft.write(
            path, layout.replace_lines(module.text, doc.lineno, last_line(doc), filler)
        )
    else:
        start, end = module.span(node.body[0])
        new = _revised(attempt, module, node)
        attempt.draft.write(path, module.text[:start] + new + module.text[end:])


def _write_for_module(attempt: Attempt) -> None:
    module, path = attempt.module, attempt.step.path
    if not module:
        raise Refused("suture writes a module's docstring only in a Python file that parses.")
    if has_docstring(module.tree) or attempt.step.request.says("remove|delete|drop"):
        raise Refused("suture can add a module's docstring, but not change or remove one.")
    public = [s.signature for s in module.symbols if not s.parent and s.kind != "constant"]
    outline = "\n".join(f"{line[:_WIDTH]}: ..." for line in public[:_CODE_LINES])
    task = f"This is the module {path.stem}. Say in one sentence what it is for."
    code = _literal(_dictated(attempt) or _wrapped(attempt, _ask(attempt, outline, task), ""), "")
    # A shebang and a declared encoding work only on the first lines, and a licence goes above.
    comments = len(list(takewhile(lambda line: line.startswith("#"), module.lines)))
    is_about_code = bool(comments < len(module.lines) and module.lines[comments].strip())
    fixed = [n for n, line in enumerate(module.lines[:2], 1) if re.match("#!|#.*coding[:=]", line)]
    line = max(fixed, default=0) if is_about_code else comments
    attempt.draft.write(path, layout.insert(module.text, line, code, below=1))


def restored(code: str, doc: list[str]) -> str:
    """A definition with the lines of its docstring put back."""
    new = parse_fragment(code)
    node = new.statements[0]
    if not isinstance(node, Block) or not new.module.starts_line(node.body[0]):
        raise Rejected("Write the definition with its body on lines of its own.")
    old, indent = layout.indent_of(doc[0]), new.module.indent(node.body[0])
    lines = [
        indent + line.removeprefix(old) if line.strip() and line.startswith(old) else line
        for line in doc
    ]
    return layout.insert(new.text, header_end(new.module, node) - new.offset, "\n".join(lines))


def _shown(module: Module, node: Block) -> str:
    if isinstance(node, Function):
        lines = describe.bare(module, node).split("\n")
    else:
        members = (module.lines[m.lineno - 1] for m in node.body[has_docstring(node) :])
        lines = [module.lines[node.lineno - 1].strip(), *members]
    return "\n".join(lines if len(lines) <= _CODE_LINES else [*lines[:_CODE_LINES], "    ..."])


def _dictated(attempt: Attempt) -> str:
    """The docstring's text, if the request gives it word for word."""
    request = attempt.step.request
    sentences = [text for text in request.quoted if " " in text]
    return sentences[0] if len(sentences) == 1 and not attempt.number else ""


def _ask(attempt: Attempt, code: str, task: str = "") -> str:
    request = attempt.step.request
    wants_more = request.says(r"param\w*|arg\w*|examples?|returns?|raises?|style|detailed|full")
    one_line = bool(task) or request.says(_ONE_LINE) or not wants_more
    text = attempt.asker.write(
        "document",
        attempt.question(fenced(attempt.language, code), task),
        start='"""',
        stop=['"""', "```", *(["\n\n"] if one_line else [])],
        max_tokens=100 if one_line else 320,
        attempt=attempt.number,
    )
    first, _, rest = text.strip().partition("\n")
    if not first:
        raise Rejected("Write the text of the docstring.")
    return " ".join(text.split()) if one_line else f"{first}\n{textwrap.dedent(rest)}".strip()


def _wrapped(attempt: Attempt, text: str, indent: str) -> str:
    """A line that is far too long, as a summary and a paragraph."""
    if "\n" in text or len(indent + text) <= _WIDEST or attempt.step.request.says(_ONE_LINE):
        return text
    parts = re.split(r"(?<=[a-z)`]{2}\.) (?=[A-Z])", text, maxsplit=1)
    width = max(_WIDTH - len(indent.expandtabs(4)) - 3, 40)
    wrapper = textwrap.TextWrapper(width, break_long_words=False, break_on_hyphens=False)
    return "\n\n".join(map(wrapper.fill, parts))


def _escaped(text: str) -> str:
    return re.sub(r'"(?=""|$)', r'\\"', text.replace("\\", "\\\\"))


def _literal(text: str, indent: str) -> str:
    closing = "\n" if "\n" in text else ""
    return textwrap.indent(f'"""{_escaped(text)}{closing}"""', indent)


def _revised(attempt: Attempt, module: Module, node: Block) -> str:
    """The docstring's new source. What the request doesn't concern stays as it is."""
    request, old = attempt.step.request, module.source(node.body[0])
    indent, doc = module.indent(node.body[0]), ast.get_docstring(node) or ""
    present = [text for text in request.quoted if text in doc and text != node.name]
    absent = [text for text in request.quoted if text not in present and text != node.name]
    if len(present) == len(absent) == 1 and present[0] in old:
        return old.replace(present[0], _escaped(absent[0]))
    if request.says("rewrite|replace|reword|shorten|change|set|better|improve") and "\n" not in doc:
        return _literal(_dictated(attempt) or _ask(attempt, _shown(module, node)), indent).lstrip()
    if not request.says(
        r"that|say|saying|says|mention\w*|note|explain\w*|describ\w+|about|\"|example|to the"
    ):
        raise Refused(f"{node.name} already has a docstring. Say what it should say.")
    task = (
        f'Its docstring begins: "{describe.summary(f":{old}")}" Write only a sentence to add to it.'
    )
    added = _dictated(attempt) or _ask(attempt, _shown(module, node), task)
    paragraph = textwrap.fill(
        _escaped(added), _WIDTH, initial_indent=indent, subsequent_indent=indent
    )
    opening = re.match(r"""[rRuU]?("{3}|'{3})""", old)
    if not opening:
        return _literal(f"{doc}\n\n{added}", indent).lstrip()
    body = old[opening.end() : -3]
    # Prose goes before the examples and the sections, where a reader looks for it.
    section = re.search(r"\n\s*\n(?=\s*(?:>>>|:\w|\w+:\n|\w+\n\s*---))", body)
    if section and not body[: section.start()].endswith(":"):
        at = section.start()
        return f"{opening[0]}{body[:at]}\n\n{paragraph}{body[at:]}{opening[1]}"
    return f"{opening[0]}{body.rstrip()}\n\n{paragraph}\n{indent}{opening[1]}"


def _write_comment(attempt: Attempt) -> None:
    """In other languages, documentation is a comment above the symbol."""
    path, label = attempt.step.path, attempt.symbol.label
    source = attempt.draft.show(path, label)
    shown = "\n".join(textwrap.dedent(source).split("\n")[:_CODE_LINES])
    text = " ".join((_dictated(attempt) or _ask(attempt, shown)).split()).replace("*/", "* /")
    form = {"Go": "// {}", "Rust": "/// {}", "Python": "# {}"}.get(attempt.language, "/** {} */")
    comment = layout.indent_of(source) + form.format(text)
    attempt.draft.edit(path, Op.REPLACE, label, f"{comment}\n{source}")
