"""Plan a rename in a language of which suture knows only the syntax tree.

Giving every bare identifier of one spelling a name that the file doesn't hold yet keeps the
meaning, shadowing included. What depends on a type or on another module is left to the compiler.
"""

import re
from collections.abc import Container, Iterator
from dataclasses import replace
from pathlib import Path

from tree_sitter import Node

from suture.errors import Refused
from suture.refactor import imported
from suture.refactor.plan import Plan
from suture.source import languages
from suture.source.model import Gate, Problem
from suture.source.treesitter import uses
from suture.source.treesitter.grammar import CALLABLE, Declaration, field, text_of
from suture.source.treesitter.parsed import Item, Parsed
from suture.source.uses import hierarchy, indirect, mentions
from suture.source.uses.corpus import Corpus
from suture.source.uses.hierarchy import Hierarchy, owner

_FORMAT = re.compile(
    r'\b(?:e?print(?:ln)?|write(?:ln)?|format(?:_args)?|panic)!\([^"]*"(?:\\.|[^"\\])*\Z'
)
_SCRIPT = re.compile(r"<script\b[^>]*>(?P<kept>[\s\S]*?)</script>")
_GO_READS_FIELDS = r'"(?:reflect|encoding/(?:json|xml|gob)|\w+/template)"|Marshal|`\w+:"'
_PLAIN_DERIVES = "Debug|Clone|Copy|PartialEq|Eq|PartialOrd|Ord|Hash|Default"


def fill(plan: Plan, name: str) -> None:
    draft, home = plan.draft, plan.home
    parsed = languages.read(home, draft.text(home))
    private = "#" if plan.old.startswith("#") else ""
    if (
        not re.fullmatch(rf"{private}[^\W\d]\w*", plan.new)
        or plan.new in parsed.grammar.keywords.split()
    ):
        raise Refused(
            f"`{plan.new}` can't be this name in {parsed.grammar.name}. Choose an identifier."
        )
    known = {each.name: each.label for each in reversed(draft.symbols(home))}
    parent, item = name.rpartition(".")[0], None
    if (
        name not in known
        and name not in parsed.table
        and (parent in known or parent in parsed.table)
    ):
        around = parsed.table[draft.symbol(home, parent).label][1]
        if around.declaration.kind in CALLABLE and _local(plan, parsed, around):
            return
        item = _field(plan, parsed, around)
    # A getter and its setter are one name, and so are overloads, except in Java.
    label = name if home.suffix == ".java" else known.get(name, name)
    item = item or parsed.table[draft.symbol(home, label).label][1]
    _require_own_name(plan, item)
    corpus = Corpus(draft)
    if indirect.is_called_by_name(parsed, item, plan.old):
        plan.problems.append(indirect.keep_it(name, plan.old))
    (_member if uses.is_member(item) else _top_level)(plan, corpus, parsed, item)
    plan.doubts += indirect.possible_uses(corpus, home, item, plan.old)
    if home.suffix == ".rs":
        _doctests(plan, corpus, item)


def _require_own_name(plan: Plan, item: Item) -> None:
    own, old = item.declaration, plan.old
    if not re.fullmatch(r"#?[\w$]+", old) or own.role == "constructor" or old == "default":
        raise Refused(f"{item.names[0]} has no name of its own. Rename what it belongs to.")
    if plan.home.suffix == ".java" and old == plan.home.stem:
        raise Refused(f"{old} must match its file's name, and suture renames no files.")
    if own.kind == "module" and not own.body and plan.home.suffix == ".rs":
        raise Refused(f"{old} is named after its file, and suture renames no files.")


def _require_fresh(plan: Plan, path: Path, parsed: Parsed, within: Item | None = None) -> None:
    for offset, _ in uses.tokens(parsed, plan.new):
        if not within or within.start <= offset < within.end:
            where = f"{plan.draft.root.show(path)}:{parsed.line(offset)}"
            raise Refused(
                f"{plan.new} already means something else at {where}. Choose another name."
            )


def _spelling(plan: Plan, node: Node, is_member: bool = False) -> str:
    """In `{ size }`, one word is both a member's name and a variable's."""
    if "shorthand" not in node.type + uses.holder(node):
        return plan.new
    return f"{plan.new}: {plan.old}" if is_member else f"{plan.old}: {plan.new}"


def _bare(plan: Plan, path: Path, parsed: Parsed, offset: int, node: Node) -> None:
    """A mention in a file where the bare name is the symbol."""
    around = uses.holder(node)
    doubtful = around in parsed.grammar.doubtful or "identifier" not in node.type
    if node.type == "string_content":  # Rust: is it surely the macro's format?
        doubtful = not _FORMAT.search(parsed.text, max(offset - 400, 0), offset)
    if node.type == "preproc_arg":  # `#` would make a string or another name of it
        doubtful = bool(re.search(r"""[#"']|/[/*]|\.|->""", text_of(node)))
    if around.startswith("jsx_"):  # in lower case it would be a tag of HTML's
        doubtful = not (plan.old[0].isupper() and plan.new[0].isupper())
    if around == "import_specifier":  # `old as other` may be any module's
        doubtful = text_of(node.parent).removeprefix("type ") != plan.old
    if around == "export_specifier" and text_of(node.parent) == plan.old and not _passes_on(node):
        plan.sure[path, offset] = f"{plan.new} as {plan.old}"
    elif doubtful or uses.qualifier(parsed, offset) is not None:
        plan.open[path, offset] = _spelling(plan, node)
    else:
        plan.sure[path, offset] = _spelling(plan, node)


def _passes_on(node: Node) -> bool:
    statement = node.parent and node.parent.parent and node.parent.parent.parent
    return bool(statement and field(statement, "source"))


def _is_call(node: Node) -> bool:
    """Java keeps methods apart from variables."""
    methods = ("method_invocation", "method_declaration")
    return bool(node.parent and node.parent.type in methods and field(node.parent, "name") == node)


def _local(plan: Plan, parsed: Parsed, function: Item) -> bool:
    """A parameter or a variable. False if the function declares none of that name."""
    found = [
        (offset, node)
        for offset, node in uses.tokens(parsed, plan.old)
        if function.head <= offset < function.end and not _is_call(node)
        if node.type not in ("property_identifier", "field_identifier", "type_identifier")
        if uses.qualifier(parsed, offset) is None
    ]
    if not found or not (body := function.declaration.body):
        return False
    first, node = found[0]
    holders = list(uses.around(node))
    parameter = next((each for each in holders if "parameter" in each.type), None)
    if parameter and first < parsed.span(body)[0]:
        scope, initial = range(function.head, function.end), range(0)
        if re.match(r"(?:public|private|protected|readonly)\b", text_of(parameter)):
            plan.doubts.append(mentions.use_at(plan.home, parsed.text, first - 1))  # a property too
    elif uses.declares(node) and first > parsed.span(body)[0]:
        # In its own first value, the name may still be an outer one.
        statement = next(each for each in holders if each.type != "expression_list")
        end = parsed.span(field(statement, "value") or field(statement, "right") or node)[1]
        scope, initial = uses.scope(parsed, node), range(first + 1, end)
    else:
        return False
    _require_fresh(plan, plan.home, parsed, function)
    for offset, node in found:
        if offset in scope and offset not in initial:
            _bare(plan, plan.home, parsed, offset, node)
        elif not uses.declares(node):
            plan.open[plan.home, offset] = _spelling(plan, node)
    return True


def _field(plan: Plan, parsed: Parsed, struct: Item) -> Item | None:
    """The fields of Go, Rust and C are no symbols, but can be renamed."""
    for at, node in uses.tokens(parsed, plan.old):
        if (
            struct.head <= at < struct.end
            and node.type == "field_identifier"
            and uses.declares(node)
        ):
            is_go, text = plan.home.suffix == ".go", parsed.text[struct.start : struct.end]
            hidden = is_go and not plan.old[0].isupper()
            derived = re.search(rf"derive\((?!(?:\s*(?:{_PLAIN_DERIVES})\s*,?)*\s*\))|serde", text)
            tagged = re.search(r'`\w+:"\w', parsed.lines[parsed.line(at) - 1])
            if derived or (
                is_go
                and not hidden
                and not tagged
                and Corpus(plan.draft).matching(_GO_READS_FIELDS, plan.home)
            ):
                message = (
                    f"A library may store or read {plan.old} by its name. Check that none does."
                )
                plan.problems.append(Problem(Gate.USES, message, plan.old))
            plan.sure[plan.home, at] = plan.new
            own = Declaration([plan.old], "field", reach="folder" if hidden else "project")
            return replace(
                struct,
                declaration=own,
                node=node,
                parent=struct,
                scope=struct.names[0],
                head=at,
                lead=[],
            )
    return None


def _top_level(plan: Plan, corpus: Corpus, at_home: Parsed, item: Item) -> None:
    home, old, shares = plan.home, plan.old, at_home.grammar.shares
    files = dict(indirect.sources(corpus, home, item, old))
    namesakes = any(
        uses.declares(node) or len(uses.declared_at(parsed, old)) > (path == home)
        for path, parsed in files.items()
        for at, node in uses.tokens(parsed, old)
        if path != home or at not in uses.declared_at(parsed, old)
    )
    exporters = [home] if namesakes else imported.exporters(corpus, home)
    for path, parsed in indirect.sources(corpus, home, item, plan.new):
        if path in exporters or path in files or shares(home, path, parsed.text, plan.new):
            _require_fresh(plan, path, parsed)
    by_path = home.suffix == ".rs" and not namesakes and not item.parent
    for path, parsed in {**files, **dict(_components(plan, corpus))}.items():
        sees = path == home or any(shares(each, path, parsed.text, old) for each in exporters)
        sees |= by_path and imported.is_used_from_crate(home, parsed, old)
        if path not in files and not sees:
            continue
        for offset, node in _mentions(plan, path, parsed, item, sees):
            if by_path and imported.is_in_crate(home, parsed, offset, node):
                plan.sure[path, offset] = plan.new
            elif sees:
                _bare(plan, path, parsed, offset, node)
            elif "pattern" in node.type:  # as in `const { old } = require(...)`
                plan.open[path, offset] = plan.new
            elif not uses.declares(node) or path.suffix != ".rs":
                plan.open[path, offset] = _spelling(plan, node)


def _components(plan: Plan, corpus: Corpus) -> Iterator[tuple[Path, Parsed]]:
    """The scripts of Vue and Svelte components, each where it stands in its file."""
    for path, _ in corpus.holding(plan.old) if languages.family(plan.home) == "javascript" else ():
        if path.suffix in (".vue", ".svelte") and (text := corpus.readable(path)):
            code = re.sub(r"[^\n]", " ", text)
            for found in _SCRIPT.finditer(text):
                code = code[: found.start(1)] + found[1] + code[found.end(1) :]
            if not mentions.word(plan.new).search(text):
                yield path, languages.read(path.with_suffix(".ts"), code)


def _mentions(
    plan: Plan, path: Path, parsed: Parsed, item: Item, sees: bool
) -> Iterator[tuple[int, Node]]:
    """Those of a top-level name in one file. Its declarations are seen to here."""
    at_home = path == plan.home
    declared = {
        at: each
        for at, each in uses.declared_at(parsed, plan.old).items()
        if not uses.is_member(each) or each.declaration.role == "constructor"
    }
    rivals = [
        each.declaration for each in declared.values() if each.declaration.role != "prototype"
    ]
    linked = any(each.reach != "file" for each in rivals)
    # In Go a second definition is for another platform. In C it may be another program's.
    ours = sees and (
        at_home
        or not rivals
        or (linked and (path.suffix == ".go" or item.declaration.role == "prototype"))
    )
    within = item.parent if item.is_local and item.parent else None
    for at in declared:
        if ours and (not within or within.start <= at < within.end):
            plan.sure[path, at] = plan.new
        elif sees and linked and not at_home:
            plan.doubts.append(mentions.use_at(path, parsed.text, at))
    for at, node in uses.candidates(item, plan.old, parsed, at_home or (ours and bool(rivals))):
        if not within or within.start <= at < within.end:
            yield at, node


def _member(plan: Plan, corpus: Corpus, at_home: Parsed, item: Item) -> None:
    home, old, types = plan.home, plan.old, Hierarchy(corpus, plan.home)
    files = dict(indirect.sources(corpus, home, item, old))
    item = next((each for each in files[home].items if each.head == item.head), item)
    declared = {
        (path, at): each
        for path, parsed in files.items()
        for at, each in uses.declared_at(parsed, old).items()
        if uses.is_member(each)
    }
    family = types.family(
        item,
        [each for (p, _), each in declared.items() if not _is_twin(types, home, item, p, each)],
    )
    typings = [each for (p, _), each in declared.items() if p.name.endswith(".d.ts")]
    if (
        home.suffix.endswith("js")
        and len({*map(owner, typings)}) == 1
        and len({*family, *typings}) == len(declared)
    ):
        family += typings  # written by hand, they describe the JavaScript
    owners = {owner(each) for each in family}
    related = {name for each in owners for name in types.related(each)}
    others = [each for each in declared.values() if each not in family]
    for place, each in declared.items():
        if each in family:
            plan.sure[place] = plan.new
        elif _may_stand_in(place[0], types, each, item, related):
            plan.doubts.append(mentions.use_at(place[0], files[place[0]].text, place[1]))
    overloads = [
        e for e in others if owner(e) in related and e.declaration.kind == item.declaration.kind
    ]
    for path, parsed in files.items():
        for at, node in _member_mentions(plan, corpus, path, item, related):
            if base := _anonymous_base(node):
                count = hierarchy.arity(node.parent)
                if owners.isdisjoint(types.lineage(base)) or count != hierarchy.arity(item.node):
                    continue
                on_own = all(count != hierarchy.arity(each.node) for each in overloads)
            else:
                on_own = not overloads and _is_on_own_type(
                    types, parsed, at, node, owners, path == home
                )
            (plan.sure if on_own else plan.open)[path, at] = _spelling(plan, node, is_member=True)
    _require_free(plan, corpus, related, files)
    plan.problems += _library_ties(plan, types, family)
    is_method = item.declaration.kind == "method"
    plan.is_unique = languages.family(home) == "javascript" and is_method and not others


def _require_free(plan: Plan, corpus: Corpus, related: set[str], files: Container[Path]) -> None:
    """A member must not take a name that a supertype or a subtype already has."""
    for path, parsed in indirect.holding(corpus, plan.home, plan.new):
        for each in (i for i in parsed.items if i.declaration.body and not i.is_local):
            if related & {each.declaration.names[0], owner(each)}:
                _require_fresh(plan, path, parsed, each)
        if path in files:
            _require_fresh(plan, path, parsed)


def _is_twin(types: Hierarchy, home: Path, item: Item, path: Path, other: Item) -> bool:
    """Whether a member belongs to another type that has the same name."""
    is_near = path == home or (path.suffix == ".go" and path.parent == home.parent)
    return not is_near and owner(other) == owner(item) and len(types.declarations(owner(item))) > 1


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
    for at, node in uses.candidates(item, plan.old, parsed, at_home=True):
        before = uses.qualifier(parsed, at)
        if path.suffix == ".java" and before is None and any(at in each for each in hidden):
            continue
        if path.suffix == ".rs" and _is_another_type(corpus, path, item, before or "", related):
            continue
        static = (
            path.suffix == ".rs"
            and kind == "method"
            and not re.search(r"\bself\b", text_of(field(item.node, "parameters")))
        )
        if static and parsed.text[at - 1] == ".":
            continue
        # Rust and Java let a field and a method share a name.
        called = bool(re.match(r"\s*(\(|::<)", parsed.text[at + len(plan.old) :][:80]))
        apart = path.suffix in (".rs", ".java") and parsed.text[at - 1] != ":"
        if not apart or called == (kind == "method") or kind not in ("method", "field", "constant"):
            yield at, node


def _is_another_type(corpus: Corpus, path: Path, item: Item, name: str, related: set[str]) -> bool:
    """`Vec::new` is not `Stack::new`, even under a `#[cfg]` that the compiler skips."""
    is_type = re.fullmatch(r"[A-Z]\w*[a-z]\w*", name) and name not in (*related, "Self")
    return (
        bool(is_type)
        and not hierarchy.trait(item)
        and not corpus.matching(rf"\b(?:type|as) {name}\b", path)
    )


def _anonymous_base(node: Node) -> str:
    """For a Java method that is declared in a class with no name, the type that it extends."""
    makers = ("object_creation_expression", "enum_declaration")
    maker = next((each for each in uses.around(node) if each.type in makers), None)
    if uses.holder(node) != "method_declaration" or not maker:
        return ""
    return re.sub(
        r"<.*|.*\.", "", text_of(field(maker, "type") or field(maker, "name")).partition("<")[0]
    )


def _doctests(plan: Plan, corpus: Corpus, item: Item) -> None:
    """Rust runs the examples in its doc comments, and the checker doesn't read them."""
    rivals = rf"\b(?:fn|struct|enum|trait|type|const|static|mod|let|mut) +{plan.old}\b"
    is_alone = (
        sum(len(re.findall(rivals, text)) for _, text in corpus.holding(plan.old, plan.home)) == 1
    )
    for use in list(plan.doubts):
        parsed = corpus.parsed(use.path) if use.path.suffix == ".rs" else None
        if not parsed or not indirect.in_doctest(parsed, use.offset):
            continue
        before = parsed.text[parsed.line_start(use.line) : use.offset]
        path = re.findall(r"(\w+)::\Z", before)
        if before.count('"') % 2 or before.count("//") > 1:
            continue
        if not uses.is_member(item):
            is_use = is_alone and not re.search(
                r"\b(?:std|core|alloc)::[\w:{, ]*\Z|\.\Z|[A-Z]\w*::\Z", before
            )
        elif path and _is_another_type(corpus, use.path, item, path[0], {owner(item)}):
            plan.doubts = [each for each in plan.doubts if each is not use]
            continue
        else:  # the example of a method calls that method
            own = [
                u for u in plan.doubts if u.path == plan.home and item.start <= u.offset < item.head
            ]
            is_use = path == [owner(item)] or (own == [use] and before.endswith("."))
        if is_use:
            plan.sure[use.path, use.offset] = plan.new


def _may_stand_in(path: Path, types: Hierarchy, other: Item, item: Item, related: set[str]) -> bool:
    """Whether either member may take the other's place, unseen by a compiler."""
    if path.suffix == ".java":
        kinds = {other.declaration.kind, item.declaration.kind}
        is_apart = owner(other) == owner(item) or kinds != {"method"}
        return (
            not is_apart
            and owner(other) in related
            and hierarchy.arity(other.node) == hierarchy.arity(item.node)
        )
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
    members = (
        each for each in parsed.items if each.start <= at < each.end and uses.is_member(each)
    )
    if at_home and before in owners:
        return True
    if not (inside := max(members, key=lambda each: each.start, default=None)):
        return False
    # A type of another file may only share its name with one that has the member.
    if owners.isdisjoint(types.lineage(owner(inside))) or (
        not at_home and len(types.declarations(owner(inside))) != 1
    ):
        return False
    selves = [
        "this",
        "self",
        "Self",
        "super",
        *re.findall(r"\((\w+) ", text_of(field(inside.node, "receiver"))),
    ]
    for each in uses.around(node):
        if each in (inside.node, inside.declaration.body):
            break
        # There `this` is another object.
        if each.type in (
            "function_expression",
            "function_declaration",
            "method_definition",
            "class_body",
        ):
            if not inside.declaration.body or each != inside.declaration.body.parent:
                return False
    if before is None:
        return parsed.grammar.name == "Java" and node.type == "identifier"
    chained = uses.qualifier(parsed, parsed.text.rfind(before, 0, at)) is not None
    return before in selves and not chained and not parsed.text.endswith("super::", 0, at)


def _library_ties(plan: Plan, types: Hierarchy, family: list[Item]) -> Iterator[Problem]:
    """A supertype from outside the project may call the member by its name."""
    declares = any(each.parent and each.parent.declaration.kind == "trait" for each in family)
    inherits = all("@Override" in map(text_of, each.lead) for each in family)
    if inherits or (plan.home.suffix == ".rs" and hierarchy.trait(family[0]) and not declares):
        yield indirect.keep_it(family[0].names[0], plan.old)
        return
    bases = {
        k: v
        for each in family
        for k, v in indirect.unread_bases(types, plan.home, each, plan.old).items()
    }
    if bases and not (plan.home.suffix == ".java" and _inherits_none(plan, types, bases)):
        yield from (mentions.built_on(*each, plan.old) for each in bases.items())


def _inherits_none(plan: Plan, types: Hierarchy, bases: dict[str, str]) -> bool:
    """Whether javac can read the supertypes, and misses the old name in each of these classes."""
    texts, probes = plan.texts(), set()
    for path, parsed, item in (each for name in bases for each in types.declarations(name)):
        line = parsed.line(item.end)
        lines = texts.get(path, parsed.text).split("\n")
        head, brace, tail = lines[line - 1].rpartition("}")
        lines[line - 1] = f"{head}; Object _probe = {plan.old}(); {brace}{tail}"
        texts[path] = "\n".join(lines)
        probes.add((plan.draft.root.show(path), line))
    errors = plan.draft.complaints(texts)
    missed = {(e.file, e.line) for e in errors if f"symbol: method {plan.old}()" in e.message}
    unread = "|".join(n for name in bases for n in types.unread(name))
    unseen = any(re.search(rf"class (?:{unread})\b|does not exist", e.message) for e in errors)
    return bool(probes) and probes <= missed and not unseen
