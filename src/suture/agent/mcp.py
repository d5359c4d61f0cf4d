"""Tools from the user's MCP servers, which run as programs on stdio."""

import concurrent.futures
import json
import re
from collections.abc import Mapping
from contextlib import ExitStack
from typing import Any, TextIO

from anyio.from_thread import BlockingPortal, start_blocking_portal
from mcp import Client, StdioServerParameters, stdio_client, types

from suture.agent.approvals import Action
from suture.agent.config import McpServer
from suture.agent.tools.base import Tool
from suture.agent.workspace import Workspace
from suture.errors import SutureError

_PAGES = 20


def connect(
    space: Workspace, servers: Mapping[str, McpServer], stack: ExitStack, log: TextIO
) -> list[Tool]:
    """The servers stop when `stack` closes. One that won't start is reported and left out."""
    portal = stack.enter_context(start_blocking_portal())
    tools = []
    for name, server in servers.items():
        start = StdioServerParameters(
            command=server.command, args=server.args, env=server.env, cwd=space.project.root
        )
        client = Client(stdio_client(start, log), read_timeout_seconds=space.command_timeout)
        try:
            connection = portal.wrap_async_context_manager(client)
            connection.__enter__()
            # Told of no exception, or its task group would wrap ours in a group of its own.
            stack.callback(connection.__exit__, None, None, None)
            tools += [_tool(space, portal, client, name, it) for it in _listed(portal, client)]
        except Exception as error:
            while isinstance(error, ExceptionGroup):
                error = error.exceptions[0]
            space.display.note(
                f"The MCP server {name} did not start ({error}), so its tools are off. "
                f"Check its command; its log is {log.name}."
            )
    return tools


def _listed(portal: BlockingPortal, client: Client) -> list[types.Tool]:
    found: list[types.Tool] = []
    cursor = None
    for _ in range(_PAGES):
        page = portal.call(lambda at: client.list_tools(cursor=at), cursor)
        found += page.tools
        if not (cursor := page.next_cursor):
            break
    return found


def _tool(
    space: Workspace, portal: BlockingPortal, client: Client, server: str, remote: types.Tool
) -> Tool:
    name = re.sub(r"[^A-Za-z0-9_-]", "_", f"{server}__{remote.name}")[:64]

    def call(arguments: dict[str, Any]) -> str:
        space.require(Action("mcp", (name,), json.dumps(arguments, ensure_ascii=False)))
        space.verdict.happened()
        with space.writes.watching():
            pending = portal.start_task_soon(client.call_tool, remote.name, arguments)
            try:
                while not concurrent.futures.wait([pending], 0.1).done:
                    space.check()
            finally:
                pending.cancel()
        result = pending.result()
        parts = [it.text if it.type == "text" else f"[{it.type}]" for it in result.content]
        text = "\n".join(parts) or json.dumps(result.structured_content)
        if result.is_error:
            raise SutureError(text)
        return text

    description = " ".join((remote.description or remote.name).split())
    schema: dict[str, Any] = {"properties": {}, **remote.input_schema}
    return Tool(name=name, description=description, args_schema=schema, function=call)
