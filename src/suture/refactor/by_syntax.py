"""Rename in a language of which only the syntax tree is known.

Giving every bare identifier of one spelling a name that the file doesn't hold yet keeps the
meaning, shadowing included. What depends on a type or on another module is left in doubt.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from tree_sitter import Node

from suture.errors import Refused
from suture.refactor import sharing
from suture.source.draft import Draft
from suture.source.languages import read
from suture.source.model import Gate, Problem, Use
from suture.source.treesitter import uses
from suture.source.treesitter.grammar import CALLABLE, text_of
from suture.source.treesitter.parsed import Item, Parsed
from suture.source.uses import indirect, mentions
from suture.source.uses.corpus import Corpus
from suture.source.uses.files import Splice, spliced
from suture.source.view import View

_SHORTHAND = ("shorthand_property_identifier", "shorthand_property_identifier_pattern")
_FORMAT = re.compile(
    r'\b(?:e?print(?:ln)?|write(?:ln)?|format(?:_args)?|panic)!\([^"]*"(?:\\.|[^"\\])*\Z'
)


@dataclass
class _Plan:
    old: str
    new: str
    splices: dict[Path, list[Splice]] = field(default_factory=dict)
    unsure: list[Use] = field(default_factory=list)

    def take(self, path: Path, offset: int, node: Node) -> None:
        text = f"{self.old}: {self.new}" if node.type in _SHORTHAND else self.new
        self.splices.setdefault(path, []).append(Splice(offset, offset + len(self.old), text))

    def doubt(self, path: Path, parsed: Parsed, offset: int) -> None:
        self.unsure.append(mentions.use_at(path, parsed.text, offset))

    def bare(self, path: Path, parsed: Parsed, offset: int, node: Node) -> None:
        around = node.parent.type if node.parent else ""
        doubtful = around in parsed.grammar.doubtful or "identifier" not in node.type
        if node.type == "string_content":  # Rust: is it surely the macro's format?
            doubtful = not _FORMAT.search(parsed.text, max(offset - 400, 0), offset)
        if around.startswith("jsx_"):  # in lower case it would be a tag of HTML's
            doubtful = not (self.old[0].isupper() and self.new[0].isupper())
        if around == "import_specifier":  # `old as other` may be any module's
            doubtful = text_of(node.parent).removeprefix("type ") != self.old
        if around == "export_specifier" and text_of(node.parent) == self.old:
            self.splices.setdefault(path, []).append(Splice(offset, offset, f"{self.new} as "))
        elif doubtful or uses.qualifier(parsed, offset) is not None:
            self.doubt(path, parsed, offset)
        else:
            self.take(path, offset, node)


def rename(draft: Draft, path: Path, name: str, new: str) -> None:
    parsed = read(path, draft.document(path).text)
    owner, _, old = name.strip().rpartition(".")
    plan = _Plan(old.partition("#")[0] or old, new)
    private = "#" if old.startswith("#") else ""
    if not re.fullmatch(rf"{private}[^\W\d]\w*", new) or new in parsed.grammar.keywords.split():
        raise Refused(f"`{new}` can't be this name in {parsed.grammar.name}. Choose an identifier.")
    known = {each for symbol in draft.symbols(path) for each in (symbol.name, symbol.label)}
    problems: list[Problem] = []
    inner = name.strip() not in known and owner in known
    if not (inner and _parameter(draft, path, parsed, owner, plan)):
        item = parsed.table[draft.symbol(path, name).label][1]
        problems += _hidden_ties(path, item, plan)
        corpus = Corpus(draft)
        if not problems:
            problems += indirect.unseen_callers(corpus, path, parsed, item, plan.old)
        _symbol(corpus, path, parsed, item, plan)
        plan.unsure += indirect.possible_uses(corpus, path, item, plan.old)
    draft.report([*problems, *mentions.in_doubt(draft, name, plan.unsure)])
    for changed, splices in plan.splices.items():
        draft.write(changed, spliced(draft.document(changed).text, splices))
    draft.vouch(plan.old)


def _require_fresh(draft: View, path: Path, parsed: Parsed, new: str, span: range) -> None:
    for offset, _ in uses.tokens(parsed, new):
        if offset in span:
            where = f"{draft.root.show(path)}:{parsed.line(offset)}"
            raise Refused(f"{new} already means something else at {where}. Choose another name.")


def _is_call(node: Node) -> bool:
    """Java keeps methods apart from variables."""
    parent = node.parent
    methods = ("method_invocation", "method_declaration")
    return bool(parent and parent.type in methods and parent.child_by_field_name("name") == node)


def _parameter(draft: Draft, path: Path, parsed: Parsed, owner: str, plan: _Plan) -> bool:
    """Plan the rename of a parameter. False if the function has none of that name."""
    item = parsed.table[draft.symbol(path, owner).label][1]
    own = item.declaration
    if own.kind not in CALLABLE or not own.body:
        return False
    span = range(item.head, item.end)
    found = [
        (offset, node)
        for offset, node in uses.tokens(parsed, plan.old)
        if offset in span and not _is_call(node) and uses.qualifier(parsed, offset) is None
        if node.type not in ("property_identifier", "field_identifier", "type_identifier")
    ]
    around = found[0][1].parent if found else None
    while around and around != item.node and "parameter" not in around.type:
        around = around.parent
    if not around or around == item.node or found[0][0] >= parsed.span(own.body)[0]:
        return False
    _require_fresh(draft, path, parsed, plan.new, span)
    if re.match(r"(?:public|private|protected|readonly)\b", text_of(around)):
        plan.doubt(path, parsed, found[0][0])  # in TypeScript it declares a property too
    for offset, node in found:
        plan.bare(path, parsed, offset, node)
    return True


def _hidden_ties(path: Path, item: Item, plan: _Plan) -> Iterator[Problem]:
    own = item.declaration
    if (
        not re.fullmatch(r"#?[\w$]+", plan.old)
        or own.role == "constructor"
        or plan.old == "default"
    ):
        raise Refused(f"{item.names[0]} has no name of its own. Rename what it belongs to.")
    if path.suffix == ".java" and plan.old == path.stem:
        raise Refused(f"{plan.old} must match its file's name, and suture renames no files.")
    if own.kind == "module" and not own.body and path.suffix == ".rs":
        raise Refused(f"{plan.old} is named after its file, and suture renames no files.")
    if "@Override" in map(text_of, item.lead):
        message = f"{item.names[0]} is called from elsewhere by that name. Keep it."
        yield Problem(Gate.USES, message, plan.old)


def _require_uninherited(corpus: Corpus, home: Path, item: Item, new: str) -> None:
    """A member must not take a name that a supertype or a subtype already has."""
    above = {each.names[0] for _, each in indirect.ancestors(corpus, home, item.parent)[0]}
    for path, parsed in indirect.holding(corpus, home, new):
        for other in (each for each in parsed.items if each.declaration.body and not each.is_local):
            below = (each for _, each in indirect.ancestors(corpus, home, other)[0])
            if other.names[0] in above or any(each.names[0] == item.scope for each in below):
                _require_fresh(corpus.draft, path, parsed, new, range(other.start, other.end))


def _symbol(corpus: Corpus, home: Path, at_home: Parsed, item: Item, plan: _Plan) -> None:
    draft, ties = corpus.draft, sharing.Ties(corpus, home, at_home, item, plan.old)
    for path, parsed in indirect.sources(corpus, home, item, plan.new):
        if path in ties.exporters or at_home.grammar.shares(home, path, parsed.text, plan.new):
            _require_fresh(draft, path, parsed, plan.new, range(2**62))
    if uses.is_member(item):
        _require_uninherited(corpus, home, item, plan.new)
    for path, parsed in indirect.sources(corpus, home, item, plan.old):
        if uses.is_member(item):
            _member(path, parsed, item, plan, path == home, ties)
        else:
            _plain(path, parsed, item, plan, path == home, ties)
        if path in plan.splices:
            _require_fresh(draft, path, parsed, plan.new, range(2**62))


def _plain(
    path: Path, parsed: Parsed, item: Item, plan: _Plan, at_home: bool, ties: sharing.Ties
) -> None:
    shares = at_home or ties.shares(path, parsed)
    declared = uses.declared_at(parsed, plan.old)
    found = dict(uses.candidates(item, plan.old, parsed, at_home))
    rival = any(
        i.declaration.role != "prototype" and not uses.is_member(i) for i in declared.values()
    )
    linked = any(each.declaration.reach != "file" for each in declared.values())
    if item.declaration.role == "prototype" and linked:  # here is the definition that it announces
        rival, found = False, dict(uses.candidates(item, plan.old, parsed, at_home=True))
    for offset, node in uses.tokens(parsed, plan.old):
        other = declared.get(offset)
        # In Go and C, a second definition is for another platform, and has the same callers.
        if other and rival and shares and not at_home and other.declaration.reach != "file":
            if not uses.is_member(other):
                plan.doubt(path, parsed, offset)
        ours = other and (at_home or not rival) and shares
        if (
            other
            and ours
            and (not uses.is_member(other) or other.declaration.role == "constructor")
        ):
            found[offset] = node
    within = item.parent if item.is_local else None
    for offset, node in found.items():
        if within and not within.start <= offset < within.end:
            continue
        if (offset in declared and shares) or ties.qualifies(path, parsed, offset, node):
            plan.take(path, offset, node)
        elif shares:
            plan.bare(path, parsed, offset, node)
        else:
            plan.doubt(path, parsed, offset)


def _has_its_this(node: Node, member: Item) -> bool:
    """In JavaScript, `this` is another object inside a nested `function`, method or class."""
    around, body = node.parent, member.declaration.body
    while around and around != member.node and around != body:
        if around.type in ("function_expression", "function_declaration", "method_definition"):
            return bool(body and around == body.parent)
        around = around.parent
    return True


def _member(
    path: Path, parsed: Parsed, item: Item, plan: _Plan, at_home: bool, ties: sharing.Ties
) -> None:
    declared = uses.declared_at(parsed, plan.old)
    owner = item.names[0].rpartition(".")[0]
    for offset, other in declared.items():
        if at_home and other.head == item.head:
            plan.take(path, offset, other.node)
        elif uses.is_member(other):  # an override, an overload or an interface's method
            plan.doubt(path, parsed, offset)
    family = [i for i in parsed.items if at_home and i.names[0].rpartition(".")[0] == owner]
    for offset, node in uses.candidates(item, plan.old, parsed, at_home):
        before = uses.qualifier(parsed, offset)
        # Rust and Java let a field and a method share a name.
        called = bool(re.match(r"\s*(\(|::<)", parsed.text[offset + len(plan.old) :][:80]))
        apart = path.suffix in (".rs", ".java") and parsed.text[offset - 1] != ":"
        if apart and item.declaration.kind == "method" and not called:
            continue
        if apart and item.declaration.kind in ("field", "constant") and called:
            continue
        inside = next((each for each in family if each.start <= offset < each.end), None)
        receiver = text_of(inside.node.child_by_field_name("receiver")) if inside else ""
        selves = ["this", "self", "Self", *re.findall(r"\((\w+) ", receiver)]
        bare = before is None and node.type == "identifier" and path.suffix == ".java"
        by_owner = at_home and before == owner.rpartition(".")[2]
        by_owner |= before is not None and ties.is_member(path, parsed, before)
        if by_owner or (inside and (before in selves or bare) and _has_its_this(node, inside)):
            plan.take(path, offset, node)
        else:
            plan.doubt(path, parsed, offset)
