"""Rust. The functions of `impl Point` and `impl Display for Point` are Point's members."""

import re

import tree_sitter_rust
from tree_sitter import Node

from suture.source.treesitter.grammar import Declaration, Grammar, field, named, text_of
from suture.source.treesitter.language import TreeSitter

# For each node type, its kind and its namespace.
_ITEMS = {
    "function_item": ("function", "value"),
    "function_signature_item": ("function", "value"),
    "const_item": ("constant", "value"),
    "static_item": ("constant", "value"),
    "struct_item": ("struct", "type"),
    "union_item": ("struct", "type"),
    "enum_item": ("enum", "type"),
    "trait_item": ("trait", "type"),
    "type_item": ("type", "type"),
    "associated_type": ("type", "type"),
    "mod_item": ("module", "type"),
    "macro_definition": ("macro", "macro"),
}


def _base(node: Node | None) -> str:
    """`Vec` for `&'a mut std::vec::Vec<T>`."""
    while node and (inner := field(node, "type") or field(node, "name") or field(node, "trait")):
        node = inner
    return re.sub(r"[^\w\[\](),]+", "_", text_of(node))


def _header(node: Node) -> str:
    trait, target = text_of(field(node, "trait")), text_of(field(node, "type"))
    return " ".join((f"impl {trait} for {target}" if trait else f"impl {target}").split())


def declare(node: Node) -> Declaration | None:
    if node.type == "impl_item":
        owner, trait = _base(field(node, "type")), _base(field(node, "trait"))
        name = f"impl {trait} for {owner}" if trait else f"impl {owner}"
        key = _header(node) if trait else None
        return Declaration(
            [name], "impl", field(node, "body"), _header(node), key, members_of=owner
        )
    if node.type not in _ITEMS:
        return None
    kind, namespace = _ITEMS[node.type]
    block = node.parent.parent if node.parent else None
    role = _header(block) if block and block.type == "impl_item" and field(block, "trait") else ""
    return Declaration(named(node), kind, field(node, "body"), role, namespace)


language = TreeSitter(
    Grammar(
        name="Rust",
        load=tree_sitter_rust.language,
        declare=declare,
        imports=("use_declaration", "extern_crate_declaration"),
        keywords="as async await break const continue crate dyn else enum extern false fn for if "
        "impl in let loop match mod move mut pub ref return self Self static struct super trait "
        "true type unsafe use where while",
        preamble=("inner_attribute_item", "shebang"),
        groups=("foreign_mod_item", "declaration_list"),
        nested=r"(?:fn|struct|union|enum|impl|trait|type|mod|macro_rules)\b",
        attributes=("attribute_item",),
        doc_marks=("///", "/**"),
        comma_lists=("field_declaration_list", "enum_variant_list"),
        doubtful=("shorthand_field_initializer", "field_pattern", "use_list", "macro_invocation"),
        stub=r"(?:todo|unimplemented)!\([^()]*\)",
        outside_member=r"^[\w\s()]*\b(?:fn \w|const \w+:)",
        member_block="impl {}",
    )
)
