"""A language server: select code, say what you want, and the editor gets a checked edit."""
