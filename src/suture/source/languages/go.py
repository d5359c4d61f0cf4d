"""Go. A method is named after its receiver's type."""

import re
from dataclasses import replace

import tree_sitter_go
from tree_sitter import Node

from suture.source import layout
from suture.source.treesitter.grammar import Declaration, Grammar, child, field, named, text_of
from suture.source.treesitter.language import TreeSitter
from suture.source.treesitter.parsed import parse

_SPECS = ("const_spec", "var_spec", "type_spec", "type_alias")
_GROUPS = ("const_declaration", "var_declaration", "type_declaration", "var_spec_list")


def _spec(node: Node) -> Declaration:
    shape = field(node, "type")
    if node.type in ("const_spec", "var_spec"):
        return Declaration(named(node), "constant", pinned=_pinned(node))
    if shape and shape.type == "struct_type":
        return Declaration(named(node), "struct", child(shape, "field_declaration_list"))
    if shape and shape.type == "interface_type":
        return Declaration(named(node), "interface", shape)
    return Declaration(named(node), "type")


def _pinned(node: Node) -> str:
    later = node.next_named_sibling if node.type == "const_spec" else None
    while later:
        value = field(later, "value")
        if later.type == "const_spec" and (not value or "iota" in text_of(value)):
            return "the constants after it take their values from their places. Call it `_`"
        later = later.next_named_sibling
    return ""


def _declare(node: Node) -> Declaration | None:
    if node.type in ("function_declaration", "method_elem"):
        key = None if named(node) == ["init"] else ""
        return Declaration(named(node), "function", field(node, "body"), key=key)
    if node.type == "method_declaration":
        receiver = child(field(node, "receiver"), "parameter_declaration")
        owner = re.search(r"\w+", text_of(receiver and field(receiver, "type")))
        names = [f"{owner[0]}.{name}" for name in named(node) if owner]
        return Declaration(names, "method", field(node, "body"))
    if node.type in _SPECS:
        return _spec(node)
    # With no parentheses, the keyword belongs to the one thing that it declares.
    if node.type in _GROUPS and not child(node, "(") and (spec := child(node, *_SPECS)):
        return _spec(spec)
    return None


def declare(node: Node) -> Declaration | None:
    own = _declare(node)
    exported = own and any(name.rpartition(".")[2][:1].isupper() for name in own.names)
    return own if exported or not own else replace(own, reach="folder")


def _adapt(code: str, container: Node) -> str:
    """Inside `const ( ... )` the keyword is not repeated."""
    keyword = container.type.partition("_")[0]
    pattern = rf"\A((?:\s*//.*\n)*\s*){keyword} +(?!\()"
    return re.sub(pattern, r"\1", code) if container.type in _GROUPS else code


def _tidy(old: str, new: str) -> str:
    """Go rejects an unused import, so one goes with its last use."""
    before, after = (_qualifiers(text) for text in (old, new))
    lines = new.split("\n")
    for declaration in parse(language.grammar, new).root.children[::-1] if before - after else ():
        holder = child(declaration, "import_spec_list") or declaration
        specs = [each for each in holder.children if each.type == "import_spec"]
        unused = [each for each in specs if _local_name(each) in before - after]
        for node in [declaration] if unused and unused == specs else unused[::-1]:
            first, last = node.start_point.row, node.end_point.row
            if "\n".join(lines[first : last + 1]).partition(" //")[0].strip() == text_of(node):
                lines = layout.remove("\n".join(lines), first + 1, last + 1).split("\n")
    return "\n".join(lines)


def _qualifiers(text: str) -> set[str]:
    code = re.sub(rf"//.*|/\*[\s\S]*?\*/|`[^`]*`|{layout.STRING}", "", text)
    return set(re.findall(r"(?<!\w)(?<![^.]\.)(\w+)\.", code))


def _local_name(spec: Node) -> str:
    path = re.sub(r"[./]v\d+$", "", text_of(field(spec, "path"))[1:-1])
    return text_of(field(spec, "name")) or path.rpartition("/")[2]


def _package(text: str) -> str:
    found = re.search(r"^package (\w+)", text, re.MULTILINE)
    return found[1] if found else ""


language = TreeSitter(
    Grammar(
        name="Go",
        load=tree_sitter_go.language,
        declare=declare,
        imports=("import_declaration",),
        keywords="break case chan const continue default defer else fallthrough for func go goto "
        "if import interface map package range return select struct switch type var",
        preamble=("package_clause",),
        groups=_GROUPS,
        nested=r"type\b",
        doubtful=("literal_element",),
        stub=r'panic\("(?:[Nn]ot |un)implemented"\)',
        outside_member=r"^\s*func\b",
        tidy=_tidy,
        unit="\t",
        adapt=_adapt,
        shares=lambda home, other, text, _: (
            home.parent == other.parent and not _package(text).endswith("_test")
        ),
    )
)
