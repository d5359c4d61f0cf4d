"""The tool loop, its tools, approvals and compaction."""
