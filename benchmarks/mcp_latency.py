"""Time edits in a 10,000-line file, from an MCP client in another process."""

import asyncio
import os
import statistics
import sys
import tempfile
import time
from pathlib import Path

from mcp import Client, StdioServerParameters

from suture.mcp_server.checkouts import Checkouts
from suture.mcp_server.tools import Tools

EDITS = 5
# Four lines each, and a blank one.
FUNCTIONS = {
    "m.py": "def f{n}(x):\n    y = x + {v}\n    y *= 2\n    return y\n",
    "m.ts": "function f{n}(x: number) {{\n  const y = x + {v};\n  return y * 2;\n}}\n",
    "m.go": "func f{n}(x int) int {{\n\ty := x + {v}\n\treturn y * 2\n}}\n",
    "m.rs": "fn f{n}(x: i32) -> i32 {{\n    let y = x + {v};\n    y * 2\n}}\n",
    "M.java": "int f{n}(int x) {{\n    int y = x + {v};\n    return y * 2;\n}}\n",
    "m.c": "int f{n}(int x) {{\n    int y = x + {v};\n    return y * 2;\n}}\n",
}


async def measure(root: Path, home: str) -> None:
    os.environ["SUTURE_HOME"] = home
    arguments = ["-m", "suture", "mcp", "--root", str(root)]
    server = StdioServerParameters(command=sys.executable, args=arguments, env=dict(os.environ))
    async with Client(server) as client:
        await client.list_tools()
        for file, function in FUNCTIONS.items():
            (root / file).write_text("\n".join(function.format(n=n, v=0) for n in range(2000)))
            seconds = []
            for n in range(0, 2000, 2000 // EDITS):
                code = function.format(n=n, v=1)
                started = time.perf_counter()
                result = await client.call_tool(
                    "edit", {"path": file, "op": "replace", "name": f"f{n}", "code": code}
                )
                seconds.append(time.perf_counter() - started)
                assert not result.is_error, result.content
            assert (root / file).read_text().count("x + 1") == EDITS
            # On a busy machine the clock says little, so the same work is timed in CPU too.
            tools, started = Tools(Checkouts(root)), time.process_time()
            tools.edit(file, "replace", "f1", function.format(n=1, v=2))
            cpu = time.process_time() - started
            first, median, most = seconds[0], statistics.median(seconds), max(seconds)
            print(
                f"{file:7} first {first:.2f} s, median {median:.2f} s, most {most:.2f} s", end="; "
            )
            print(f"a first edit takes {cpu:.2f} s of CPU")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as project, tempfile.TemporaryDirectory() as state:
        asyncio.run(measure(Path(project), state))
