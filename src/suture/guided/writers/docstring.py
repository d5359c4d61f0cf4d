"""Write or change the documentation of a symbol or a module. The model doesn't touch the code."""

import ast
import re
import textwrap

from suture.errors import Refused
from suture.guided.asking import Rejected, fenced
from suture.guided.excerpt import Excerpt
from suture.guided.job import Job
from suture.guided.writers import text
from suture.source import layout
from suture.source.model import Op
from suture.source.python import docstrings
from suture.source.python.module import Block, Module, has_docstring, last_line

_CODE_LINES, _OUTLINE_LINES = 45, 18
_WHOLE_UP_TO = 100
"""Of a longer docstring, the model is shown the first paragraph."""
_MARKS = {"Go": "//", "Rust": "///", "Python": "#"}


def write(job: Job) -> None:
    module, place = job.module, job.definition
    node = place.node if place else module.tree if module else None
    if not module or not isinstance(node, Block | ast.Module):
        _write_comment(job)
    elif has_docstring(node):
        _revise(job, module, node)
    else:
        job.draft.write(job.path, docstrings.added(module, node, _ask(job)))


def _shown(job: Job) -> str:
    if job.step.place.symbol:
        source = "\n".join(job.source(job.symbol.label).split("\n")[:140])
        lines = Excerpt(source, job.language).text.split("\n")
    else:
        # From bare names, a model makes up what the file is for.
        symbols = [s for s in job.draft.symbols(job.path) if not s.short_name.startswith("_")]
        own = [s for s in symbols if not s.parent and s.kind != "constant"]
        own = symbols if len(symbols) < _OUTLINE_LINES else own
        lines = [f"# {job.draft.root.show(job.path)}"]
        lines += [f"{'    ' * bool(s.parent)}{s.signature[:80]}" for s in own]
    most = _CODE_LINES if job.step.place.symbol else _OUTLINE_LINES
    return fenced(job.language, "\n".join(lines[:most] + ["    ..."] * (len(lines) > most)))


def _ask(job: Job) -> str:
    prompt = job.prompt("document", _shown(job), start='"""', stop=('"""', "```"), most=320)
    first, _, rest = job.asker.write(prompt).text.strip().partition("\n")
    if not first:
        raise Rejected("Write the text of the docstring.")
    return f"{first}\n{textwrap.dedent(rest)}".strip()


def _edited(job: Job, old: str, what: str) -> str:
    code = _shown(job)
    reply = text.retyped(job, old, f"{code}\nThe {what}:", "revise")
    if (first := code.split("\n")[1].strip()) not in old and first in map(str.strip, reply):
        raise Rejected("Write only the documentation, and none of the code.")
    new = text.merged(job, old, reply, f"the {what}")
    if new != old and new.split() == old.split():
        job.doubts.append("Only the spacing differs.")
    return new


def _revise(job: Job, module: Module, node: Block | ast.Module) -> None:
    doc = node.body[0]
    (start, end), indent = module.span(doc), module.indent(doc)
    parts = re.fullmatch(r"(?s)([rRuU]?(\"{3}|'{3}|\"|')\s*)(.*?)(\s*\2)", module.source(doc))
    if not parts:
        raise Refused("That docstring is written in several pieces. Join them first.")
    opening, quote, body, closing = parts.groups()
    old = body if body.count("\n") < _WHOLE_UP_TO else body.partition("\n\n")[0]
    plain, name = old.replace(f"\n{indent}", "\n"), job.step.place.symbol or job.path.name
    new = _edited(job, plain, f"docstring of {name}") if plain else _ask(job)
    if not new and module.owns_lines(doc):
        filler = f"{indent}pass" if len(node.body) == 1 and indent else ""
        job.draft.write(
            job.path, layout.replace_lines(module.text, doc.lineno, last_line(doc), filler)
        )
        return
    if "\\" not in body and opening[0] not in "rR":  # the model wrote text, and no escapes
        new = new.replace("\\", "\\\\")
    new = re.sub(r"\n(?=.)", f"\n{indent}", new.replace(quote, "")) + body.removeprefix(old)
    if new == body:
        return
    if "\n" in new and "\n" not in closing:
        opening, closing = opening.replace(quote, quote[0] * 3), f"\n{indent}{quote[0] * 3}"
    source = opening + new + " " * new.endswith((quote[0], "\\")) + closing
    job.draft.write(job.path, module.text[:start] + source + module.text[end:])


def _as_comment(said: str, mark: str) -> str:
    """Each line has the `mark` or, with none, they are a block. The model may have marked them."""
    bare = re.sub(r"(?m)^[ \t]*(?:/\*+|\*/|\*(?!\S)) ?", "", said).replace("*/", "* /").strip()
    lines = [it for line in bare.split("\n") for it in textwrap.wrap(line, 76) or [""]]
    if not mark and len(lines) == 1:
        return f"/** {bare} */"
    marked = "\n".join(f"{mark or ' *'} {line}".rstrip() for line in lines)
    return marked if mark else f"/**\n{marked}\n */"


def _write_comment(job: Job) -> None:
    """In other languages, documentation is a comment above the symbol."""
    label, mark = job.step.place.symbol, _MARKS.get(job.language, "")
    head = job.draft.head(job.path, job.symbol) if label else ""
    if re.search(r"/[/*]", head):
        new = _edited(job, textwrap.dedent(head).rstrip(), f"comment on {job.symbol.signature}")
        if not re.fullmatch(r"(?:\s*(?://.*|/\*(?s:.*?)\*/|@.*|#\[.*))*\s*", new):
            raise Rejected("Write only the comment.")
    else:
        head, new = "", _as_comment(_ask(job), mark if label else mark.replace("///", "//!"))
    if label:
        source = job.source(label)
        comment = textwrap.indent(new, layout.indent_of(source))
        gap = "\n" * max(len(head) - len(head.rstrip("\n")), 1)
        job.draft.edit(job.path, Op.REPLACE, label, comment + gap + source.removeprefix(head))
    else:
        whole = job.draft.text(job.path)
        job.draft.write(job.path, layout.insert(whole, int(whole.startswith("#!")), new, below=1))
