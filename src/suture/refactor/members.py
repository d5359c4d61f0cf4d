"""Plan the rename of a member, with all that must share its name, outside Python."""

import re
from collections.abc import Container, Iterator
from pathlib import Path

from tree_sitter import Node

from suture.refactor.plan import Plan
from suture.source import languages
from suture.source.model import Problem
from suture.source.treesitter import uses
from suture.source.treesitter.grammar import field, text_of
from suture.source.treesitter.parsed import Item, Parsed
from suture.source.uses import hierarchy, indirect, mentions
from suture.source.uses.corpus import Corpus
from suture.source.uses.hierarchy import Hierarchy, owner

_REBINDS_THIS = ("function_expression", "function_declaration", "method_definition", "class_body")


def fill(plan: Plan, corpus: Corpus, at_home: Parsed, item: Item) -> None:
    home, old, types = plan.home, plan.old, Hierarchy(corpus, plan.home)
    files = dict(indirect.sources(corpus, home, item, old))
    item = next((each for each in files[home].items if each.head == item.head), item)
    declared = {
        (path, at): each
        for path, parsed in files.items()
        for at, each in uses.declared_at(parsed, old).items()
        if uses.is_member(each)
    }
    namesakes = [it for (p, _), it in declared.items() if not _is_twin(types, home, item, p, it)]
    family = types.family(item, namesakes)
    typings = [each for (p, _), each in declared.items() if p.name.endswith(".d.ts")]
    no_others = len({*family, *typings}) == len(declared)
    if home.suffix.endswith("js") and len({*map(owner, typings)}) == 1 and no_others:
        family += typings  # written by hand, they describe the JavaScript
    owners = {owner(each) for each in family}
    related = {name for each in owners for name in types.related(each)}
    overloads = []
    for (path, at), each in declared.items():
        if each in family:
            plan.sure[path, at] = plan.new
            continue
        if _may_stand_in(path, types, each, item, related):
            plan.doubts.append(mentions.use_at(path, files[path].text, at))
        if owner(each) in related and each.declaration.kind == item.declaration.kind:
            overloads.append(each)
    for path, parsed in files.items():
        is_home = path == home
        for at, node in _member_mentions(plan, corpus, path, item, related):
            if base := _anonymous_base(node):
                count = hierarchy.arity(node.parent)
                if owners.isdisjoint(types.lineage(base)) or count != hierarchy.arity(item.node):
                    continue
                on_own = all(count != hierarchy.arity(each.node) for each in overloads)
            else:
                on_own = not overloads and _is_on_own_type(types, parsed, at, node, owners, is_home)
            (plan.sure if on_own else plan.open)[path, at] = spelling(plan, node, is_member=True)
    _require_free(plan, corpus, related, files)
    plan.problems += _library_ties(plan, types, family)


def require_fresh(plan: Plan, path: Path, parsed: Parsed, within: Item | None = None) -> None:
    for offset, _ in uses.tokens(parsed, plan.new):
        if not within or within.start <= offset < within.end:
            raise mentions.taken(plan.draft, plan.new, mentions.use_at(path, parsed.text, offset))


def spelling(plan: Plan, node: Node, is_member: bool = False) -> str:
    """In `{ size }`, one word is both a member's name and a variable's."""
    if "shorthand" not in node.type + uses.holder(node):
        return plan.new
    return f"{plan.new}: {plan.old}" if is_member else f"{plan.old}: {plan.new}"


def _require_free(plan: Plan, corpus: Corpus, related: set[str], files: Container[Path]) -> None:
    """A member must not take a name that a supertype or a subtype already has."""
    for path, parsed in corpus.parsing(plan.new, plan.home):
        for each in (i for i in parsed.items if i.declaration.body and not i.is_local):
            if related & {each.declaration.names[0], owner(each)}:
                require_fresh(plan, path, parsed, each)
        if path in files:
            require_fresh(plan, path, parsed)


def _is_twin(types: Hierarchy, home: Path, item: Item, path: Path, other: Item) -> bool:
    """Whether a member belongs to another type that has the same name."""
    is_near = path == home or (path.suffix == ".go" and path.parent == home.parent)
    alike = [each for *_, each in types.declarations(owner(item))]
    is_derived = any(owner(item) in hierarchy.supertypes(each) for each in alike)
    return not is_near and owner(other) == owner(item) and len(alike) > 1 and not is_derived


def _member_mentions(
    plan: Plan, corpus: Corpus, path: Path, item: Item, related: set[str]
) -> Iterator[tuple[int, Node]]:
    """Less those that the syntax shows to be something else."""
    parsed, kind = corpus.parsed(path), item.declaration.kind
    assert parsed
    declared = uses.declared_at(parsed, plan.old)
    variables = (
        n for at, n in uses.tokens(parsed, plan.old) if at not in declared and uses.declares(n)
    )
    hidden = [uses.scope(parsed, each) for each in variables if kind != "method"]
    parameters = text_of(field(item.node, "parameters"))
    is_static = kind == "method" and not re.search(r"\bself\b", parameters)
    for at, node in uses.candidates(item, plan.old, parsed, at_home=True):
        before = uses.qualifier(parsed, at)
        if path.suffix == ".java" and before is None and any(at in each for each in hidden):
            continue
        if path.suffix == ".rs" and is_another_type(corpus, path, item, before or "", related):
            continue
        if path.suffix == ".rs" and is_static and parsed.text[at - 1] == ".":
            continue
        # Rust and Java let a field and a method share a name.
        called = bool(re.match(r"\s*(\(|::<)", parsed.text[at + len(plan.old) :][:80]))
        apart = path.suffix in (".rs", ".java") and parsed.text[at - 1] != ":"
        if not apart or called == (kind == "method") or kind not in ("method", "field", "constant"):
            yield at, node


def is_another_type(corpus: Corpus, path: Path, item: Item, name: str, related: set[str]) -> bool:
    """`Vec::new` is not `Stack::new`, even under a `#[cfg]` that the compiler skips."""
    is_type = re.fullmatch(r"[A-Z]\w*[a-z]\w*", name) and name not in (*related, "Self")
    if not is_type or hierarchy.trait(item):
        return False
    return not corpus.matching(rf"\b(?:type|as) {name}\b", path)


def _anonymous_base(node: Node) -> str:
    """For a Java method that is declared in a class with no name, the type that it extends."""
    makers = ("object_creation_expression", "enum_declaration")
    maker = next((each for each in uses.around(node) if each.type in makers), None)
    if uses.holder(node) != "method_declaration" or not maker:
        return ""
    written = text_of(field(maker, "type") or field(maker, "name"))
    return re.sub(r".*\.", "", written.partition("<")[0])


def _may_stand_in(path: Path, types: Hierarchy, other: Item, item: Item, related: set[str]) -> bool:
    """Whether either member may take the other's place, unseen by a compiler."""
    if path.suffix == ".java":
        kinds = {other.declaration.kind, item.declaration.kind}
        is_apart = owner(other) == owner(item) or kinds != {"method"}
        fits = hierarchy.arity(other.node) == hierarchy.arity(item.node)
        return not is_apart and owner(other) in related and fits
    if languages.family(path) != "javascript":
        return False
    if path.suffix.startswith((".ts", ".mts", ".cts")) and not path.name.endswith(".d.ts"):
        return any(re.match(r"[^(:]*\?", text_of(each.node)) for each in (item, other))
    in_classes = all(each.container.type == "class_body" for each in (item, other))
    return not in_classes or bool(types.unread(owner(other)))


def _is_on_own_type(
    types: Hierarchy, parsed: Parsed, at: int, node: Node, owners: set[str], at_home: bool
) -> bool:
    """On `this`, `self` or the receiver inside a type that has the member, or on the type."""
    before = uses.qualifier(parsed, at)
    members = (it for it in parsed.items if it.start <= at < it.end and uses.is_member(it))
    chained = before and uses.qualifier(parsed, parsed.text.rfind(before, 0, at)) is not None
    if at_home and before in owners:
        return not chained  # `io::Error` may be another package's
    if not (inside := max(members, key=lambda each: each.start, default=None)):
        return False
    # A type of another file may only share its name with one that has the member.
    if owners.isdisjoint(types.lineage(owner(inside))) or (
        not at_home and len(types.declarations(owner(inside))) != 1
    ):
        return False
    receiver = re.findall(r"\((\w+) ", text_of(field(inside.node, "receiver")))
    selves = ["this", "self", "Self", "super", *receiver]
    for each in uses.around(node):
        if each in (inside.node, inside.declaration.body):
            break
        if each.type in _REBINDS_THIS:
            if not inside.declaration.body or each != inside.declaration.body.parent:
                return False
    if before is None:
        return parsed.grammar.name == "Java" and node.type == "identifier"
    return before in selves and not chained and not parsed.text.endswith("super::", 0, at)


def _library_ties(plan: Plan, types: Hierarchy, family: list[Item]) -> Iterator[Problem]:
    """A supertype from outside the project may call the member by its name."""
    declares = any(each.parent and each.parent.declaration.kind == "trait" for each in family)
    inherits = all("@Override" in map(text_of, each.lead) for each in family)
    if inherits or (plan.home.suffix == ".rs" and hierarchy.trait(family[0]) and not declares):
        yield mentions.keep_it(family[0].names[0])
        return
    found = (indirect.unread_bases(types, plan.home, each, plan.old) for each in family)
    bases = {name: base for each in found for name, base in each.items()}
    if bases and not (plan.home.suffix == ".java" and _inherits_none(plan, types, bases)):
        yield from (mentions.built_on(*each, plan.old) for each in bases.items())


def _inherits_none(plan: Plan, types: Hierarchy, bases: dict[str, str]) -> bool:
    """Whether javac can read the supertypes, and misses the old name in each of these classes."""
    word, probes = mentions.word(plan.old), set()
    # With the project's own overloads out of the way, only an inherited method could answer.
    texts = {path: word.sub(plan.new, plan.draft.text(path)) for path in plan.texts()}
    for path, parsed, item in (each for name in bases for each in types.declarations(name)):
        line = parsed.line(item.end)
        lines = texts.get(path, parsed.text).split("\n")
        head, brace, tail = lines[line - 1].rpartition("}")
        lines[line - 1] = f"{head}; Object _probe = {plan.old}(); {brace}{tail}"
        texts[path] = "\n".join(lines)
        probes.add((plan.draft.root.show(path), line))
    errors = plan.complaints(texts)
    missed = {(e.file, e.line) for e in errors if f"symbol: method {plan.old}()" in e.message}
    unread = "|".join(n for name in bases for n in types.unread(name))
    unseen = any(re.search(rf"class (?:{unread})\b|does not exist", e.message) for e in errors)
    return bool(probes) and probes <= missed and not unseen
