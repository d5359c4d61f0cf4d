"""Add imports where the file keeps its own."""

import re

from tree_sitter import Node

from suture.source import layout, policy
from suture.source.treesitter.fragment import placed
from suture.source.treesitter.grammar import child, code_in, field, is_comment, text_of
from suture.source.treesitter.parsed import Parsed, parse
from suture.source.treesitter.shape import is_import

_SETS_UP = re.compile(r"require\(|require\.|process\.(?:env\.\w+ *=[^=]|chdir)|module\.paths")
# A guard, or a macro that configures the headers after it.
_OPENS = re.compile(r"""["']use |#\s*define\s+(?:\w+\s*(?:$|/[/*])|_\w+)""")
_NAMED = re.compile(r"""import \{([^{}\n]*)\} from ["'](.*)["'];?""")


def add(old: Parsed, code: str) -> str:
    """What the file already imports is not imported again."""
    grammar = old.grammar
    nodes = code_in(placed(parse(grammar, ""), "", code, "\n").parsed.root)
    if not nodes or not all(is_import(grammar, node) for node in nodes):
        raise policy.only_imports(grammar.name)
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


def include_guard(parsed: Parsed) -> Node | None:
    """The `#ifndef X`, `#define X` and `#endif` around the whole of a C header."""
    nodes = code_in(parsed.root)
    if len(nodes) != 1 or nodes[0].type != "preproc_ifdef" or field(nodes[0], "alternative"):
        return None
    return nodes[0] if child(nodes[0], "#ifndef") else None


def _top_level(old: Parsed) -> list[Node]:
    guard = include_guard(old)
    nodes = guard.named_children[1:] if guard else old.root.named_children
    return [node for node in nodes if not is_comment(node)]


def unconditional(old: Parsed, code: str) -> Parsed:
    """The file, less the `#[cfg(...)]` of each import that `code` asks for."""
    asked = {_plain(statement) for statement in code.split(";")}
    for node in reversed(old.root.named_children):
        if node.type in old.grammar.imports and _plain(text_of(node)) in asked:
            if marks := [it for it in old.lead(node) if text_of(it).startswith("#[cfg(")]:
                start, end = old.span(marks[0])
                text = old.text[:start] + old.text[end:].lstrip()
                return unconditional(parse(old.grammar, text), code)
    return old


def _add_one(old: Parsed, statement: str) -> str:
    nodes = _top_level(old)
    present = [node for node in nodes if is_import(old.grammar, node)]
    same = next((node for node in present if _plain(text_of(node)) == _plain(statement)), None)
    specs = [spec for node in present for spec in _specs(node)]
    limit = _first_use(old, nodes, statement)
    if same and old.span(same)[0] > limit and old.grammar.name == "C":
        same = None  # it comes too late, and a header may be included twice
    if same and old.span(same)[0] > limit and "require(" in statement:
        if not old.starts_line(old.span(same)[0]):
            raise policy.crowded_line(old.first_line(same))
        rest = layout.remove(old.text, old.first_line(same), _last_line(old, same))
        return _add_one(parse(old.grammar, rest), statement)
    if same or any(_plain(f"import {text_of(spec)}") == _plain(statement) for spec in specs):
        return old.text
    merged = _merged(old, present, statement) or _grouped(old, specs, statement)
    return merged or _placed(old, nodes, statement, limit)


def _placed(old: Parsed, nodes: list[Node], statement: str, limit: int) -> str:
    leading = [node for node in nodes if old.span(node)[0] < limit and _comes_early(old, node)]
    if any(not _OPENS.match(text_of(node)) for node in leading):
        return layout.insert(old.text, _last_line(old, leading[-1]), statement)
    return layout.insert(old.text, _below_preamble(old, nodes), statement, 1, 1)


def _comes_early(old: Parsed, node: Node) -> bool:
    return is_import(old.grammar, node) or any(p.match(text_of(node)) for p in (_SETS_UP, _OPENS))


def _first_use(old: Parsed, nodes: list[Node], statement: str) -> int:
    """Where code begins that may need the import: a function, or a mention of what it binds."""
    words = set(re.findall(r"[\w$]+", statement.partition("=")[0])) - {"const", "let", "var"}
    limit = next((item.start for item in old.items if item.declaration.body), len(old.text))
    for node in nodes:
        if old.span(node)[0] >= limit:
            break
        if is_import(old.grammar, node) or node.type.startswith("preproc"):
            continue
        mentions = "require(" in statement and words & set(re.findall(r"[\w$]+", text_of(node)))
        if mentions or old.grammar.name == "C":  # a header doesn't say what it declares
            return old.span(node)[0]
    return limit


def _last_line(old: Parsed, node: Node) -> int:
    end = old.span(node)[1]
    if old.line_end_after(end) is None:
        raise policy.crowded_line(old.line(end))
    return old.line(end)


def _below_preamble(old: Parsed, nodes: list[Node]) -> int:
    """Under what must open the file, and above the comments that belong to the first code."""
    inner_docs = [n for n in old.root.children if text_of(n).startswith(("//!", "/*!"))]
    line = old.last_line(inner_docs[-1]) if inner_docs and old.grammar.name == "Rust" else 0
    for node in nodes:
        if node.type in old.grammar.preamble or _OPENS.match(text_of(node)):
            line = max(line, _last_line(old, node))
        elif line:
            return line
        else:
            return old.first_line([*old.lead(node), node][0]) - 1
    return line or (len(old.text.rstrip().split("\n")) if old.text.strip() else 0)


def _merged(old: Parsed, present: list[Node], statement: str) -> str:
    """JavaScript's `import { a } from "m"` joins an import from the same module."""
    if not (new := _NAMED.fullmatch(statement)):
        return ""
    wanted = [name.strip() for name in new[1].split(",") if name.strip()]
    for node in present:
        listing = child(child(node, "import_clause"), "named_imports")
        source = text_of(field(node, "source"))[1:-1]
        entries = code_in(listing) if listing else []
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
