"""Whatever a model replies, a request ends in a refusal or in a change to its target alone."""

import ast
import re
import sysconfig
import tempfile
from pathlib import Path

from hypothesis import assume, given
from hypothesis import strategies as st
from support.projects import make

from suture.errors import Refused
from suture.guided.asking import Asker
from suture.guided.pipeline import carry_out
from suture.guided.plan import Action, Place, Plan, Step
from suture.models.base import Reply

LIBRARY = Path(sysconfig.get_path("stdlib"))
FILES = [LIBRARY / f"{name}.py" for name in "textwrap shlex fnmatch queue string cmd glob".split()]
ACTIONS = [Action.CHANGE, Action.GUARD, Action.ANNOTATE, Action.DOCUMENT]
JUNK = [
    "",
    "...",
    "    pass",
    "def other():",
    "```",
    "):",
    "# rest unchanged",
    '"""',
    " x:\n    raise",
]


class Unreliable:
    """Copies the code that it is shown, with a few lines changed, lost or added."""

    def __init__(self, data):
        self.draw = data.draw

    def ask(self, prompt, on_text=None):
        if prompt.choices:
            return Reply(self.draw(st.sampled_from(prompt.choices)))
        shown = re.search(
            r"(```\w+|````|~~~~)\n.*?(?=\n```|\n~~~~)", prompt.messages[-1].content, re.DOTALL
        )[0]
        lines = shown.removeprefix(prompt.prefill).split("\n")
        for _ in range(self.draw(st.integers(1, 2))):
            at = self.draw(st.integers(0, len(lines) - 1))
            indent = re.match(r" *", lines[at])[0]
            new = [f"{lines[at]} or None", f"{indent}print(1)\n{lines[at]}"]
            lines[at] = self.draw(st.sampled_from(new * 6 + JUNK))
        return Reply("\n".join(lines))


def docstring_at(text, line):
    functions = (n for n in ast.walk(ast.parse(text)) if isinstance(n, ast.FunctionDef))
    return ast.get_docstring(
        min((f for f in functions if f.lineno >= line), key=lambda f: f.lineno)
    )


@given(st.sampled_from(FILES), st.sampled_from(ACTIONS), st.data())
def test_a_reply_changes_only_its_target_and_never_loses_its_docstring(file, action, data):
    before = file.read_text(encoding="utf-8")
    with tempfile.TemporaryDirectory() as folder:
        project = make(Path(folder), {"m.py": before.encode()})
        functions = [s for s in project.outline("m.py") if s.kind in ("function", "method")]
        target = data.draw(st.sampled_from([s for s in functions if s.name == s.label]))
        step = Step(action, Place(project.root / "m.py", target.label))
        try:
            asker = Asker(Unreliable(data))
            proposal = carry_out(project, asker, Plan((step,)), "handle the result differently")
        except Refused:
            return
    after = proposal.change.files[0].after.decode()
    assert after.startswith(before[: target.start]) and after.endswith(before[target.end :])
    old, new = (docstring_at(each, target.start_line) for each in (before, after))
    assert action is Action.DOCUMENT or old == new


class Faithful:
    """Copies the code that it is shown, but for one line."""

    def __init__(self, old, new):
        self.old, self.new = old, new

    def ask(self, prompt, on_text=None):
        shown = re.search(r"(?s)```\w+\n(.*?)\n```", prompt.messages[-1].content)[1]
        assume(shown.count(self.old) == 1)
        return Reply(shown.replace(self.old, self.new))


@given(st.sampled_from(FILES), st.data())
def test_a_reply_that_changes_one_line_of_a_class_changes_that_line_alone(file, data):
    before = file.read_text(encoding="utf-8")
    lines = before.split("\n")
    tests = [n for n in ast.walk(ast.parse(before)) if isinstance(n, ast.If) and n.col_offset]
    old = lines[data.draw(st.sampled_from(tests)).lineno - 1].strip()
    assume(before.count(old) == 1 and "if " in old)
    new, line = old.replace("if ", "if True and ", 1), before[: before.index(old)].count("\n") + 1
    with tempfile.TemporaryDirectory() as folder:
        project = make(Path(folder), {"m.py": before.encode()})
        around = [s for s in project.outline("m.py") if s.start_line <= line <= s.end_line]
        assume(around)
        plan = Plan((Step(Action.CHANGE, Place(project.root / "m.py", around[0].label)),))
        proposal = carry_out(project, Asker(Faithful(old, new)), plan, f"change `{old}`")
    assert proposal.change.files[0].after.decode() == before.replace(old, new)
