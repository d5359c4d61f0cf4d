"""What the languages that are parsed by tree-sitter share."""
