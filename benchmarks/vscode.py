"""Drive the extension in a real VS Code. `.ci/vscode-install` and `.ci/vscode` prepare that.

    python benchmarks/vscode.py wait
    python benchmarks/vscode.py screens MODEL FOLDER

SUTURE_TEST_CODE_SERVER names the code-server program.

`wait` times Enter to the coloured diff, in the page itself, with a scripted model that answers at
once. So it counts the extension, the server's reading and checks, and VS Code's drawing. Use a
quiet machine. `screens` makes one edit with a real model, and saves a picture of each step.
"""

import argparse
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

REPOSITORY = Path(__file__).parents[1]
sys.path.append(str(REPOSITORY / "tests"))
from playwright.sync_api import expect  # noqa: E402
from support.scripted_lsp import Script  # noqa: E402
from support.vscode import CODE_SERVER, Window, vscode  # noqa: E402

SUTURE = [sys.executable, "-m", "suture"]
REQUEST = "raise ValueError when people is less than 1"
SCRIPTED = """\
def split_bill(total, people):
    if people < 1:
        raise ValueError("people must be at least 1")
    return round(total / people, 2)"""
STOPWATCH = """() => {
    window.waited = new Promise(done => {
        let start;
        addEventListener("keydown", event => start = event.timeStamp, {capture: true, once: true});
        const frame = () => document.querySelector(".monaco-diff-editor .line-insert")
            ? done(performance.now() - start)
            : requestAnimationFrame(frame);
        frame();
    });
}"""


def type_request(window: Window) -> None:
    window.open("shop.py")
    window.select(11, 13)
    window.type_request(REQUEST)


def wait(project: Path, folder: Path, times: int) -> None:
    script, waits = Script(folder), []
    script.writes(SCRIPTED)
    with vscode(project, folder) as window:
        window.run_with(script.command)
        for _ in range(1 + times):
            type_request(window)
            window.page.wait_for_timeout(2000)  # as typing would take
            window.page.evaluate(STOPWATCH)
            window.keys("Enter")
            window.previewed()
            waits.append(window.page.evaluate("window.waited"))
            window.click("Reject")
            expect(window.diff).to_have_count(0)
    first, *later = waits
    print(
        f"From Enter to the preview: median {statistics.median(later):.0f} ms, most "
        f"{max(later):.0f} ms, of {times} edits. The window's first took {first:.0f} ms."
    )


def screens(project: Path, folder: Path, model: str, out: Path, home: Path | None) -> None:
    out.mkdir(parents=True, exist_ok=True)
    env = {"SUTURE_MODEL": model, "SUTURE_HOME": str(home.resolve() if home else folder / "home")}
    looks = {"diffEditor.renderSideBySide": False, "editor.fontSize": 15}
    try:
        with vscode(project, folder, settings=looks, env=env, patience=900, screens=out) as window:
            window.run_with(SUTURE)
            one_edit(window)
    finally:
        subprocess.run([*SUTURE, "doctor", "--stop"], env=os.environ | env, check=False)


def one_edit(window: Window) -> None:
    type_request(window)
    before = window.text()
    window.look("1-request")
    window.keys("Enter")
    window.look("2-progress")
    message = window.page.locator(".notification-toast:has(.codicon-error), .monaco-dialog-box")
    expect(window.diff.or_(message).first).to_be_visible()
    if message.count():
        window.look("3-message")
        sys.exit(f"There was no preview: {message.first.inner_text()}")
    window.previewed()
    window.look("3-preview")
    window.keys("Control+Enter")
    expect(window.diff).to_have_count(0)
    expect(window.page.locator(".tab.active.dirty")).to_be_visible()
    window.look("4-accepted")
    window.keys("Control+z")
    window.holds(before)
    window.look("5-undone")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    jobs = parser.add_subparsers(dest="job", required=True)
    jobs.add_parser("wait").add_argument("--times", type=int, default=20)
    pictures = jobs.add_parser("screens")
    pictures.add_argument("model", help="as for --model; a file by its full path")
    pictures.add_argument("folder", type=Path)
    pictures.add_argument("--home", type=Path, help="a SUTURE_HOME whose caches shorten the wait")
    given = parser.parse_args()
    if not CODE_SERVER:
        parser.error("Set SUTURE_TEST_CODE_SERVER to the code-server program.")
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch).resolve()
        (project := folder / "shop").mkdir()
        shutil.copy(REPOSITORY / "examples/shop.py", project)
        if given.job == "wait":
            wait(project, folder, given.times)
        else:
            screens(project, folder, given.model, given.folder, given.home)


if __name__ == "__main__":
    main()
