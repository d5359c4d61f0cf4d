"""Plan a rename in a language of which suture knows only the syntax tree.

Giving every bare identifier of one spelling a name that the file doesn't hold yet keeps the
meaning, shadowing included. What depends on a type or on another module is left to the compiler.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from tree_sitter import Node

from suture.errors import Refused
from suture.refactor import imported, members
from suture.refactor.members import require_fresh, spelling
from suture.refactor.plan import Plan
from suture.source import languages
from suture.source.model import Gate, Problem
from suture.source.treesitter import uses
from suture.source.treesitter.grammar import CALLABLE, Declaration, field, text_of
from suture.source.treesitter.parsed import Item, Parsed
from suture.source.uses import indirect, mentions
from suture.source.uses.corpus import Corpus
from suture.source.uses.hierarchy import owner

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
    is_keyword = plan.new in parsed.grammar.keywords.split()
    if is_keyword or not re.fullmatch(rf"{private}[^\W\d]\w*", plan.new):
        raise Refused(
            f"`{plan.new}` can't be this name in {parsed.grammar.name}. Choose an identifier."
        )
    known = {each.name: each.label for each in reversed(draft.symbols(home))}
    parent, item = name.rpartition(".")[0], None
    names = {*known, *parsed.table}
    if name not in names and parent in names:
        around = parsed.table[draft.symbol(home, parent).label][1]
        if around.declaration.kind in CALLABLE and _local(plan, parsed, around):
            return
        item = _field(plan, parsed, around)
    # A getter and its setter are one name, and so are overloads, except in Java.
    label = name if home.suffix == ".java" else known.get(name, name)
    item = item or parsed.table[draft.symbol(home, label).label][1]
    own, corpus = item.declaration, Corpus(draft)
    if not re.fullmatch(r"(?!default$)#?[\w$]+", plan.old) or own.role == "constructor":
        raise Refused(f"{item.names[0]} has no name of its own. Rename what it belongs to.")
    if (home.suffix, home.stem, item.parent) == (".java", plan.old, None):
        _rename_file(plan, corpus, home)
    elif home.suffix == ".rs" and own.kind == "module" and not own.body:
        folder = home.parent if home.stem in ("lib", "main", "mod") else home.with_suffix("")
        _rename_file(plan, corpus, folder.joinpath(*item.names[0].split(".")).with_suffix(".rs"))
    if indirect.is_called_by_name(home, item, plan.old):
        plan.problems.append(mentions.keep_it(name))
    (members.fill if uses.is_member(item) else _top_level)(plan, corpus, parsed, item)
    plan.doubts += indirect.possible_uses(corpus, home, item, plan.old)
    if home.suffix == ".rs":
        _doctests(plan, corpus, item)


def _rename_file(plan: Plan, corpus: Corpus, path: Path) -> None:
    to, show = path.with_stem(plan.new), plan.draft.root.show
    if path not in corpus.paths or (path.suffix == ".rs" and path.with_suffix("").exists()):
        raise Refused(f"{plan.old} is not all in its file {show(path)}. Rename it by hand.")
    if to.exists() or (path.suffix == ".rs" and to.with_suffix("").exists()):
        raise Refused(f"{show(to)} is taken. Choose another name.")
    plan.moved[path] = to
    # A build may list the file, and another crate may have it as a module too.
    named = rf"\b{re.escape(path.name)}\b|(?<=\bmod ){re.escape(plan.old)} *;"
    found = mentions.matches(corpus, named)
    plan.doubts += (u for u in found if u.path != path and not mentions.is_prose(u.path))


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
        plan.open[path, offset] = spelling(plan, node)
    else:
        plan.sure[path, offset] = spelling(plan, node)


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
    require_fresh(plan, plan.home, parsed, function)
    for offset, node in found:
        if offset in scope and offset not in initial:
            _bare(plan, plan.home, parsed, offset, node)
        elif not uses.declares(node):
            plan.open[plan.home, offset] = spelling(plan, node)
    return True


def _field(plan: Plan, parsed: Parsed, struct: Item) -> Item | None:
    """The fields of Go, Rust and C are no symbols, but can be renamed."""
    inside = (each for each in uses.tokens(parsed, plan.old) if struct.head <= each[0] < struct.end)
    fields = [(at, n) for at, n in inside if n.type == "field_identifier" and uses.declares(n)]
    if not fields:
        return None
    at, node = fields[0]
    is_go, text = plan.home.suffix == ".go", parsed.text[struct.start : struct.end]
    hidden = is_go and not plan.old[0].isupper()
    derived = re.search(rf"derive\((?!(?:\s*(?:{_PLAIN_DERIVES})\s*,?)*\s*\))|serde", text)
    tagged = re.search(r'`\w+:"\w', parsed.lines[parsed.line(at) - 1])
    exposed = is_go and not hidden and not tagged
    if derived or (exposed and Corpus(plan.draft).matching(_GO_READS_FIELDS, plan.home)):
        message = f"A library may store or read {plan.old} by its name. Check that none does."
        plan.problems.append(Problem(Gate.USES, message, plan.old))
    plan.sure[plan.home, at] = plan.new
    own = Declaration([plan.old], "field", reach="folder" if hidden else "project")
    return replace(
        struct, declaration=own, node=node, parent=struct, scope=struct.names[0], head=at, lead=[]
    )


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
            require_fresh(plan, path, parsed)
    by_path = home.suffix == ".rs" and not namesakes and not item.parent
    for path, parsed in {**files, **dict(_components(plan, corpus))}.items():
        sees = path == home or any(shares(each, path, parsed.text, old) for each in exporters)
        sees |= by_path and imported.is_used_from_crate(home, parsed, old)
        if path not in files and not sees:
            continue
        found = list(_mentions(plan, path, parsed, item, sees))
        variants = [offset for offset, node in found if uses.holder(node) == "enum_variant"]
        for offset, node in (each for each in found if each[0] not in variants):
            if by_path and imported.is_in_crate(home, parsed, offset, node):
                plan.sure[path, offset] = plan.new
            elif sees and not variants:  # beside a variant, the bare name may be either
                _bare(plan, path, parsed, offset, node)
            elif "pattern" in node.type:  # as in `const { old } = require(...)`
                plan.open[path, offset] = plan.new
            elif not uses.declares(node) or path.suffix != ".rs":
                plan.open[path, offset] = spelling(plan, node)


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
    rivals = [it.declaration for it in declared.values() if it.declaration.role != "prototype"]
    linked = any(each.reach != "file" for each in rivals)
    # In Go a second definition is for another platform. In C it may be another program's.
    is_twin = linked and (path.suffix == ".go" or item.declaration.role == "prototype")
    ours = sees and (at_home or not rivals or is_twin)
    around = item.parent if item.is_local else None
    scope = range(around.start, around.end) if around else range(len(parsed.text))
    for at in declared:
        if ours and at in scope:
            plan.sure[path, at] = plan.new
        elif sees and linked and not at_home:
            plan.doubts.append(mentions.use_at(path, parsed.text, at))
    found = uses.candidates(item, plan.old, parsed, at_home or (ours and bool(rivals)))
    yield from ((at, node) for at, node in found if at in scope)


def _doctests(plan: Plan, corpus: Corpus, item: Item) -> None:
    """Rust runs the examples in its doc comments, and the checker doesn't read them."""
    rivals = rf"\b(?:fn|struct|enum|trait|type|const|static|mod|let|mut) +{plan.old}\b"
    count = sum(len(re.findall(rivals, text)) for _, text in corpus.holding(plan.old, plan.home))
    for use in list(plan.doubts):
        parsed = corpus.parsed(use.path) if use.path.suffix == ".rs" else None
        if not parsed or not indirect.in_doctest(parsed, use.offset):
            continue
        before = parsed.text[parsed.line_start(use.line) : use.offset]
        path = re.findall(r"(\w+)::\Z", before)
        if before.count('"') % 2 or before.count("//") > 1:
            continue
        if not uses.is_member(item):
            qualified = re.search(r"\b(?:std|core|alloc)::[\w:{, ]*\Z|\.\Z|[A-Z]\w*::\Z", before)
            is_use = count == 1 and not qualified
        elif path and members.is_another_type(corpus, use.path, item, path[0], {owner(item)}):
            plan.doubts = [each for each in plan.doubts if each is not use]
            continue
        else:  # the example of a method calls that method
            docs = range(item.start, item.head)
            own = [u for u in plan.doubts if u.path == plan.home and u.offset in docs]
            is_use = path == [owner(item)] or (own == [use] and before.endswith("."))
        if is_use:
            plan.sure[use.path, use.offset] = plan.new
