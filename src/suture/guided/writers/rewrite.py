"""Change existing code: the model rewrites a view of it, and code merges the difference.

Definitions are taken from a reply by name, so one that the model leaves out stays as it is, and
the calls with which it shows its work off go nowhere.
"""

import re
import textwrap
from collections.abc import Sequence
from dataclasses import replace

from suture.guided import context, omissions, replies, selection
from suture.guided.asking import Rejected, fenced
from suture.guided.excerpt import MOST_LINES, Excerpt
from suture.guided.job import Job
from suture.guided.plan import ONLY_COMMENTS, Action, Place, Step
from suture.guided.view import has_fold
from suture.guided.writers import add, document
from suture.source import layout, supply
from suture.source.model import Gate, Op, Symbol
from suture.source.names import unnumbered
from suture.source.python.module import has_docstring, last_line
from suture.source.search import files, matches, stretches
from suture.source.search.request import Request

WHOLE_UP_TO = (24, 45, MOST_LINES)
"""Lines of code that are shown without folding, by attempt. With 60, SmolLM3 got fewer right."""
_CONSTRUCTORS = ("__init__", "constructor")


def write(job: Job) -> None:
    if not files.is_source(job.path):
        document.write(job)
    elif job.step.place.symbol:
        _symbols(job)
    else:
        _lines(job)


def opening(job: Job) -> str:
    """How the question about one symbol starts, before anything that depends on the request."""
    return "\n".join(filter(None, _shown(job, {job.symbol: _excerpt(job, job.symbol)})))


def _excerpt(job: Job, symbol: Symbol) -> Excerpt:
    source, pointed = job.source(symbol.label), job.pointed(symbol.label)
    about = job.request.text.replace(symbol.short_name, " ")
    about += "".join(f" `{line.strip()}`" for line in pointed[:20] or job.earlier if line.strip())
    # Folding depends on the request, and would waste what was read before that was known.
    tier = max(job.number, job.is_selected)
    budget = max(WHOLE_UP_TO[tier], stretches.SMALL_FILE * matches.is_type(symbol))
    return Excerpt(
        source,
        job.language,
        about=Request(about),
        budget=max(budget, 2 * len(pointed)),
        also=_remarks_shown(job, source),
    )


def _remarks_shown(job: Job, source: str) -> str:
    comments = "\n".join(re.findall(r"(?m)^\s*(?:#|//).*", source))
    is_quoted = any(len(each) > 3 and each in comments for each in job.request.quoted)
    planned = (step.detail for step in job.steps if step.detail in ("comments", "docs"))
    return next(planned, "comments" if is_quoted or _purpose(job) == "comment" else "")


def _purpose(job: Job) -> str:
    return "comment" if job.step.detail == ONLY_COMMENTS else "change"


def _symbols(job: Job) -> None:
    """One symbol, or several of one file together with what is to be added beside them."""
    changed = [step for step in job.steps if step.action is not Action.ADD]
    added = [step for step in job.steps if step.action is Action.ADD]
    symbols = [job.draft.symbol(job.path, step.place.symbol) for step in changed]
    homes = {step.place.symbol for step in added}
    homes |= {symbol.parent for symbol in symbols if _lacked_an_attribute(job)}
    symbols += [  # new methods often need new attributes
        each
        for each in job.draft.symbols(job.path)
        if each.parent in homes and each.short_name in _CONSTRUCTORS
        if each.end_line - each.start_line < WHOLE_UP_TO[0]
    ]
    outer = [s for s in symbols if not any(s.name.startswith(f"{it.name}.") for it in symbols)]
    parts = {symbol: _excerpt(job, symbol) for symbol in sorted(set(outer), key=lambda s: s.start)}
    shown = "\n".join(part.text for part in parts.values())
    told = context.gathered(job, shown, [symbol.label for symbol in parts])
    if pointed := job.pointed():
        told.append(f"The part that is meant: {textwrap.dedent(chr(10).join(pointed[:12]))[:600]}")
    if len(job.steps) > 1:
        told.append(f"Steps: {', '.join(step.describe() for step in (*added, *changed))}")
    most = len(shown) // 2 + 250 * (1 + len(added))
    reply = job.code(_purpose(job), *_shown(job, parts), *told, stop=("\nprint(",), most=most)
    (first, *others), before = parts, job.draft.text(job.path)
    _take(job, parts, reply, added)
    now = (job.source(s.label) for s in job.draft.symbols(job.path) if s.label == first.label)
    if not others and not added and parts[first].source in now:
        if not replies.cut(reply, first.short_name, job.language):
            raise Rejected(f"Write the whole of {first.short_name}, under that name.")
        new = [s for s in replies.definitions(reply, job.path) if s.kind != "constant"]
        steps = [Step(Action.ADD, Place(job.path, first.parent), s.short_name) for s in new]
        _take(job, parts, reply, [s for s in steps if s.name != first.short_name])
        if job.draft.text(job.path) != before:
            job.doubts.append(f"The edit adds new code, and leaves {first.name} as it is.")


def _lacked_an_attribute(job: Job) -> bool:
    """Whether the last attempt failed over one that the request names, and that isn't there."""
    used = re.findall(r"\b((?:self|this)\.(\w+))", job.feedback)
    asked = (it for it, name in used if name in job.request.identifiers)
    return any(it not in job.draft.text(job.path) for it in asked)


def _shown(job: Job, parts: dict[Symbol, Excerpt]) -> list[str]:
    if len(job.steps) == len(parts) == 1:
        where = f"A method of {job.symbol.parent}. " if job.symbol.kind == "method" else ""
        about = f"{where}{context.purpose(job, job.symbol, 100)}".strip()
        return [about, fenced(job.language, parts[job.symbol].text)]
    groups: dict[Symbol | None, list[str]] = {}
    for symbol, part in parts.items():
        around = (s for s in job.draft.symbols(job.path) if s.start < symbol.start < s.end)
        groups.setdefault(next(around, None), []).append(part.text)
    form = "{}:\n{}" if job.language == "Python" else "{} {{\n{}\n}}"
    blocks = (
        form.format(home.signature, textwrap.indent("\n".join(texts), "    "))
        if home
        else "\n".join(texts)
        for home, texts in groups.items()
    )
    return [fenced(job.language, "\n".join(blocks))]


def _unfolded(job: Job, symbols: list[Symbol], around: Excerpt) -> dict[Symbol, Excerpt]:
    """Definitions that were shown as a part of something larger."""
    return {it: Excerpt(job.source(it.label), job.language, also=around.also) for it in symbols}


def _take(
    job: Job, parts: dict[Symbol, Excerpt], reply: str, added: Sequence[Step], is_all: bool = True
) -> bool:
    """Merge what the reply has of each part, and add what it must. Says if anything changed."""
    written, before = _definitions(job, reply), job.draft.text(job.path)
    known = {symbol.name for symbol in job.draft.symbols(job.path)}
    for symbol, part in parts.items():
        same = _versions(symbol, list(written), known, is_alone=len(parts) == 1)
        is_cut = (
            is_all
            and len(parts) == 1
            and not (same and symbol.role == same[0].role == "constructor")
        )
        code = replies.cut(reply, symbol.short_name, job.language) if is_cut else ""
        code = code or (written[same[0]] if same else "")
        if len(twins := [s for s in written if s.name == symbol.short_name and not s.role]) > 1:
            code = written[twins[-1]] if part.merged(code) == part.source else code
        members = [s for s in job.draft.symbols(job.path) if s.parent == symbol.name]
        given = [s for s in members if any(s.name == it.name for it in written)]
        is_same_header = same and same[0].signature == symbol.signature and code[0] == part.text[0]
        merges = same and symbol.kind == "interface" and not given
        if matches.is_type(symbol) and given != members and (is_same_header or merges):
            # Only what the model saw whole, and wrote whole, can be merged apart from the rest.
            if not (part.is_folded and has_fold(code)):
                apart = _unfolded(job, given, part)
                if all(map(part.shows, apart.values())) and _take(job, apart, reply, added, False):
                    continue
        if code:
            _replace(job, symbol, part, code)
            taken = "".join(code.split())  # parsed without its scope, it can pass for new code
            written = {s: it for s, it in written.items() if "".join(it.split()) not in taken}
    _add_accessors(job, parts, written)
    _add_new(job, parts, written, added)
    return job.draft.text(job.path) != before


def _versions(
    symbol: Symbol, written: list[Symbol], known: set[str], is_alone: bool
) -> list[Symbol]:
    """The definitions of a reply that may be a symbol's. Overloads are numbered anew there."""
    named = [s for s in written if s.name == symbol.name]
    return (
        [s for s in named if s.signature == symbol.signature and symbol.label != symbol.name]
        or [s for s in named if s.label == symbol.label or (is_alone and named == [s])]
        or [s for s in written if s.short_name == symbol.short_name and s.name not in known]
    )


def _definitions(job: Job, reply: str) -> dict[Symbol, str]:
    """Those of a reply, each in the class, namespace or closure that the file has it in."""
    symbols = job.draft.symbols(job.path)
    known, found = {symbol.name for symbol in symbols}, {}
    for symbol, code in replies.definitions(reply, job.path).items():
        outer = symbol.name.partition(".")[0]
        same = [s for s in symbols if s.short_name == outer and outer not in known]
        homes = {s.parent for s in same if s.role != "constructor"}
        home = homes.pop() if len(homes) == 1 else ""
        scope = home and unnumbered(matches.enclosing(job.draft, job.path, home))
        if home and (home == scope or any(map(matches.is_type, same))):
            symbol = replace(symbol, name=f"{home}.{symbol.name}", label=f"{home}.{symbol.label}")
        found[symbol] = code
    return found


def _replace(job: Job, symbol: Symbol, part: Excerpt, code: str) -> None:
    old, merged = job.source(symbol.label), part.merged(code)
    if merged != old:  # else the request only quotes the code, perhaps with notes
        merged = replies.as_given(merged, symbol.short_name, job.request, job.language)
    merged = selection.kept_to(job, symbol, old, merged)
    lost = omissions.of_remarks(job, part, merged)
    lost += omissions.of_lines(job, symbol, part, code, merged)
    lost = lost or omissions.of_blocks(job, symbol, old, merged)
    job.doubts.extend(lost or omissions.of_names(job, old, merged))
    marks = {mark for mark in re.findall(r"(?m)^\s*@([\w.]+)", old) if f"@{mark}" not in merged}
    names = (mark.rpartition(".")[2] for mark in sorted(marks))
    if marks and all(job.is_to_go(f"the decorator {it} of {symbol.name}", it) for it in names):
        job.draft.allow |= {Gate.DECORATOR}
    if merged != old:
        job.draft.edit(job.path, Op.REPLACE, symbol.label, merged)


def _add_accessors(job: Job, parts: dict[Symbol, Excerpt], written: dict[Symbol, str]) -> None:
    """A property's new setter or deleter has its name, and would pass for a copy of it."""
    for symbol in parts:
        roles = {s.role for s in job.draft.symbols(job.path) if s.name == symbol.name}
        for new, code in written.items():
            if new.short_name == symbol.short_name and new.role in {"setter", "deleter"} - roles:
                code = replies.without_remarks(code, "", job.language)
                job.draft.edit(job.path, Op.INSERT_AFTER, symbol.label, code)


def _add_new(
    job: Job, parts: dict[Symbol, Excerpt], written: dict[Symbol, str], added: Sequence[Step]
) -> None:
    """A new definition is taken if it was planned or named; a helper, only if it may be needed."""
    takes_helpers = not job.step.place.symbol or job.number == len(WHOLE_UP_TO) - 1
    first = next(iter(parts), None)
    places = (*job.plan.related, *(each.subject_place for each in job.plan.steps))
    elsewhere = {place.short_name for place in places if place.path != job.path}
    for symbol, code in reversed(written.items()) if not added else written.items():
        now = {each.name: each for each in job.draft.symbols(job.path)}
        step = next((each for each in added if each.name == symbol.short_name), None)
        if symbol.name in now or (not step and symbol.short_name in elsewhere):
            continue
        has_receiver = re.search(r"\(&?(?:mut )?(?:self|cls)\b", symbol.signature)
        is_method = first and first.kind == "method" and (has_receiver or job.language == "Java")
        scope = matches.enclosing(job.draft, job.path, first.parent) if first else ""
        home = symbol.parent or (first.parent if first and is_method else unnumbered(scope))
        home = step.place.symbol if step and (step.place.symbol or not is_method) else home
        is_member = symbol.parent in now and matches.is_type(now[symbol.parent])
        if symbol.parent and not is_member and symbol.parent != scope:
            continue
        if ".".join(filter(None, [home, symbol.short_name])) in now or (home and home not in now):
            continue
        is_used = re.search(rf"\b{re.escape(symbol.short_name)}\b", _changed_code(job))
        is_named = symbol.short_name in job.request.identifiers
        is_named &= bool(is_used) or symbol.kind != "constant"
        if step or is_named or (is_used and takes_helpers):
            code = replies.without_remarks(code, "", job.language)
            add.put(job, home, symbol.kind, code, step, symbol.short_name if is_used else "")


def _changed_code(job: Job) -> str:
    old = set(job.draft.original(job.path).text.split("\n"))
    return "\n".join(line for line in job.draft.text(job.path).split("\n") if line not in old)


def _lines(job: Job) -> None:
    """Imports, top-level statements, a selection, or all of a small file."""
    whole, (first, last) = job.draft.text(job.path), _extent(job)
    source = "\n".join(whole.split("\n")[first - 1 : last])
    part = Excerpt(source, job.language, also=_remarks_shown(job, source))
    inside = [
        s for s in job.draft.symbols(job.path) if first <= s.start_line and s.end_line <= last
    ]
    outer = [s for s in inside if not any(it.start < s.start < it.end for it in inside)]
    is_broken = job.language == "Python" and not job.module  # so a definition's end is a guess
    defined = [s for s in outer if s.kind != "constant" and not is_broken]
    about = context.purpose(job, defined[0], 300) if len(defined) == 1 else ""
    told = context.gathered(job, part.text, [symbol.label for symbol in inside])
    if "import " in source and job.module and job.path.stem != "__init__":
        unused = ", ".join(name for name in supply.unused(job.module) if f" {name}" in source)
        if unused and (not inside or job.is_to_go("the unused imports")):
            told.append(f"Not used in the file: {unused}")
    most = len(part.text) // 2 + 400
    reply = job.code(_purpose(job), about, fenced(job.language, part.text), *told, most=most)
    written = _definitions(job, reply)
    missing = [s for s in defined if all(each.name != s.name for each in written)]
    is_script = _has_statements(job, first, last)
    if _lives_on(job, missing, list(written)):
        end = max(each.end for each in written if each.kind != "constant")
        reply = reply if is_script else reply[:end]
    elif defined and (missing or not is_script or not stretches.top_level(reply, list(written))):
        if _take(job, _unfolded(job, outer, part), reply, job.steps[1:]):
            return
        if missing and not written:
            raise Rejected("Reply with all of the code, as valid code.")
    merged = part.merged(reply)
    job.doubts.extend(omissions.of_remarks(job, part, merged))
    job.doubts.extend(omissions.of_statements(job, part, merged))
    if merged.strip():
        job.draft.write(job.path, layout.replace_lines(whole, first, last, merged))
    else:
        job.draft.write(job.path, layout.remove(whole, first, last))


def _extent(job: Job) -> tuple[int, int]:
    """The place's lines. Those of a whole file start below its licence and its docstring."""
    if job.step.place.lines:
        return job.step.place.lines
    lines, module = job.draft.text(job.path).rstrip("\n").split("\n"), job.module
    top = layout.preamble(lines) if module else 0
    top = last_line(module.tree.body[0]) if module and has_docstring(module.tree) else top
    first = next((n for n in range(top, len(lines)) if lines[n].strip()), len(lines))
    return first + 1, max(len(lines), first)


def _has_statements(job: Job, first: int, last: int) -> bool:
    runs = stretches.top_level(job.draft.text(job.path), job.draft.symbols(job.path))
    return any(start <= last and first <= end for start, end in runs)


def _lives_on(job: Job, missing: list[Symbol], written: list[Symbol]) -> bool:
    """Whether what the reply lacks lives on in it: in a class, or under a new name.

    What joins a class that was there must be named in the request.
    """
    known = {symbol.name for symbol in job.draft.symbols(job.path)}
    planned = {step.name for step in job.steps}
    new = [each for each in written if each.name not in known and each.kind != "constant"]
    given = job.request.identifiers
    free = {it.short_name for it in new if it.parent not in known or it.short_name in given}
    moved = all(lost.short_name in free for lost in missing)
    names = [each.name for each in new if each.name not in planned]
    if moved or len(missing) != 1 or not names:
        return bool(missing) and moved
    return job.is_to_go(missing[0].name, *names)
