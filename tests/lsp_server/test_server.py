import json
import os
import socket
import sys
import time
from unittest import mock

import pytest
from support.lsp_client import ABLE, Client, edited, lines
from support.scripted_lsp import Script
from support.servers import serving

SHOP = """\
RATE = 2


def tax(price):
    net = price
    net += 0
    return net


def tip():
    return 1
"""
TAX = "def tax(price):\n    net = price\n    net += 0\n    return net * RATE"
TAXED = SHOP.replace("return net", "return net * RATE")


@pytest.fixture(scope="module")
def session(tmp_path_factory):
    """One server for all of these tests, since it takes a second to start."""
    folder = tmp_path_factory.mktemp("lsp")
    script = Script(folder)
    kept = {key: value for key, value in os.environ.items() if not key.startswith("SUTURE_")}
    own = {"HOME": str(folder), "SUTURE_HOME": str(folder / "home")}
    with mock.patch.dict(os.environ, kept | own, clear=True):
        client = Client(script.command, folder)
    yield client, script
    assert client.close() == 0


@pytest.fixture
def script(session):
    script = session[1]
    (script.folder / "asked.jsonl").unlink(missing_ok=True)
    script.writes(TAX)
    yield script
    script.hold.unlink(missing_ok=True)
    (script.folder / "plan").unlink(missing_ok=True)
    (script.folder / "mute").unlink(missing_ok=True)


@pytest.fixture
def editor(session, script):
    """Jobs take turns, so once this one is refused, the last test's have had their say."""
    client, last = session[0], {"uri": (script.folder / "last.py").as_uri()}
    client.request("workspace/executeCommand", {"command": "suture.test", "arguments": [last]})
    while "needs a range" not in client.message():
        pass
    for heard in (client.messages, client.edits, client.progress):
        heard.clear()
    return client


@pytest.fixture
def shop(root, editor):
    (root / "shop.py").write_text("SAVED = 1\n")
    editor.type(root / "shop.py", SHOP)
    yield root / "shop.py"
    assert (root / "shop.py").read_text() == "SAVED = 1\n"


def begin_edit(editor, script, shop):
    script.hold.touch()
    editor.command("suture.edit", shop, 4, 7, instruction="apply the rate")
    for _ in range(3000):
        editor.actions(shop, 1)
        if script.asked():
            return
        time.sleep(0.01)
    pytest.fail(f"The model was never asked: {editor.messages}")


@pytest.mark.parametrize(
    "saved_as",
    [
        lambda text: text,
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("    ", "\t"),
        lambda text: "\ufeff" + text,
        lambda text: text.replace("RATE = 2", "RATE = 2  # 😀 \u2028 \f"),
        lambda text: text.replace("RATE = 2\n\n", "# coding: latin-1\nRATE = 2  # é\n"),
    ],
)
def test_an_unsaved_buffer_gets_a_versioned_edit_of_only_the_changed_line(editor, shop, saved_as):
    editor.type(shop, saved_as(SHOP))
    editor.command("suture.edit", shop, 4, 7, instruction="apply the rate")
    assert editor.finish() == "Done", editor.messages
    assert editor.text(shop) == saved_as(TAXED)
    ((change,),) = editor.edits
    assert change["textDocument"]["version"] == 1
    assert [edit["range"] for edit in change["edits"]] == [lines(7, 7)]


def test_a_last_line_with_no_end_is_measured_in_the_editors_units(editor, script, shop):
    editor.type(shop, 'def face():\n    return "😀😀"')
    script.writes('def face():\n    return "😀"')
    editor.command("suture.edit", shop, 1, 2, instruction="only one face")
    editor.finish()
    assert editor.text(shop).rstrip("\n") == 'def face():\n    return "😀"'


@pytest.mark.parametrize("quietly", [False, True])
def test_typing_elsewhere_is_kept_even_if_the_server_hears_of_it_late(
    editor, script, shop, quietly
):
    begin_edit(editor, script, shop)
    editor.type(shop, '"""A shop."""\n\n' + SHOP, quietly=quietly)
    script.hold.unlink()
    assert editor.finish() == "Done"
    assert editor.text(shop) == '"""A shop."""\n\n' + TAXED


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [("tax(price)", "tax(price, other)", "changed or copied"), ("RATE = 2", "FEE = 2", "RATE")],
)
def test_an_edit_that_typing_has_undermined_is_dropped(editor, script, shop, old, new, reason):
    begin_edit(editor, script, shop)
    editor.type(shop, SHOP.replace(old, new))
    script.hold.unlink()
    assert editor.finish() == "No edit"
    assert reason in editor.message()
    assert editor.edits == []


@pytest.mark.parametrize("by_token", [False, True])
def test_a_cancelled_edit_never_lands_and_the_next_one_does(editor, script, shop, by_token):
    begin_edit(editor, script, shop)
    editor.actions(shop, 1)
    assert editor.progress[0]["value"]["cancellable"]
    if by_token:
        editor.notify("window/workDoneProgress/cancel", {"token": editor.progress[0]["token"]})
    else:
        editor.choose("Cancel", shop, 1)
    assert not any("Cancel" in action["title"] for action in editor.actions(shop, 1))
    assert editor.progress[-1]["value"] == {"kind": "end", "message": "Cancelled"}
    editor.command("suture.edit", shop, 4, 7, instruction="apply the rate")
    script.hold.unlink()
    assert editor.finish() == "Done"
    assert (len(editor.edits), editor.messages, editor.text(shop)) == (1, [], TAXED)


def test_the_next_edit_does_not_wait_for_a_silent_model_to_answer_a_cancelled_one(
    editor, script, shop
):
    (script.folder / "mute").write_text("slowly")
    editor.command("suture.edit", shop, 4, 7, instruction="apply the rate slowly")
    while not script.asked():
        editor.actions(shop, 1)
    editor.choose("Cancel", shop, 1)
    editor.command("suture.edit", shop, 4, 7, instruction="apply the rate")
    while editor.finish() == "Cancelled":
        pass
    assert editor.text(shop) == TAXED


def test_cancel_hangs_up_on_a_server_that_has_yet_to_answer(root):
    with socket.create_server(("127.0.0.1", 0)) as listening:
        listening.settimeout(60)
        model = [
            "--model",
            "openai:x",
            "--url",
            f"http://127.0.0.1:{listening.getsockname()[1]}/v1",
        ]
        editor = Client([sys.executable, "-m", "suture", "lsp", *model], root)
        editor.type(root / "shop.py", SHOP)
        editor.choose("Document", root / "shop.py", 4)
        with listening.accept()[0] as call:
            call.settimeout(20)
            assert call.recv(1)
            editor.choose("Cancel", root / "shop.py", 4)
            while call.recv(65536):
                pass
        editor.close()
    assert editor.messages == []


def test_files_that_took_an_edit_are_put_back_when_a_later_one_does_not(editor, script, shop):
    user, use = shop.with_name("user.py"), "from shop import tip\n\nprint(tip())\n"
    editor.type(user, use)
    editor.type(user, use.replace("tip()", "tip() + 1"), quietly=True)
    editor.command("suture.edit", shop, 10, 11, instruction="rename tip to bonus")
    assert editor.finish() == "No edit"
    assert "dropped" in editor.message()
    assert (editor.text(shop), editor.versions[shop.as_uri()]) == (SHOP, 2)


def test_a_request_with_no_range_is_about_the_whole_project(editor, shop):
    user, use = shop.with_name("user.py"), "from shop import tip\n\nprint(tip())\n"
    editor.type(user, use)
    argument = {"uri": user.as_uri(), "instruction": "rename tip to bonus"}
    editor.request("workspace/executeCommand", {"command": "suture.edit", "arguments": [argument]})
    assert "not saved: shop.py" in editor.message()
    assert editor.text(user) + editor.text(shop) == (use + SHOP).replace("tip", "bonus")


def test_no_light_bulb_follows_a_bare_cursor(editor, shop):
    cursor = dict.fromkeys(("start", "end"), lines(5, 5)["start"])
    for trigger, count in (1, 4), (2, 0):
        context = {"diagnostics": [], "triggerKind": trigger}
        asked = {"textDocument": {"uri": shop.as_uri()}, "range": cursor, "context": context}
        assert len(editor.request("textDocument/codeAction", asked)["result"]) == count


def test_a_plain_editor_is_sent_only_what_it_declared(root, tmp_path):
    script, shop = Script(tmp_path), root / "shop.py"
    script.writes(TAX, "    assert tip() == 1")
    (root / "suture.toml").write_text("thinking = true\nwindow = 4096\n")
    editor = Client(script.command, root, able={"workspace": {"applyEdit": True}})
    editor.type(shop, SHOP)
    assert all(isinstance(it["command"], str) for it in editor.actions(shop, 4))
    editor.command("suture.edit", shop, 4, 7, instruction="apply the rate")
    editor.command("suture.test", shop, 10, 11)
    assert "can't create test_shop.py" in editor.message()
    editor.close()
    assert (editor.text(shop), editor.progress) == (TAXED, [])
    assert [list(it) for it in editor.edits] == [["changes"]]
    options = json.loads((tmp_path / "options.json").read_text())
    assert (options["think"], options["window"]) == (True, 4096)


def test_an_editor_that_takes_no_edits_is_told_so_before_the_model_works(root, tmp_path):
    editor = Client(Script(tmp_path).command, root, able={"window": ABLE["window"]})
    editor.type(root / "shop.py", SHOP)
    editor.command("suture.edit", root / "shop.py", 4, 7, instruction="apply the rate")
    assert "doesn't take edits" in editor.message()
    assert editor.progress[-1]["value"]["kind"] == "end"  # or Helix would hide the message
    editor.close()
    assert Script(tmp_path).asked() == []


def test_a_decline_is_one_message_and_no_edit(editor, script, shop):
    script.writes(TAX.replace("RATE", "unheard_of"))
    editor.command("suture.edit", shop, 4, 7, instruction="apply the rate")
    assert editor.finish() == "No edit"
    message = editor.message()
    assert "unheard_of" in message and "\n" not in message
    assert editor.edits == []


def test_what_is_read_ahead_is_how_the_real_prompt_begins(editor, script, shop):
    editor.command("suture.readAhead", shop, 4, 7)
    editor.command("suture.edit", shop, 4, 7, instruction="apply the rate")
    editor.finish()
    ahead, asked = script.asked()
    assert "net += 0" in ahead["text"]
    assert asked["text"].startswith(ahead["text"])


def test_a_diagnostic_reaches_the_model_with_its_line(editor, script, shop):
    diagnostic = {"range": lines(7, 7), "message": "the rate is\nnot applied"}
    assert len(editor.actions(shop, 7, diagnostics=[diagnostic], only=["quickfix"])) == 1
    editor.choose("Fix: the rate is not applied", shop, 7, diagnostics=[diagnostic])
    editor.finish()
    assert editor.text(shop) == TAXED
    assert "the rate is\nnot applied" in script.asked()[0]["text"]
    assert script.asked()[0]["text"].count("return net") == 2


@pytest.mark.parametrize(
    ("old", "new", "line", "title"),
    [
        ("def tax", "# apply the rate\ndef tax", 4, "Carry out"),
        ("    return net", "    # apply\n    # the rate\n    return net", 8, "all 2 lines"),
        ("return net", "return net  # apply the rate", 7, "Carry out"),
        ("return net\n", "return net\n    # apply the rate\n", 8, "Carry out"),
    ],
)
def test_a_comment_is_carried_out_and_goes(editor, script, shop, old, new, line, title):
    editor.type(shop, SHOP.replace(old, new))
    editor.choose(title, shop, line)
    assert editor.finish() == "Done", editor.messages
    assert editor.text(shop) == TAXED
    assert "apply the rate" in script.asked()[0]["text"]


def test_a_comment_that_is_a_whole_body_or_stands_alone_becomes_code(editor, script, shop):
    editor.type(shop, "def one():\n    # give 1\n\n\n# a function that gives 2\n")
    script.writes("def one():\n    return 1", "def two():\n    return 2")
    editor.choose("Carry out", shop, 2)
    editor.finish()
    (script.folder / "plan").write_text("add function two")
    editor.choose("Carry out", shop, 5)
    editor.finish()
    assert editor.text(shop).rstrip() == "def one():\n    return 1\n\n\ndef two():\n    return 2"


def test_a_definition_is_documented_and_annotated(editor, script, shop):
    script.writes("Return the tip.", "def tip() -> int:")
    for title in ("Document", "type hints"):
        editor.choose(title, shop, 11)
        assert editor.finish() == "Done", editor.messages
    assert editor.text(shop) == SHOP.replace("tip():", 'tip() -> int:\n    """Return the tip."""')


def test_the_editor_and_not_the_server_creates_a_file_of_tests(editor, script, shop):
    script.writes("    assert tip() == 1")
    editor.choose("Write a test", shop, 11)
    assert editor.finish() == "Done", editor.messages
    assert "not saved: test_shop.py" in editor.message()
    ((create, fill),) = editor.edits
    assert create == {"kind": "create", "uri": shop.with_name("test_shop.py").as_uri()}
    assert edited("", fill["edits"]).startswith("from shop import tip\n\n\ndef test_tip():\n")
    assert "return 1" in script.asked()[0]["text"]
    assert list(shop.parent.iterdir()) == [shop]


def test_a_rename_reaches_buffers_and_files_that_are_not_open(editor, shop):
    saved, opened = shop.with_name("saved.py"), shop.with_name("opened.py")
    use = "from shop import tip\r\n\r\ntip()\r\n"
    saved.write_bytes(use.encode("utf-8-sig"))
    editor.type(opened, use)
    editor.command("suture.edit", shop, 10, 11, instruction="rename tip to bonus")
    assert editor.finish() == "Done", editor.messages
    (change,) = [it for it in editor.edits[0] if it["textDocument"]["uri"] == saved.as_uri()]
    assert edited(use, change["edits"]) == editor.text(opened) == use.replace("tip", "bonus")
    assert saved.read_bytes() == use.encode("utf-8-sig")
    assert "saved.py" in editor.message()


def test_a_line_of_a_string_is_no_comment(editor, shop):
    editor.type(shop, 'def usage():\n    return """\n    # apply the rate\n    """\n')
    editor.choose("Carry out", shop, 3)
    assert editor.finish() == "No edit"
    assert "not a comment" in editor.message()


def test_an_editor_with_no_prompt_gets_a_comment_to_type_in(editor, script, shop):
    editor.choose("by instruction", shop, 6)
    editor.finish()
    assert "Type your request on line 4" in editor.message()
    assert editor.text(shop) == SHOP.replace("def tax", "# \ndef tax")
    editor.type(shop, SHOP.replace("def tax", "# apply the rate\ndef tax"))
    editor.choose("Carry out", shop, 4)
    editor.finish()
    assert editor.text(shop) == TAXED
    ahead, asked = script.asked()
    assert asked["text"].startswith(ahead["text"])


def test_bad_arguments_and_stale_selections_are_told_and_change_nothing(editor, shop):
    for arguments in [], [{"range": lines(1, 1)}], ["text"]:
        call = {"command": "suture.edit", "arguments": arguments}
        assert "one object" in editor.request("workspace/executeCommand", call)["error"]["message"]
    for more, reason in [
        ({"version": 7}, "has changed"),
        ({"range": lines(90, 91)}, "no line 90"),
        ({"uri": "untitled:1"}, "no file name"),
        ({"instruction": " "}, "empty"),
    ]:
        editor.command("suture.edit", shop, 4, 7, **{"instruction": "apply the rate", **more})
        editor.finish()
        assert reason in editor.message()
    assert editor.edits == []


def test_a_model_that_is_not_here_is_not_downloaded(root, monkeypatch):
    with serving() as hub:
        monkeypatch.setenv("HF_ENDPOINT", hub.url)
        editor = Client([sys.executable, "-m", "suture", "lsp"], root)
        editor.type(root / "shop.py", SHOP)
        editor.command("suture.readAhead", root / "shop.py", 4, 7)
        editor.choose("Document", root / "shop.py", 4)
        message = editor.message()
        editor.close()
    assert "can't ask whether to download" in message
    assert hub.requests == []
