"""Add imports where the file keeps its own."""

import re

from tree_sitter import Node

from suture.errors import Refused
from suture.source import layout
from suture.source.treesitter.fragment import placed
from suture.source.treesitter.grammar import child, is_comment, text_of
from suture.source.treesitter.parsed import Parsed, parse
from suture.source.treesitter.shape import is_import

_NAMED = re.compile(r"""import \{([^{}\n]*)\} from ["'](.*)["'];?""")


def add(old: Parsed, code: str) -> str:
    """What the file already imports is not imported again."""
    grammar = old.grammar
    new = placed(parse(grammar, ""), "", code, "\n").parsed
    nodes = [node for node in new.root.named_children if not is_comment(node)]
    if not nodes or not all(is_import(grammar, node) for node in nodes):
        raise Refused(f"add_import takes only import statements, as {grammar.name} writes them.")
    for node in nodes:
        specs = [f"import {text_of(spec)}" for spec in _specs(node)]
        for statement in specs or [text_of(node).strip()]:
            old = parse(grammar, _add_one(old, statement))
    return old.text


def _specs(node: Node) -> list[Node]:
    """The entries of a Go import."""
    holder = child(node, "import_spec_list") or node
    return [each for each in holder.named_children if each.type == "import_spec"]


def _plain(statement: str) -> str:
    return re.sub(r"[\s;]", "", statement).replace("'", '"')


def _top_level(old: Parsed) -> list[Node]:
    nodes = [node for node in old.root.named_children if not is_comment(node)]
    guarded = len(nodes) == 1 and nodes[0].type == "preproc_ifdef"
    return [n for n in nodes[0].named_children[1:] if not is_comment(n)] if guarded else nodes


def _add_one(old: Parsed, statement: str) -> str:
    nodes = _top_level(old)
    present = [node for node in nodes if is_import(old.grammar, node)]
    specs = [spec for node in present for spec in _specs(node)]
    known = [*map(text_of, present), *(f"import {text_of(spec)}" for spec in specs)]
    if _plain(statement) in map(_plain, known):
        return old.text
    if merged := _merged(old, present, statement) or _grouped(old, specs, statement):
        return merged
    # One that comes after the first function may be too late for the new code.
    code_starts = next((item.start for item in old.items if item.declaration.body), len(old.text))
    leading = [node for node in present if old.span(node)[0] < code_starts]
    if leading:
        return layout.insert(old.text, _last_line(old, leading[-1]), statement)
    return layout.insert(old.text, _below_preamble(old, nodes), statement, 1, 1)


def _last_line(old: Parsed, node: Node) -> int:
    end = old.span(node)[1]
    if old.line_end_after(end) is None:
        raise Refused(f"Line {old.line(end)} holds several statements. Split it first.")
    return old.line(end)


def _below_preamble(old: Parsed, nodes: list[Node]) -> int:
    line = 0
    for node in nodes:
        text = text_of(node)
        is_guard = node.type == "preproc_def"
        opening = node.type in old.grammar.preamble or re.match(r"""["']use """, text)
        if not opening and not (is_guard and re.match(r"#\s*define\s+(\w+\s*$|_\w+_SOURCE)", text)):
            if line:
                return line
            item = next(
                (each for each in old.items if each.start <= old.span(node)[0] < each.end), None
            )
            return old.line(item.start if item else old.span(node)[0]) - 1
        line = _last_line(old, node)
    return line or (len(old.text.rstrip().split("\n")) if old.text.strip() else 0)


def _merged(old: Parsed, present: list[Node], statement: str) -> str:
    """JavaScript's `import { a } from "m"` joins an import from the same module."""
    if not (new := _NAMED.fullmatch(statement)):
        return ""
    wanted = [name.strip() for name in new[1].split(",") if name.strip()]
    for node in present:
        listing = child(child(node, "import_clause"), "named_imports")
        source = text_of(node.child_by_field_name("source"))[1:-1]
        entries = [n for n in listing.named_children if not is_comment(n)] if listing else []
        if entries and source == new[2] and not child(node, "type"):
            start, end = old.span(entries[-1])
            gap = f"\n{old.indent(start)}" if old.starts_line(start) else " "
            missing = [name for name in wanted if name not in map(text_of, entries)]
            return old.text[:end] + "".join(f",{gap}{name}" for name in missing) + old.text[end:]
    return ""


def _grouped(old: Parsed, specs: list[Node], statement: str) -> str:
    """Go's goes into the parentheses, in order among the standard packages or the others."""
    listed = [spec for spec in specs if old.starts_line(old.span(spec)[0])]
    if not listed:
        return ""
    entry = statement.removeprefix("import ")

    def order(text: str) -> tuple[bool, str]:
        path = text.partition('"')[2]
        return "." in path.partition("/")[0], path

    alike = [spec for spec in listed if order(text_of(spec))[0] == order(entry)[0]] or listed
    earlier = [spec for spec in alike if order(text_of(spec)) < order(entry)]
    start = old.span(earlier[-1] if earlier else alike[0])[0]
    line = old.line(start) - (not earlier)
    return layout.insert(old.text, line, old.indent(start) + entry)
