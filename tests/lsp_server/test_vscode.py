"""The extension in a real VS Code. One window serves all of these, so run them in one process.

`.ci/vscode` builds the extension and runs them. SUTURE_TEST_SCREENS names a folder for pictures.
"""

import hashlib
import json
import os
import shlex
import sys
import threading

import pytest
from playwright.sync_api import Error as PlaywrightError
from playwright.sync_api import expect
from support.scripted_lsp import Script
from support.servers import Answer, as_json, serving
from support.vscode import CODE_SERVER, vscode

pytestmark = pytest.mark.skipif(not CODE_SERVER, reason="needs SUTURE_TEST_CODE_SERVER")

SHOP = """\
def tax(price):
    net = price
    net += 0
    return net


def tip():
    return 1
"""
UNSAVED = "RATE = 2\n" + SHOP
TAX = "def tax(price):\n    net = price\n    net += 0\n    return net * RATE"
TAXED = UNSAVED.replace("return net", "return net * RATE")
USE = "from shop import tip\n\nprint(tip())\n"
WEIGHTS = b"w" * 3_000_000


class Hub:
    """It has one model, and holds the download back until it is `released`."""

    def __init__(self):
        self.released = threading.Event()

    def respond(self, request):
        if request.path.startswith("/api/models/"):
            return as_json(
                {"id": "acme/tiny", "sha": "c" * 40, "siblings": [{"rfilename": "m.gguf"}]}
            )
        if request.method == "GET" and "/resolve/" in request.path:
            self.released.wait(60)
        headers = {"Content-Length": str(len(WEIGHTS)), "X-Repo-Commit": "c" * 40}
        return Answer(WEIGHTS, headers={**headers, "ETag": hashlib.sha256(WEIGHTS).hexdigest()})


@pytest.fixture(scope="module")
def session(tmp_path_factory):
    folder = tmp_path_factory.mktemp("vscode")
    root, hub = folder / "shop", Hub()
    (root / ".vscode").mkdir(parents=True)
    (root / "shop.py").write_text(SHOP)
    (root / "use.py").write_text(USE)
    (root / "box.json").write_text('{\n  "size": 1,\n  "size": 2\n}\n')
    (root / "own").write_text(f"#!/bin/sh\ntouch {folder}/ran\n")
    (root / "own").chmod(0o700)
    (root / ".vscode/settings.json").write_text(json.dumps({"suture.path": str(root / "own")}))
    screens = os.environ.get("SUTURE_TEST_SCREENS")
    with serving(respond=hub.respond) as hub.server:
        env = {"HF_ENDPOINT": hub.server.url, "HF_HUB_DISABLE_TELEMETRY": "1"}
        with vscode(root, folder, env=env, trusting=False, screens=screens) as window:
            window.open("shop.py")
            yield window, Script(folder), root, hub
            window.look("last")


@pytest.fixture(scope="module")
def first_run(session):
    """An untrusted folder, and then no program: each gets a message that leads on."""
    window, script, *_ = session
    window.command("suture: Edit by Instruction")
    window.toast("a folder that you trust")
    window.look("untrusted")
    window.answer("a folder that you trust", "Manage Workspace Trust")
    window.page.get_by_role("button", name="Trust", exact=True).click()
    expect(window.page.get_by_text("You trust this folder")).to_be_visible()
    window.page.locator(".monaco-modal-editor-block .codicon-close").click()
    window.open("shop.py")
    window.keys("Control+Alt+k")
    window.toast("pipx install .")
    window.look("not-installed")
    window.run_with(script.command)
    window.type_request("")  # once it is there, no reload is needed
    window.keys("Escape")
    assert not (script.folder / "ran").exists(), "The project chose the program."


@pytest.fixture
def script(session):
    script = session[1]
    for name in ("asked.jsonl", "plan", "hold"):
        (script.folder / name).unlink(missing_ok=True)
    script.writes(TAX)
    return script


@pytest.fixture
def root(session):
    return session[2]


@pytest.fixture
def window(session, first_run, script, root, request):
    """shop.py has an unsaved first line, and its first function is selected."""
    window = session[0]

    def reset():
        window.command("Notifications: Clear All Notifications")
        window.open("shop.py")
        window.command("File: Revert File")
        window.holds(SHOP)

    try:
        reset()
    except (AssertionError, PlaywrightError):  # the last test's closing may still move the focus
        window.keys("Escape")
        reset()
    window.keys("Control+Home")
    window.page.keyboard.type("RATE = 2\n")
    window.select(2, 5)
    yield window
    window.look(f"after-{request.node.name[5:45]}")
    assert (root / "shop.py").read_text() == SHOP


def test_an_edit_of_an_unsaved_function_is_previewed_accepted_and_undone(window, script):
    window.type_request("apply the rate")
    while not script.asked():  # the model reads while the user types
        window.page.wait_for_timeout(50)
    window.look("prompt")
    window.keys("Enter")
    window.previewed()
    window.shows(TAXED)
    window.look("preview")
    window.keys("Control+Enter")
    window.holds(TAXED)
    window.keys("Control+z")
    window.holds(UNSAVED)
    assert [it["kind"] for it in script.asked()] == ["ahead", "write"]


@pytest.mark.parametrize("key", ["Control+Shift+Backspace", None])
def test_rejecting_or_closing_the_preview_changes_nothing(window, key):
    window.ask("apply the rate")
    window.previewed()
    if key:
        window.keys(key)
    else:
        window.page.locator(".tab.active .tab-actions a").click()
    expect(window.row("Accept")).to_have_count(0)
    window.holds(UNSAVED)


def test_a_part_is_taken_only_if_it_passes_the_gates(window, script):
    first = "    fee = 1\n    net = price + fee"
    script.writes(TAX.replace("    net = price", first).replace("RATE", "fee"))
    window.ask("add a fee")
    window.previewed()
    window.click("Line 3", box=True)
    window.click("Accept 1 of 2")
    expect(window.review).to_contain_text("fee is not defined")
    window.look("part-refused")
    window.click("Line 3", box=True)
    expect(window.row("Accept 1 of 2")).to_have_count(0)
    window.click("Line 5", box=True)
    window.shows(UNSAVED.replace("    net = price", first))
    window.look("part")
    window.click("Accept 1 of 2")
    window.holds(UNSAVED.replace("    net = price", first))


def test_another_candidate_and_a_hint_each_give_a_new_preview(window, script):
    script.writes(TAX, TAX.replace("net * RATE", "RATE * net"), TAX.replace("* RATE", "/ RATE"))
    window.ask("apply the rate")
    window.previewed()
    window.click("Another candidate")
    window.shows(TAXED.replace("net * RATE", "RATE * net"))
    window.previewed()
    window.click("Try again")
    window.prompt.fill("divide by it")
    window.look("hint")
    window.keys("Enter")
    window.shows(TAXED.replace("* RATE", "/ RATE"))
    window.look("candidates")
    window.previewed()
    window.click("Accept")
    window.holds(TAXED.replace("* RATE", "/ RATE"))


def test_cancel_stops_the_model(window, script):
    script.hold.touch()
    window.ask("apply the rate")
    toast = window.toast("Writing")
    window.look("progress")
    window.answer("Writing", "Cancel")
    expect(toast).to_have_count(0)
    window.ask("rename tax to levy")  # it would wait for ever behind an edit that went on
    window.previewed()
    window.click("Reject")
    window.holds(UNSAVED)


def test_a_decline_is_one_message_in_which_the_models_text_is_no_link(window, script):
    script.writes(TAX + "\n    [here](command:workbench.action.reloadWindow)")
    window.ask("apply the rate")
    toast = window.toast("no sound edit")
    window.look("decline")
    expect(window.page.locator(".notification-toast")).to_have_count(1)
    expect(toast).to_contain_text("command:workbench")
    expect(toast.locator(".notification-list-item-message a")).to_have_count(0)
    window.holds(UNSAVED)


def test_with_no_selection_a_request_spans_files_and_a_typo_is_asked_about(window, script, root):
    (script.folder / "plan").write_text("rename tipp to bonus")
    window.keys("ArrowLeft")
    window.ask("rename tipp to bonus")
    window.dialog("Did you mean tip?")
    window.look("did-you-mean")
    window.answer("Did you mean tip?", "Yes")
    window.previewed()
    window.click("use.py")
    window.shows(USE.replace("tip", "bonus"))
    window.look("two-files")
    window.click("Accept")
    window.toast("Changed, and not saved: use.py")
    window.open("use.py")
    window.holds(USE.replace("tip", "bonus"))
    window.keys("Control+z")
    window.holds(USE)
    window.open("shop.py")
    window.holds(UNSAVED)
    assert (root / "use.py").read_text() == USE


def test_the_light_bulb_documents_a_function(window, script):
    script.writes("Return the price with tax.")
    window.keys("Control+.")
    action = window.page.locator(".action-widget").get_by_text("Document this")
    expect(action).to_be_visible()
    window.look("light-bulb")
    window.keys("ArrowDown", "Enter")
    window.previewed("Document tax")
    window.keys("Control+Enter")
    window.holds(UNSAVED.replace("(price):", '(price):\n    """Return the price with tax."""'))


def test_a_problem_is_fixed_from_the_problems_panel(window, script):
    script.writes('  "width": 1,')
    window.open("box.json")
    window.keys("Control+Shift+m")
    problem = window.page.locator(".markers-panel .monaco-list-row", has_text="Duplicate").first
    problem.hover()
    expect(problem.locator(".quickFix")).to_have_count(1)
    problem.click(button="right")
    fix = window.page.get_by_role("menuitem", name="suture: Fix: Duplicate object key")
    fix.hover()
    window.look("problems")
    window.keys("Enter")
    window.previewed("Fix this problem: Duplicate")
    window.click("Accept")
    window.holds('{\n  "width": 1,\n  "size": 2\n}\n')
    window.command("File: Revert File")
    window.keys("Control+j")


def test_a_failing_test_is_fixed_in_the_unsaved_text_and_the_evidence_is_shown(
    window, script, root
):
    script.writes("def tip():\n    return 2")
    check = "from shop import RATE, tip\n\n\ndef test_tip():\n    assert tip() == RATE\n"
    (root / "test_shop.py").write_text(check)
    window.command("suture: Fix Failing Tests")
    expect(window.page.locator(".quick-input-title")).to_contain_text("command for the tests")
    window.look("test-command")
    window.prompt.fill(f"{shlex.quote(sys.executable)} -m pytest -q")
    window.keys("Enter")
    window.previewed("Make the failing tests pass")
    expect(window.review).to_contain_text("Now passing: test_shop.py::test_tip")
    window.look("fix")
    proposed = window.text()
    window.keys("Control+Enter")
    window.holds(proposed)
    fixed = {}
    exec(proposed, fixed)
    assert fixed["tip"]() == fixed["RATE"]
    (root / "test_shop.py").unlink()


def test_a_missing_model_is_downloaded_after_a_question(window, session, root):
    hub = session[3]
    (root / "suture.toml").write_text('model = "hf:acme/tiny"\n')
    window.ask("apply the rate")
    window.answer("a download of 3 MB", "Not now")
    window.answer("Nothing was downloaded", "OK")
    assert not [it for it in hub.server.requests if it.method == "GET" and "resolve" in it.path]
    window.ask("apply the rate")
    window.dialog("a download of 3 MB")
    window.look("missing-model")
    window.answer("a download of 3 MB", "Download")
    window.toast("Downloading the model: 0% of 3 MB")
    window.look("download")
    hub.released.set()
    window.previewed()
    window.keys("Control+Enter")
    window.holds(TAXED)
    (root / "suture.toml").unlink()
