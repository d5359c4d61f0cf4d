"""Python files that the running interpreter can't parse: broken ones, or in newer syntax."""

import re
import sys
from collections import Counter
from collections.abc import Collection
from dataclasses import replace
from itertools import accumulate

from suture.source.document import Document
from suture.source.languages.masking import Masked, mask, unmask
from suture.source.model import Gate, Op, Problem, Symbol
from suture.source.python import edits, gates
from suture.source.python.module import Module, Unparsable, parse, parse_document

# Type parameters, type aliases, freer f-strings, template strings, `except A, B`.
_NEWER = re.compile(
    r"""^(?:(?:async +)?def|class) +\w+\[|^type +\w|\b[rR]?[fFtT][rR]?["']|^except .*,"""
)


def masked(document: Document) -> Masked:
    try:
        return mask(document.text)
    except (SyntaxError, RecursionError):
        parse_document(document)  # it says what is wrong
        raise


def module(document: Document) -> Module:
    """The file as it is or, if that doesn't parse, masked."""
    try:
        return parse_document(document)
    except Unparsable:
        return parse(masked(document).text)


def symbols(document: Document) -> list[Symbol]:
    cover, parsed = masked(document), parse(masked(document).text)
    starts = [0, *accumulate(len(line) + 1 for line in document.text.split("\n"))]

    def real(symbol: Symbol) -> Symbol:
        first, last = symbol.start_line, symbol.end_line
        start = starts[first - 1] + symbol.start - parsed.offset(first)
        end = starts[last] - (parsed.offset(last) + len(parsed.lines[last - 1]) + 1 - symbol.end)
        signature = symbol.signature
        if "masked-" in signature:
            heads = (cover.faults[n][0] for n in range(first, last + 1) if n in cover.faults)
            own = next((head for head in heads if not head.startswith("@")), signature)
            signature = " ".join(own.split()).removesuffix(":")[:200]
        return replace(symbol, start=start, end=end, signature=signature)

    return [real(symbol) for symbol in parsed.symbols]


def edit(
    document: Document, op: Op, target: Symbol | None, code: str, allow: Collection[Gate]
) -> str:
    """Whether what is masked in the new code may stay is for `problems` to say."""
    cover = masked(document)
    code, hidden = _masked_code(code)
    return unmask(edits.edit(parse(cover.text), op, target, code, allow), cover.hidden | hidden)


def _masked_code(code: str) -> tuple[str, dict[str, tuple[str, str]]]:
    indented = re.match(r"(?:\s*\n)?[ \t]", code)
    opener = "if 1:\n" if indented else ""
    try:
        cover = mask(opener + code)
    except (SyntaxError, RecursionError):
        return code, {}
    return cover.text.removeprefix(opener), cover.hidden


def problems(old: Document, new: Document) -> tuple[list[Problem], list[str]]:
    before = masked(old)
    try:
        after = mask(new.text)
    except (SyntaxError, RecursionError):
        return gates.check(replace(old, text=before.text), new)
    known = Counter(code for code, _ in before.faults.values())
    is_newer = any(map(_is_newer, known))
    for line, (code, reason) in after.faults.items():
        known[code] -= 1
        if known[code] < 0 and not (is_newer and _is_newer(code)):
            quoted = code.partition("\n")[0][:120]
            where = f"line {line}, `{quoted}`: {reason}"
            message = f"{new.name} would have a new error: {where}. Fix that line."
            return [Problem(None, message)], []
    found, warnings = gates.check(replace(old, text=before.text), replace(new, text=after.text))
    # A masked statement may be what defines a name.
    words = {word for code, _ in after.faults.values() for word in re.findall(r"\w+", code)}
    found = [each for each in found if each.gate is not Gate.UNDEFINED or each.name not in words]
    if after.faults:
        version = f"{sys.version_info.major}.{sys.version_info.minor}"
        note = (
            f"{new.name} is not valid Python {version} (line {min(after.faults)}), and wasn't "
            "before. The statements that can't be parsed were not fully checked."
        )
        return found, [*warnings, note]
    return found, warnings


def _is_newer(statement: str) -> bool:
    """Whether a statement is in the syntax of a later Python, by tree-sitter's grammar."""
    if not _NEWER.search(statement):
        return False
    import tree_sitter
    import tree_sitter_python

    opener = {"exce": "try: pass\n", "elif": "if 1: pass\n"}.get(statement[:4], "")
    closer = "\ndef f(): pass" if statement.startswith("@") else ""
    if re.search(r":\s*(#.*)?$", statement):
        closer = "\n pass"
    parser = tree_sitter.Parser(tree_sitter.Language(tree_sitter_python.language()))
    code = f"{opener}{statement}{closer}\n".encode(errors="surrogatepass")
    return not parser.parse(code).root_node.has_error
