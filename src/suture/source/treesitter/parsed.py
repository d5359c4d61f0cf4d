"""A parsed file and its declarations."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import accumulate

import tree_sitter
from tree_sitter import Node

from suture.errors import Refused
from suture.source import diffs, names, policy
from suture.source.layout import indent_of
from suture.source.model import Symbol
from suture.source.treesitter.grammar import CALLABLE, Declaration, Grammar, is_comment, text_of

MAX_BRACKETS = 1000
MAX_LEVELS = 200
_LONG_BYTES = 200_000
_last: dict[Grammar, tuple[bytes, tree_sitter.Tree]] = {}
_NOT_A_BRACKET = bytes(set(range(256)) - set(b"([{}])"))
_FILLED = re.compile(r"\S")
_STEP = {**dict.fromkeys(b"([{", 1), **dict.fromkeys(b")]}", -1)}
_DOCUMENTS_A_FUNCTION = re.compile(r"(?s)/\*\*(?!.*@(?:callback|typedef)).*@(?:param|returns?)\b")
_ABOUT_THE_NEXT = re.compile(r"^///|^//go:|@ts-(?:ignore|expect)|-next-line")
_TYPES = ("class", "interface", "enum", "struct", "trait", "impl", "type", "constant")


class TooDeep(Refused):
    def __init__(self, name: str = "The code") -> None:
        super().__init__(
            f"{name} is nested too deeply. The limits are {MAX_BRACKETS} levels of brackets, "
            f"and {MAX_LEVELS} of blocks around a declaration."
        )


@dataclass(frozen=True, eq=False)
class Item:
    """A declaration with all that belongs to it. Offsets count characters."""

    declaration: Declaration
    node: Node
    container: Node
    parent: "Item | None"
    scope: str
    block: object
    """Equal for declarations that share a namespace."""
    lead: list[Node]
    """Its comments and attributes."""
    start: int
    head: int
    """Where the declaration proper starts."""
    end: int
    """After its last token, or the comma or semicolon that follows."""

    @cached_property
    def names(self) -> list[str]:
        return [f"{self.scope}.{name}" if self.scope else name for name in self.declaration.names]

    @property
    def is_local(self) -> bool:
        parent = self.parent
        return bool(parent and (parent.declaration.kind in CALLABLE or parent.is_local))

    @property
    def conditions(self) -> tuple[str, ...]:
        """The attributes that decide whether it is compiled."""
        return tuple(text for text in map(text_of, self.lead) if text.startswith("#[cfg"))


def _tree(grammar: Grammar, data: bytes) -> tree_sitter.Tree:
    """A long text is parsed as an edit of the last one, so that only what differs takes time."""
    parser = tree_sitter.Parser(tree_sitter.Language(grammar.load()))
    if len(data) < _LONG_BYTES:
        return parser.parse(data)
    tree = None
    if grammar in _last:
        old, base = _last[grammar]
        head, tail = diffs.shared_ends(old, data)
        tail = min(tail, len(old) - head, len(data) - head)
        places = (old, head), (old, len(old) - tail), (data, len(data) - tail)
        points = [(d.count(b"\n", 0, at), at - d.rfind(b"\n", 0, at) - 1) for d, at in places]
        base = base.copy()
        base.edit(head, places[1][1], places[2][1], points[0], points[1], points[2])
        tree = parser.parse(data, base)
    if not tree or tree.root_node.has_error:  # recovery from an error depends on the route taken
        tree = parser.parse(data)
    _last[grammar] = data, tree
    return tree


@lru_cache(maxsize=6)
def parse(grammar: Grammar, text: str) -> "Parsed":
    return Parsed(grammar, text)


class Parsed:
    def __init__(self, grammar: Grammar, text: str) -> None:
        self.grammar = grammar
        self.text = text
        data = text.encode(errors="surrogatepass") + b"\n"  # some grammars need the line ended
        depths = accumulate(map(_STEP.__getitem__, data.translate(None, _NOT_A_BRACKET)))
        if max(depths, default=0) > MAX_BRACKETS:
            raise TooDeep
        self.root = _tree(grammar, data).root_node
        tails = () if text.isascii() else re.finditer(rb"[\x80-\xbf]", data)
        self._tails = [found.start() for found in tails]
        self._nested = re.compile(grammar.nested)
        self._wide = [byte - index - 1 for index, byte in enumerate(self._tails)]
        self.lines = text.split("\n")
        self._starts = [0, *accumulate(len(line) + 1 for line in self.lines)]

    def span(self, node: Node) -> tuple[int, int]:
        """Without the line end that some nodes hold."""
        start, end = node.byte_range
        if self._tails:
            start -= bisect_left(self._tails, start)
            end -= bisect_left(self._tails, end)
        end = min(end, len(self.text))
        while end > start and self.text[end - 1].isspace():
            end -= 1
        return min(start, end), end

    def node_at(self, start: int, end: int) -> Node:
        """The smallest node that covers a span."""
        first, last = (at + bisect_left(self._wide, at) for at in (start, end))
        return self.root.descendant_for_byte_range(first, last) or self.root

    def line(self, offset: int) -> int:
        return min(bisect_right(self._starts, offset), len(self.lines))

    def first_line(self, node: Node) -> int:
        return self.line(self.span(node)[0])

    def last_line(self, node: Node) -> int:
        return self.line(self.span(node)[1])

    def line_start(self, line: int) -> int:
        return self._starts[line - 1]

    def indent(self, offset: int) -> str:
        return indent_of(self.lines[self.line(offset) - 1])

    def starts_line(self, offset: int) -> bool:
        start = self._starts[self.line(offset) - 1]
        return offset - start < 400 and not self.text[start:offset].strip()

    def line_end_after(self, offset: int) -> int | None:
        """The end of the line, if nothing but comments stands between."""
        end = self._starts[self.line(offset)] - 1
        while found := _FILLED.search(self.text, offset, end):
            is_mark = found[0] == "/"
            node = self.node_at(found.start(), found.end()) if is_mark else None
            if node and not is_comment(node):
                node = node.parent
            if not node or not is_comment(node) or (offset := self.span(node)[1]) > end:
                return None
        return end

    def extent(self, item: Item) -> tuple[int, int]:
        """Whole lines, if it has them to itself."""
        end = self.line_end_after(item.end) if self.starts_line(item.start) else None
        if end is None:
            return item.start, item.end
        return self._starts[self.line(item.start) - 1], end

    def owns_lines(self, item: Item) -> bool:
        return self.starts_line(item.start) and self.line_end_after(item.end) is not None

    @cached_property
    def items(self) -> list[Item]:
        return list(self._items(self.root, None, "", self.root.id, 0, False))

    @cached_property
    def table(self) -> dict[str, tuple[Symbol, Item]]:
        """By label."""
        # A C prototype steps aside, so that the plain name means the definition.
        defined = {n for i in self.items if i.declaration.role != "prototype" for n in i.names}
        found = [
            (f"prototype {n}" if i.declaration.role == "prototype" and n in defined else n, i)
            for i in self.items
            for n in i.names
        ]
        labels = names.labels([name for name, _ in found])
        return {
            label: (self._symbol(item, name, label), item)
            for (name, item), label in zip(found, labels, strict=True)
        }

    def _symbol(self, item: Item, name: str, label: str) -> Symbol:
        start, end = self.extent(item)
        own = item.declaration
        stop = self.span(own.body)[0] if own.body and own.kind != "constant" else item.end
        words = self.text[item.head : min(stop, item.head + 600)]
        if stop == item.end and own.kind not in CALLABLE:
            first, more, _ = words.partition("\n")
            words = first[:80] + (" ..." if more or len(first) > 80 else "")
        signature = " ".join(words.split()).removesuffix(";")[:200]
        lines = self.line(item.start), self.line(item.end)
        return Symbol(name, label, own.kind, signature, *lines, start, end, own.role)

    def _items(
        self,
        container: Node,
        parent: Item | None,
        scope: str,
        block: object,
        depth: int,
        local: bool,
    ) -> Iterator[Item]:
        """In `local` code, only functions and types are symbols."""
        if depth > MAX_LEVELS:
            raise TooDeep
        grammar, nodes = self.grammar, container.children
        for index, node in enumerate(nodes):
            own = grammar.declare(node) if node.is_named else None
            if own and all(own.names) and own.names:
                # Older JavaScript defines its classes inside a function that wraps the file.
                attached = "." in own.names[0] and (parent or own.key != "prototype")
                if local and (own.kind in ("constant", "field") or attached):
                    continue
                if own.kind == "function" and parent and parent.declaration.kind in _TYPES:
                    own = replace(own, kind="method")
                lead, start, head = self._lead(nodes, index)
                end = self._end(nodes, index)
                item = Item(own, node, container, parent, scope, block, lead, start, head, end)
                yield item
                yield from self._members(item, depth + 1)
            elif node.type in grammar.groups or node.is_error:
                yield from self._items(node, parent, scope, block, depth + 1, local)
            elif node.type in grammar.through and not (parent and local):
                inside = local or node.type == "arguments"
                yield from self._items(node, parent, scope, node.id, depth + 1, inside)

    def _members(self, item: Item, depth: int) -> Iterator[Item]:
        own = item.declaration
        if own.body is None:
            return
        scope, block = item.names[0], own.body.id
        if own.members_of is not None:
            scope = f"{item.scope}.{own.members_of}".strip(".")
            shared = (item.block, own.role, item.conditions)
            yield from self._items(own.body, item, scope, shared, depth, False)
        elif own.kind not in CALLABLE or self._nested.search(self.text, *self.span(own.body)):
            yield from self._items(own.body, item, scope, block, depth, own.kind in CALLABLE)

    def _end(self, nodes: list[Node], index: int) -> int:
        end = self.span(nodes[index])[1]
        if index + 1 < len(nodes) and nodes[index + 1].type in (";", ","):
            start, after = self.span(nodes[index + 1])
            if start < after and not self.text[end:start].strip(" \t"):
                return after
        return end

    def lead(self, node: Node) -> list[Node]:
        """The comments and attributes that belong to any statement."""
        nodes = node.parent.children if node.parent else [node]
        return self._lead(nodes, nodes.index(node))[0]

    def _lead(self, nodes: list[Node], index: int) -> tuple[list[Node], int, int]:
        start = head = self.span(nodes[index])[0]
        first = index
        for back in range(index - 1, -1, -1):
            # An attribute applies to the next declaration, whatever comments and gaps lie between.
            is_attribute = nodes[back].type in self.grammar.attributes
            if is_attribute or (back == first - 1 and self._leads(nodes[back], start)):
                first, start = back, self.span(nodes[back])[0]
            elif not is_comment(nodes[back]):
                break
        lead = nodes[first:index]
        waiting = [nodes[index]] if self.text[head : head + 1] in "@[" else []
        while waiting:  # some grammars keep attributes inside the declaration
            node = waiting.pop()
            if is_comment(node) or node.type in self.grammar.attributes:
                lead.append(node)
            elif node.child_count and self.text.startswith(("@", "[["), self.span(node)[0]):
                waiting += reversed(node.children)
            else:
                head = self.span(node)[0]
                break
        return lead, self.span(lead[0])[0] if lead else head, head

    @cached_property
    def header_end(self) -> int:
        """Where the comments that are about the whole file end. Adjacent `//` lines go together."""
        end, in_header = 0, False
        for node in self.root.children:
            if not is_comment(node) and node.type not in ("hash_bang_line", "shebang"):
                break
            start, stop = self.span(node)
            text = self.text[start:stop]
            adjacent = in_header and self.text.count("\n", end, start) < 2
            plain = text.startswith("//") and not _ABOUT_THE_NEXT.search(text)
            if policy.FILE_HEADER.search(text) or (adjacent and plain):
                end, in_header = stop, plain
            else:
                in_header = False
        return end

    def _leads(self, node: Node, following: int) -> bool:
        if not is_comment(node):
            return False
        start, end = self.span(node)
        text = self.text[start:end]
        if text.startswith(("//!", "/*!")) or start < self.header_end:
            return False
        if not self.starts_line(start):
            before = node.prev_sibling
            return bool(before and before.type in self.grammar.attributes)
        is_doc = text.startswith(self.grammar.doc_marks) and not text.startswith(("////", "/***"))
        is_doc |= bool(_DOCUMENTS_A_FUNCTION.match(text))
        return self.text.count("\n", end, following) < 2 or (is_doc and start > 0)
