"""One file an extension. Each is LangChain middleware that any `create_agent` can use."""
