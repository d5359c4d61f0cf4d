"""TypeScript with JSX. It needs a grammar of its own, since `<T>x` is no longer a cast."""

from dataclasses import replace

import tree_sitter_typescript

from suture.source.languages import javascript
from suture.source.treesitter.language import TreeSitter

language = TreeSitter(
    replace(javascript.grammar, name="TSX", load=tree_sitter_typescript.language_tsx)
)
