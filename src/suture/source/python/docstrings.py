"""Take the docstrings out of some code and put them back, and write text as a docstring."""

import ast
import re
import textwrap
from collections.abc import Iterator, Mapping

from suture.source import layout
from suture.source.python.edits import header_end, unfolded
from suture.source.python.fragment import parse_fragment
from suture.source.python.module import Block, Module, has_docstring, last_line, parse

_WIDTH, _WIDEST = 79, 100


def _blocks(statements: list[ast.stmt], scope: str = "") -> Iterator[tuple[str, Block]]:
    for node in statements:
        if isinstance(node, Block):
            yield scope + node.name, node
            yield from _blocks(node.body, f"{scope}{node.name}.")


def taken_out(code: str, inner_only: bool = False) -> tuple[str, dict[str, list[str]]]:
    """Code without its definitions' docstrings, and their lines by the definition's name.

    One that is all of its body is listed but stays. Those of namesakes only stay. A comment above
    a docstring goes with it.
    """
    parsed = parse_fragment(code)
    lines, docs = parsed.text.split("\n"), dict[str, list[str]]()
    blocks = list(_blocks(parsed.statements))
    names = [name for name, _ in blocks]
    for name, node in reversed(blocks):
        docs[name] = []
        if has_docstring(node) and names.count(name) == 1:
            if parsed.module.owns_lines(node.body[0]) and ("." in name or not inner_only):
                first = header_end(parsed.module, node) - parsed.offset
                last = last_line(node.body[0]) - parsed.offset
                last += layout.blanks_after(lines, last) if node.body[1:] else 0
                docs[name] = lines[first:last]
                lines[first:last] = [] if node.body[1:] else docs[name]
    return "\n".join(lines), docs


def restored(code: str, docs: Mapping[str, list[str]], if_lacking: bool = False) -> str:
    """Code with docstrings put back. One that is renamed, or joins a class, takes its own along."""
    parsed = parse_fragment(code)
    text, blocks = parsed.text, dict(_blocks(parsed.statements))
    moved = {name.rpartition(".")[2]: doc for name, doc in docs.items() if name not in blocks}
    lost = moved.keys() - {node.name for node in blocks.values()}
    new = [
        node.name for name, node in blocks.items() if name not in docs and node.name not in moved
    ]
    if len(lost) == len(new) == 1:
        moved[new[0]] = moved[lost.pop()]
    for name, node in reversed(blocks.items()):
        doc = docs.get(name) or moved.get(node.name)
        if has_docstring(node) and (if_lacking or not node.body[1:]):
            continue
        if doc and not parsed.module.starts_line(node.body[0]):
            spread = unfolded(parsed.module, node).split("\n")[parsed.offset :]
            return restored("\n".join(spread), docs, if_lacking)
        if doc:
            opening = next(line for line in doc if line.strip()[:1] not in ("", "#"))
            old, indent = layout.indent_of(opening), parsed.module.indent(node.body[0])
            lines = [indent + it.removeprefix(old) if it.startswith(old) else it for it in doc]
            line = header_end(parsed.module, node) - parsed.offset
            text = layout.insert(text, line, "\n".join(lines))
    return text


def literal(text: str, indent: str) -> str:
    """Text as a docstring at this depth. A line that is far too long is wrapped."""
    if "\n" not in text and len(indent + text) > _WIDEST:
        parts = re.split(r"(?<=[a-z)`]{2}\.) (?=[A-Z])", text, maxsplit=1)
        width = max(_WIDTH - len(indent.expandtabs(4)) - 3, 40)
        wrapper = textwrap.TextWrapper(width, break_long_words=False, break_on_hyphens=False)
        text = "\n\n".join(map(wrapper.fill, parts))
    escaped = re.sub(r'"(?=""|$)', r'\\"', text.replace("\\", "\\\\"))
    closing = "\n" if "\n" in text else ""
    return textwrap.indent(f'"""{escaped}{closing}"""', indent)


def added(module: Module, node: Block | ast.Module, text: str) -> str:
    """The file's text with a docstring for a definition, or a module, that has none."""
    if isinstance(node, ast.Module):
        return layout.insert(module.text, layout.preamble(module.lines), literal(text, ""), below=1)
    if not module.starts_line(node.body[0]):
        module = parse(unfolded(module, node))
        line = node.lineno
        node = next(n for n in ast.walk(module.tree) if isinstance(n, Block) and n.lineno == line)
    doc = literal(text, module.indent(node.body[0]))
    return layout.insert(module.text, header_end(module, node), doc)
