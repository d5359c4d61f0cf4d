"""What a language tells the shared engine: which nodes declare what."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from tree_sitter import Node

CALLABLE = ("function", "method")
Beside = Callable[[str], bool]
"""Whether a file of this name lies beside the edited one."""


@dataclass(frozen=True)
class Declaration:
    names: list[str]
    """Several for `int a, b;`. Dotted if the owner is declared elsewhere, as a Go receiver is."""
    kind: str
    body: Node | None = None
    """What holds its members or statements."""
    role: str = ""
    key: str | None = ""
    """Namesakes with the same key are duplicates. None for what may be repeated."""
    reach: Literal["file", "folder", "project"] = "project"
    """From where it can be used."""
    members_of: str | None = None
    """Whose members its body holds, if not its own, as in Rust's `impl`."""
    also: tuple[str, ...] = ()
    """Names that come with it and are no symbols, such as C's enumerators."""
    pinned: str = ""
    """Why it can't be deleted."""


@dataclass(frozen=True)
class Grammar:
    name: str
    load: Callable[[], object]
    """The `language` function of the grammar's wheel."""
    declare: Callable[[Node], Declaration | None]
    imports: tuple[str, ...]
    """The node types of import statements."""
    keywords: str
    preamble: tuple[str, ...] = ()
    """The node types that stay above the imports."""
    through: tuple[str, ...] = ()
    """Node types that declare nothing, but may hold declarations."""
    groups: tuple[str, ...] = ()
    """Those of `through` that open no scope."""
    nested: str = ""
    """A pattern that a function's body matches if it may hold symbols. It only saves time."""
    attributes: tuple[str, ...] = ()
    """The node types of annotations, attributes and decorators."""
    doc_marks: tuple[str, ...] = ()
    """A comment that opens so belongs to the next symbol even across blank lines."""
    comma_lists: tuple[str, ...] = ()
    """The node types of bodies whose members are separated by commas."""
    doubtful: tuple[str, ...] = ()
    """Node types in which a plain identifier may be a field's or another module's name."""
    kept_prefix: str = ""
    """A pattern for the words before a declaration that a replacement needn't repeat."""
    stub: str = ""
    """A pattern for a body that stands in for code."""
    outside_member: str = ""
    """A pattern for a member that is written outside its type's braces."""
    member_block: str = ""
    """The header of the block that holds such members, with {} for the type."""
    optional_semicolons: bool = False
    """A line that opens with a bracket continues the statement above it."""
    unit: str = "    "
    adapt: Callable[[str, Node], str] = lambda code, _: code
    """Respell new code for the node that it goes into."""
    is_import: Callable[[Node], bool] = lambda _: False
    """For imports that their node type doesn't give away."""
    hidden: Callable[[str, str, Beside], Iterable[tuple[str, str]]] = lambda *_: ()
    """Given the old and the new text: each name that a new import takes, and from what."""
    tidy: Callable[[str, str], str] = lambda _, new: new
    """Given the old and the new text: the new one, less what the edit left unused and illegal."""
    shares: Callable[[Path, Path, str, str], bool] = lambda *_: False
    """Given a symbol's file, another file, its text and the name: is the bare name that symbol?"""


def text_of(node: Node | None) -> str:
    return (node.text or b"").decode(errors="replace") if node else ""


def field(node: Node, name: str) -> Node | None:
    return node.child_by_field_name(name)


def named(node: Node, name: str = "name") -> list[str]:
    """The texts of the children in a field."""
    return [text_of(child) for child in node.children_by_field_name(name) if child.is_named]


def child(node: Node | None, *types: str) -> Node | None:
    return next((each for each in node.children if each.type in types), None) if node else None


def is_comment(node: Node) -> bool:
    return node.type.endswith("comment")


def code_in(node: Node) -> list[Node]:
    return [each for each in node.named_children if not is_comment(each)]
