"""The engine's tools for any MCP client. No model is started, and nothing is contacted."""

from pathlib import Path

from mcp.server import MCPServer
from mcp.types import ToolAnnotations

from suture.mcp_server.checkouts import Checkouts
from suture.mcp_server.tools import Tools
from suture.version import __version__

_INSTRUCTIONS = (
    "Read and edit code by symbol, in Python, JavaScript, TypeScript, Go, Rust, Java and C. "
    "Every write is checked first and can be undone. A refusal writes nothing and says what to "
    "fix. The project's root is {root}, and relative paths count from there. If you are working "
    "in another checkout, such as a git worktree, give absolute paths."
)
_READS = ToolAnnotations(read_only_hint=True, open_world_hint=False)
_WRITES = ToolAnnotations(
    read_only_hint=False, destructive_hint=True, idempotent_hint=False, open_world_hint=False
)


def build(root: Path, *, confined: bool = False) -> MCPServer[None]:
    """`confined` keeps the tools out of the repository's work trees that lie outside `root`."""
    checkouts = Checkouts(root, confined)
    server: MCPServer[None] = MCPServer(
        "suture",
        instructions=_INSTRUCTIONS.format(root=checkouts.main.root),
        version=__version__,
        log_level="WARNING",
    )
    tools = Tools(checkouts)
    for reader in (tools.outline, tools.find_symbol, tools.show):
        server.add_tool(reader, annotations=_READS)
    for writer in (tools.edit, tools.edit_many, tools.rename, tools.move, tools.undo):
        server.add_tool(writer, annotations=_WRITES)
    return server
