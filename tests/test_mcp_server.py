import asyncio
import json
import os
import subprocess
import sys
from typing import get_args

import pytest
from mcp import Client, StdioServerParameters

from suture import mcp_server
from suture.mcp_server import schemas
from suture.source.model import Op

BOX = "class Box:\n    def size(self):\n        return 1\n"


@pytest.fixture
def root(tmp_path):
    folder = tmp_path / "project"
    folder.mkdir()
    (folder / "box.py").write_text(BOX)
    return folder


def calls(root, *requests, confined=False):
    async def run():
        async with Client(mcp_server.build(root, confined=confined)) as client:
            return [await client.call_tool(name, arguments) for name, arguments in requests]

    return asyncio.run(run())


def test_a_client_in_another_process_lists_edits_is_refused_undoes_and_loses_no_edit(root):
    file = root / "box.py"
    server = StdioServerParameters(
        command=sys.executable, args=["-m", "suture", "mcp"], cwd=root, env=dict(os.environ)
    )

    async def run():
        async with Client(server) as client:
            tools = (await client.list_tools()).tools
            reads = {tool.name for tool in tools if tool.annotations.read_only_hint}
            writes = {tool.name for tool in tools if tool.annotations.destructive_hint}
            assert reads == {"outline", "find_symbol", "show"}
            assert writes == {"edit", "edit_many", "rename", "move", "undo"}
            assert all(tool.output_schema for tool in tools)

            def edit(op, name, code):
                arguments = {"path": "box.py", "op": op, "name": name, "code": code}
                return client.call_tool("edit", arguments)

            done = await edit("replace", "Box.size", "def size(self):\n    return 2")
            assert "+        return 2" in done.structured_content["diff"]
            refused = await edit("replace", "Box.size", "def size(self):\n    return nothing")
            assert refused.is_error
            assert "nothing is not defined" in refused.content[0].text
            assert file.read_text() == BOX.replace("1", "2")
            await client.call_tool("undo", {})
            assert file.read_text() == BOX

            many = (edit("add_member", "Box", f"def m{n}(self):\n    pass") for n in range(20))
            assert not any(result.is_error for result in await asyncio.gather(*many))
            assert all(f"def m{n}(" in file.read_text() for n in range(20))

    asyncio.run(run())


def test_stdout_holds_only_the_protocol_and_no_model_code_is_loaded(root):
    hello = {
        "protocolVersion": "2025-06-18",
        "capabilities": {},
        "clientInfo": {"name": "t", "version": "1"},
    }
    request = {"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": hello}
    command = [sys.executable, "-X", "importtime", "-m", "suture", "mcp"]
    log = root.parent / "log"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with (
        log.open("w") as errors,
        subprocess.Popen(command, cwd=root, stderr=errors, **pipes) as server,
    ):
        server.stdin.write(json.dumps(request) + "\n")
        server.stdin.flush()
        assert str(root) in json.loads(server.stdout.readline())["result"]["instructions"]
        assert server.communicate(timeout=30)[0] == ""
    assert "suture.mcp_server" in log.read_text()
    assert not any(name in log.read_text() for name in ("langchain", "xllamacpp"))


@pytest.mark.parametrize("path", ["../secret.py", "link.py", ".git/hook.py"])
def test_no_tool_reaches_outside_the_project(root, path):
    secret = root.parent / "secret.py"
    secret.write_text("KEY = 1\n")
    (root / "link.py").symlink_to(secret)
    (root / ".git").mkdir()
    (root / ".git/hook.py").write_text("KEY = 1\n")
    *refused, found = calls(
        root,
        ("outline", {"path": path}),
        ("show", {"path": path, "name": "KEY"}),
        ("edit", {"path": path, "op": "delete", "name": "KEY"}),
        ("rename", {"path": path, "name": "KEY", "new_name": "K"}),
        ("move", {"path": path, "name": "KEY", "to": "box.py"}),
        ("move", {"path": "box.py", "name": "Box", "to": path}),
        ("find_symbol", {"name": "KEY", "root": ".."}),
        ("find_symbol", {"name": "KEY"}),
    )
    assert all(result.is_error for result in refused)
    assert found.structured_content["symbols"] == []
    assert secret.read_text() == "KEY = 1\n"


def test_long_results_come_in_pages_that_add_up(root):
    code = "class Big:\n" + "".join(
        f"    def m{n}(self):\n        return {n}\n" for n in range(300)
    )
    (root / "big.py").write_text(code)
    first, last, start = (
        result.structured_content
        for result in calls(
            root,
            ("outline", {"path": "big.py"}),
            ("outline", {"path": "big.py", "offset": 300}),
            ("show", {"path": "big.py", "name": "Big"}),
        )
    )
    assert (len(first["symbols"]), first["total"], first["next_offset"]) == (50, 301, 50)
    assert (last["symbols"][0]["name"], last["next_offset"]) == ("Big.m299", None)
    (rest,) = calls(
        root, ("show", {"path": "big.py", "name": "Big", "offset": start["next_offset"]})
    )
    assert start["code"] + rest.structured_content["code"] == code


def test_a_symbol_is_found_in_any_language_and_after_its_rename(root):
    (root / "box.go").write_text("package p\n\nfunc (b Bag) Size() int { return 1 }\n")
    both, near, _, renamed = (
        result.structured_content
        for result in calls(
            root,
            ("find_symbol", {"name": "size"}),
            ("find_symbol", {"name": "Bxo"}),
            ("rename", {"path": "box.py", "name": "Box.size", "new_name": "bulk"}),
            ("find_symbol", {"name": "Box.bulk"}),
        )
    )
    assert [(s["path"], s["name"]) for s in both["symbols"]] == [
        ("box.go", "Bag.Size"),
        ("box.py", "Box.size"),
    ]
    assert (near["exact"], near["symbols"][0]["name"]) == (False, "Box")
    assert (renamed["exact"], renamed["total"]) == (True, 1)


def test_every_operation_is_offered():
    assert set(get_args(schemas.Operation)) == set(Op)


def git(folder, *arguments):
    command = ["git", "-c", "user.name=t", "-c", "user.email=t@example.com", *arguments]
    subprocess.run(command, cwd=folder, check=True, capture_output=True)


def work_tree(root, where):
    (root / ".gitignore").write_text(".claude/\n")
    (root / "use.py").write_text("from box import Box\n")
    git(root, "init")
    git(root, "add", ".")
    git(root, "commit", "-m", "Start")
    git(root, "worktree", "add", where)
    return (root / where).resolve()


@pytest.mark.parametrize("where", ["../other", ".claude/worktrees/other"])
def test_an_absolute_path_in_another_work_tree_is_edited_found_and_undone_there(root, where):
    tree = work_tree(root, where)
    renamed, found, relative, mixed, undone = calls(
        root,
        ("rename", {"path": str(tree / "box.py"), "name": "Box", "new_name": "Crate"}),
        ("find_symbol", {"name": "Crate", "root": str(tree)}),
        ("show", {"path": "box.py", "name": "Crate"}),
        ("move", {"path": str(tree / "box.py"), "name": "Crate", "to": "use.py"}),
        ("undo", {}),
    )
    assert {it.structured_content["root"] for it in (renamed, found, undone)} == {str(tree)}
    assert sorted(renamed.structured_content["files"]) == ["box.py", "use.py"]
    assert found.structured_content["exact"]
    assert relative.content[0].text.endswith(f"Root: {root}")
    assert "one checkout" in mixed.content[0].text
    assert (root / "box.py").read_text() == (tree / "box.py").read_text() == BOX


def test_a_named_root_and_another_repository_keep_the_tools_out(root):
    tree, stranger = work_tree(root, "../other"), root.parent / "clone"
    git(root, "clone", ".", str(stranger))
    for folder, confined, reason in (tree, True, "another work tree"), (stranger, False, "outside"):
        edit = {"path": str(folder / "box.py"), "op": "add_import", "code": "import os"}
        (result,) = calls(root, ("edit", edit), confined=confined)
        assert reason in result.content[0].text
        assert (folder / "box.py").read_text() == BOX


def test_several_edits_pass_the_gates_together_or_write_nothing(root):
    use = "import box\n\n\ndef make():\n    return box.Box()\n"
    (root / "use.py").write_text(use)
    delete = {"path": "box.py", "op": "delete", "name": "Box"}
    replace = {"path": "use.py", "op": "replace", "name": "make", "code": "def make():\n  return 1"}
    alone, mistyped = calls(
        root, ("edit", delete), ("edit_many", {"edits": [replace, {**delete, "name": "Bx"}]})
    )
    assert "still used" in alone.content[0].text
    assert "Edit 2 of 2" in mistyped.content[0].text
    assert (root / "use.py").read_text() == use
    both, _ = calls(root, ("edit_many", {"edits": [delete, replace]}), ("undo", {}))
    assert both.structured_content["files"] == ["box.py", "use.py"]
    assert ((root / "box.py").read_text(), (root / "use.py").read_text()) == (BOX, use)


def test_a_move_to_a_new_module_takes_the_imports_along(root):
    (root / "use.py").write_text("from box import Box\n\nBox()\n")
    calls(root, ("move", {"path": "box.py", "name": "Box", "to": "crates.py"}))
    assert (root / "crates.py").read_text() == BOX
    assert (root / "use.py").read_text() == "from crates import Box\n\nBox()\n"


@pytest.mark.parametrize("name", ["local.py", "by_user.py", ".env.py"])
def test_no_tool_shows_what_a_private_file_holds(root, home, name):
    git(root, "init")
    (root / ".gitignore").write_text("local.py\n")
    (home / ".config/git").mkdir(parents=True)
    (home / ".config/git/ignore").write_text("by_user.py\n")
    (root / name).write_text('import box\n\nKEY = box.Box("made-up-7f3a")\n')
    results = calls(
        root,
        ("outline", {"path": name}),
        ("show", {"path": name, "name": "KEY"}),
        ("edit", {"path": name, "op": "delete", "name": "KEY"}),
        ("move", {"path": name, "name": "KEY", "to": "box.py"}),
        ("find_symbol", {"name": "KEY"}),
        ("find_symbol", {"name": "KYE"}),
        ("edit", {"path": "box.py", "op": "delete", "name": "Box"}),
        ("rename", {"path": "box.py", "name": "Box", "new_name": "Crate"}),
    )
    assert all("is private" in result.content[0].text for result in results[:4])
    assert "7f3a" not in repr(results)
