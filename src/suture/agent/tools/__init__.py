"""The agent's tools, and which of them are on."""

from collections.abc import Callable, Sequence

from suture.agent.tools import change, fetch, files, search, shell, symbols
from suture.agent.tools.base import Tool
from suture.agent.tools.conversation import Conversation, conversation_tools
from suture.agent.workspace import Workspace
from suture.errors import SutureError
from suture.models.base import Model

DEFAULT = (
    *("shell", "outline", "show", "change", "apply"),
    *("read", "edit", "write", "grep", "find", "ls"),
)


def built_in(
    space: Workspace, conversation: Conversation, model: Callable[[], Model]
) -> list[Tool]:
    return [
        shell.shell_tool(space),
        symbols.outline_tool(space),
        symbols.show_tool(space),
        change.change_tool(space, model),
        symbols.apply_tool(space),
        files.read_tool(space),
        files.edit_tool(space),
        files.write_tool(space),
        search.grep_tool(space),
        search.find_tool(space),
        search.ls_tool(space),
        fetch.fetch_tool(space),
        *conversation_tools(conversation),
    ]


def chosen(wanted: Sequence[str], known: Sequence[str], default: Sequence[str]) -> set[str]:
    """Plain names replace the default set; `+name` and `-name` alter it."""
    names = [name.strip() for name in wanted if name.strip()]
    on = set(default) if wanted and all(name[0] in "+-" for name in names) else set()
    for name in names:
        bare = name.lstrip("+-")
        bare = bare if bare in known else bare.lower()
        if bare not in known:
            raise SutureError(f"There is no tool named {bare}. The tools are: {', '.join(known)}.")
        on = on - {bare} if name[0] == "-" else on | {bare}
    return on
