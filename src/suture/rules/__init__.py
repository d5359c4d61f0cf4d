"""Each extension's decision as a pure function, shared by the agent and the audit."""
