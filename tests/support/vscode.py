"""A real VS Code with the extension: code-server on loopback, driven through headless Chromium."""

import json
import os
import re
import secrets
import shlex
import shutil
import signal
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

VSIX = Path(__file__).parents[2] / "editors/vscode/suture.vsix"
CODE_SERVER = os.environ.get("SUTURE_TEST_CODE_SERVER")
SETTINGS = {
    "chat.disableAIFeatures": True,
    "editor.autoClosingBrackets": "never",
    "editor.minimap.enabled": False,
    "editor.quickSuggestions": {"other": "off"},
    "extensions.autoCheckUpdates": False,
    "extensions.ignoreRecommendations": True,
    "files.autoSave": "off",
    "git.enabled": False,
    "remote.autoForwardPorts": False,
    "security.workspace.trust.startupPrompt": "never",
    "window.title": "${rootName}",
    "workbench.hover.delay": 3_600_000,  # a tooltip would cover the next row, and take its click
    "workbench.reduceMotion": "on",
    "workbench.secondarySideBar.defaultVisibility": "hidden",
    "workbench.startupEditor": "none",
}
_MIDDLES = """all => all
    .map(it => it.getBoundingClientRect())
    .map(it => [it.x + it.width / 2, it.y + it.height / 2])"""
_SHOWN_LINES = """lines => lines
    .sort((a, b) => a.offsetTop - b.offsetTop)
    .map(it => it.textContent.replaceAll("\\u00a0", " "))"""


class Window:
    """If `screens` is a folder, `look` saves a picture there."""

    def __init__(self, page, folder, patience, screens):
        self.page, self._folder, self._patience, self._screens = page, folder, patience, screens
        self._request = ""
        self.prompt = page.locator(".quick-input-widget input")
        self.diff = page.locator(".monaco-diff-editor")
        self.review = page.locator(".part.sidebar")

    def look(self, name):
        if self._screens:
            self.page.wait_for_timeout(700)
            self.page.screenshot(path=Path(self._screens, f"{name}.png"))

    def run_with(self, command):
        """Set `suture.path` to a program that runs this command, in place of `suture`."""
        program = self._folder / "suture"
        program.write_text(f'#!/bin/sh\nexec {shlex.join(command)} "$@"\n')
        program.chmod(0o700)

    def keys(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def command(self, title):
        self.keys("F1")
        self.prompt.fill(f">{title}")
        expect(self.page.locator(".quick-input-list .monaco-list-row.focused")).to_contain_text(
            title
        )
        self.keys("Enter")

    def open(self, name):
        self.page.locator(".explorer-folders-view").get_by_text(name, exact=True).dblclick()
        expect(self.page.locator(".tab.active")).to_contain_text(name)
        expect(self.page.locator(".editor-instance .monaco-editor.focused")).to_be_visible()

    def select(self, first, last):
        self.keys("Control+Home", *["ArrowDown"] * (first - 1))
        self.keys(*["Shift+ArrowDown"] * (last - first + 1))

    def type_request(self, request):
        self.keys("Control+Alt+k")
        expect(self.page.locator(".quick-input-title")).to_contain_text("suture:")
        expect(self.prompt).to_be_focused()
        self.prompt.fill(request)
        self._request = request

    def ask(self, request):
        self.type_request(request)
        self.keys("Enter")

    def previewed(self, request=None):
        """The rows move once the request is shown above them. By default it is the last typed."""
        expect(self.review).to_contain_text(f"“{request or self._request}")
        expect(self.diff.locator(".line-insert, .line-delete").first).to_be_visible()
        expect(self.row("Accept")).to_be_visible()

    def row(self, text):
        return self.review.get_by_role("treeitem").filter(has_text=text)

    def click(self, text, box=False):
        """By position, since a list hands its elements to other rows when it is drawn again."""
        target = self.row(text).get_by_role("checkbox") if box else self.row(text)
        expect(target).to_be_visible()
        self.page.wait_for_timeout(400)  # VS Code holds a list's changes back for 200 ms
        while not (found := target.evaluate_all(_MIDDLES)):
            expect(target).to_be_visible()
        self.page.mouse.click(*found[0])

    def toast(self, text):
        found = self.page.locator(".notification-toast").filter(has_text=text)
        expect(found).to_be_visible()
        return found

    def dialog(self, text):
        found = self.page.locator(".monaco-dialog-box").filter(has_text=text)
        expect(found).to_be_visible()
        return found

    def answer(self, text, button):
        asking = self.page.locator(".notification-toast, .monaco-dialog-box").filter(has_text=text)
        asking.get_by_role("button", name=button, exact=True).click()

    def text(self):
        """The lines on screen of the file, or of a preview's right side."""
        side = ".editor.modified" if self.diff.count() else ".editor-instance"
        lines = self.page.locator(f"{side} .lines-content > .view-lines > .view-line")
        return "\n".join(it.rstrip() for it in lines.evaluate_all(_SHOWN_LINES))

    def shows(self, text):
        give_up = time.monotonic() + self._patience
        while self.text() != text:
            assert time.monotonic() < give_up, self.text()
            self.page.wait_for_timeout(50)

    def holds(self, text):
        """The preview is gone, and this is the file's text."""
        expect(self.diff).to_have_count(0)
        self.shows(text)


@contextmanager
def vscode(project, folder, *, settings=(), env=(), trusting=True, patience=60, screens=None):
    """`folder` takes all that VS Code and suture keep. Call `run_with` before asking anything."""
    data, password = folder / "data", secrets.token_hex(16)
    (data / "User").mkdir(parents=True)
    (data / "Machine").mkdir()
    own = {**SETTINGS, "security.workspace.trust.enabled": not trusting, **dict(settings)}
    (data / "User/settings.json").write_text(json.dumps(own))
    (data / "Machine/settings.json").write_text(json.dumps({"suture.path": str(folder / "suture")}))
    kept = {k: v for k, v in os.environ.items() if not k.startswith(("SUTURE_", "XDG_", "HF_"))}
    environment = kept | {
        "HOME": str(folder),
        "SUTURE_HOME": str(folder / "home"),
        "PASSWORD": password,
        "EXTENSIONS_GALLERY": "{}",
        **dict(env),
    }
    # conda-forge's script starts whichever Node.js comes first.
    environment["PATH"] = f"{Path(CODE_SERVER).parent}{os.pathsep}{os.environ['PATH']}"
    start = [CODE_SERVER, "--user-data-dir", data, "--extensions-dir", folder / "extensions"]
    subprocess.run(
        [*start, "--install-extension", VSIX],
        env=environment,
        check=True,
        stdout=subprocess.DEVNULL,
    )
    quiet = ["--disable-telemetry", "--disable-update-check", "--disable-proxy"]
    log = folder / "code-server.log"
    with log.open("w") as out:
        server = subprocess.Popen(
            [*start, "--bind-addr", "127.0.0.1:0", *quiet],
            env=environment,
            stdout=out,
            stderr=out,
            start_new_session=True,
        )
    try:
        with _browser(patience) as page:
            while not (found := re.search(r"listening on (http://[\d.:]+)", log.read_text())):
                assert server.poll() is None, log.read_text()
                time.sleep(0.05)
            page.request.post(f"{found[1]}/login", form={"password": password})
            page.goto(f"{found[1]}/?folder={project}", timeout=120_000)
            expect(page.locator(".explorer-folders-view .monaco-list-row").first).to_be_visible(
                timeout=120_000
            )
            yield Window(page, folder, patience, screens)
    finally:
        os.killpg(server.pid, signal.SIGTERM)
        server.wait()


@contextmanager
def _browser(patience):
    expect.set_options(timeout=1000 * patience)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"),
            args=["--disable-gpu", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
        )
        try:
            page = browser.new_page(viewport={"width": 1280, "height": 720})
            page.set_default_timeout(1000 * patience)
            yield page
        finally:
            browser.close()
