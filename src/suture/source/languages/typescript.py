"""TypeScript, whose declarations are read as JavaScript's are."""

from dataclasses import replace

import tree_sitter_typescript

from suture.source.languages import javascript
from suture.source.treesitter.language import TreeSitter

language = TreeSitter(
    replace(javascript.grammar, name="TypeScript", load=tree_sitter_typescript.language_typescript)
)
