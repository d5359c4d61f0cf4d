import pytest

from suture.errors import Refused
from suture.refactor.plan import Plan
from suture.refactor.rename import rename
from suture.source.model import Gate, GateRefused, Op

SHAPES = '''
    __all__ = ["area", "Box"]


    def area(width, height=1):
        """The area.

        :param width: across
        >>> area(width=2)
        2
        """
        return width * height


    class Box:
        def size(self, scale=1):
            return area(2) * scale

        def twice(self) -> "Box":
            return self.size(scale=2)


    class Cube(Box):
        def size(self, scale=1):
            return super().size(scale=scale) * 2


    class Shoe:
        def size(self, scale=1):
            return 43
'''
MAIN = """
    import pkg.shapes
    from pkg import area, shapes as s
    from pkg.shapes import Box, Cube, Shoe, area as surface


    def local(area):
        return area


    def measure(box: Box):
        return box.size(scale=3)


    cube = Cube()
    print(area(width=1), surface(width=2), pkg.shapes.area(3), s.area(4), f"{area(5)} {area(6)}")
    print(local(7), measure(cube), cube.size(), Shoe().size(scale=1), getattr(Box(), "size")())
"""


@pytest.fixture
def shapes(tree):
    init = "from .shapes import *\n"
    return tree.write({"pkg/__init__.py": init, "pkg/shapes.py": SHAPES, "main.py": MAIN})


@pytest.mark.parametrize(
    ("name", "in_shapes", "in_main"),
    [
        ("area", 4, 7),
        ("Box", 4, 3),
        ("Box.size", 4, 3),
        ("Cube.size", 4, 3),
        ("Shoe.size", 1, 1),
        ("area.width", 4, 2),
        ("Box.size.scale", 6, 1),
    ],
)
def test_every_use_is_renamed_and_the_program_does_the_same(shapes, name, in_shapes, in_main):
    printed = shapes.python("main.py")
    shapes.do(rename, "pkg/shapes.py", name, "fresh")
    assert shapes["pkg/shapes.py"].count("fresh") == in_shapes
    assert shapes["main.py"].count("fresh") == in_main
    assert shapes.python("main.py") == printed
    shapes.python("-m", "doctest", "pkg/shapes.py")


def test_one_undo_takes_back_every_file(shapes):
    before = shapes.snapshot()
    assert len(shapes.do(rename, "pkg/shapes.py", "area", "fresh").files) == 2
    shapes.project.undo()
    assert shapes.snapshot() == before


@pytest.mark.parametrize(
    ("name", "new", "said"),
    [
        ("area", "class", "can't be a name"),
        ("area", "two words", "can't be a name"),
        ("area", "area", "already has"),
        ("area", "Box", "already means"),
        ("area", "print", "already means something else at main.py"),
        ("area", "scale", "already means"),
        ("area.width", "height", "already means"),
        ("Box.size", "twice", "Box.twice already exists"),
        ("aera", "fresh", "Nearest: area"),
        ("area.depth", "fresh", "no symbol named"),
    ],
)
def test_a_bad_or_colliding_name_is_refused(shapes, name, new, said):
    before = shapes.snapshot()
    with pytest.raises(Refused, match=said):
        shapes.do(rename, "pkg/shapes.py", name, new)
    assert shapes.snapshot() == before


@pytest.mark.parametrize(
    ("name", "code"),
    [
        ("Box.size", "def f(thing):\n    return thing.size()\n"),
        ("Box.size", "def f(:\n    box.size()\n"),
        ("area.width", "from pkg import area\ndef f(**kw): return area(**kw)\n"),
        ("area", "from pkg import shapes\ndef f(m): return m.area(1)\nall = [shapes]\n"),
    ],
)
def test_a_use_in_doubt_is_listed_and_left_only_if_allowed(shapes, name, code):
    shapes.write({"other.py": code})
    with pytest.raises(GateRefused, match=r"other\.py:2") as refusal:
        shapes.do(rename, "pkg/shapes.py", name, "fresh")
    assert {problem.gate for problem in refusal.value.problems} == {Gate.USES}
    change = shapes.do(rename, "pkg/shapes.py", name, "fresh", allow=[Gate.USES])
    assert "other.py:2" in change.warnings[0]
    assert shapes["other.py"] == code


def test_a_library_method_of_the_same_name_is_left_alone(tree):
    code = "class Box:\n    def get(self): ...\n\nd = {}\nd.get(1)\nBox().get()\n"
    tree.write({"m.py": code}).do(rename, "m.py", "Box.get", "take")
    assert tree["m.py"].endswith("d.get(1)\nBox().take()\n")


@pytest.mark.parametrize("name", ["Job.run", "Job.__len__"])
def test_a_method_that_a_library_or_python_calls_is_refused(tree, name):
    code = "import threading\nclass Job(threading.Thread):\n def run(s): 1\n def __len__(s): 1\n"
    with pytest.raises(GateRefused, match="by that name"):
        tree.write({"m.py": code}).do(rename, "m.py", name, "go")


def test_a_parameter_that_pytest_fills_is_refused(tree):
    with pytest.raises(GateRefused, match="pytest fills"):
        tree.write({"t.py": "def test_a(tmp_path): 1\n"}).do(rename, "t.py", "test_a.tmp_path", "p")


def test_fields_attributes_and_properties_are_renamed(tree):
    code = """
        from dataclasses import dataclass
        @dataclass
        class Point:
            x: int
        class Line:
            def __init__(self, x):
                self.start = Point(x=x)
            @property
            def left(self):
                return self.start.x
            @left.setter
            def left(self, x):
                self.start.x = x
        line = Line(x=1)
        line.left += 1
        print(line.left)
    """
    tree.write({"m.py": code})
    for name, new in [("Point.x", "a"), ("Line.left", "b"), ("Line.start", "c")]:
        tree.do(rename, "m.py", name, new)
    tree.do(rename, "m.py", "Line.__init__.x", "d")
    assert "self.c = Point(a=d)" in tree["m.py"]
    assert "@b.setter" in tree["m.py"]
    assert tree.python("m.py") == "2\n"


def test_names_in_strings_documents_and_stubs_follow(tree):
    files = {
        "m.py": "def go(): 1\n",
        "m.pyi": "def go() -> None: ...\n",
        "t.py": "patch('m.go')\nprint('go', 'other.go')\n",
        "pyproject.toml": '[project.scripts]\ngo = "m:go"\n',
        "README.md": "To go:\n\n    >>> from m import go\n    >>> go()\n",
    }
    tree.write(files).do(rename, "m.py", "go", "run")
    assert tree["m.pyi"] == "def run() -> None: ...\n"
    assert tree["t.py"] == "patch('m.run')\nprint('go', 'other.go')\n"
    assert tree["pyproject.toml"].endswith('go = "m:run"\n')
    assert tree["README.md"] == "To go:\n\n    >>> from m import run\n    >>> run()\n"


def test_encodings_and_line_ends_are_kept(tree):
    latin = "# coding: latin-1\r\nfrom m import go\r\nprint('é', go())".encode("latin-1")
    tree.write({"m.py": b"\xef\xbb\xbfdef go():\r\n\treturn 1\r\n", "u.py": latin})
    tree.do(rename, "m.py", "go", "run")
    assert (tree.root / "m.py").read_bytes() == b"\xef\xbb\xbfdef run():\r\n\treturn 1\r\n"
    assert (tree.root / "u.py").read_bytes() == latin.replace(b"go", b"run")


def test_ignored_files_are_untouched_and_nothing_in_the_project_runs(tree, monkeypatch):
    trap = f"open({str(tree.root / 'ran')!r}, 'w')\n"
    use = "import gi, m\nbox = m.make()\nbox.go()\n"
    files = {
        "m.py": trap + "class Box:\n    def go(self): 1\ndef make(): return Box()\n",
        "gi.py": trap,
        "u.py": use,
        "build/u.py": use,
        ".gitignore": "build/\n",
        "env/pyvenv.cfg": "",
        "env/bin/python": f"#!/bin/sh\ntouch {tree.root}/ran\n",
    }
    tree.write(files)
    (tree.root / "env/bin/python").chmod(0o755)
    monkeypatch.setenv("VIRTUAL_ENV", str(tree.root / "env"))
    monkeypatch.syspath_prepend(tree.root)
    tree.do(rename, "m.py", "Box.go", "run")
    assert tree["u.py"].endswith("box.run()\n")
    assert tree["build/u.py"] == use
    assert not (tree.root / "ran").exists()


def test_a_rename_sees_the_edits_before_it_in_the_same_draft(shapes):
    with shapes.project.editing("test") as draft:
        draft.edit("pkg/shapes.py", Op.INSERT_BEFORE, "area", "def unit():\n    return area(1)")
        rename(draft, "pkg/shapes.py", "area", "fresh")
        rename(draft, "pkg/shapes.py", "Box.size", "bulk")
    assert "return fresh(1)" in shapes["pkg/shapes.py"]
    shapes.python("main.py")


COUNTER = {
    "counter.py": "class Counter:\n    def bump(self):\n        return 1\nold = Counter().gone\n",
    "user.py": "from counter import Counter\n\n\ndef use():\n    return Counter().bump()\n",
}


def test_the_checker_catches_a_use_that_a_rename_missed_beside_an_old_error(tree, monkeypatch):
    monkeypatch.delenv("SUTURE_CHECKERS")
    texts = Plan.texts
    monkeypatch.setattr(Plan, "texts", lambda plan: dict(list(texts(plan).items())[:1]))
    with pytest.raises(GateRefused, match=r"user\.py:5.*no attribute `bump`") as refusal:
        tree.write(COUNTER).do(rename, "counter.py", "Counter.bump", "raise_it")
    assert "gone" not in str(refusal.value)


@pytest.mark.parametrize("order", [1, -1])
def test_an_edit_beside_a_rename_is_checked_in_full(tree, monkeypatch, order):
    monkeypatch.delenv("SUTURE_CHECKERS")
    steps = [
        lambda draft: rename(draft, "counter.py", "Counter.bump", "raise_it"),
        lambda draft: draft.edit("user.py", Op.ADD_STATEMENT, "use", "Counter().invented"),
    ]
    with pytest.raises(GateRefused, match="no attribute `invented`"):
        tree.write(COUNTER).do(lambda draft: [step(draft) for step in steps[::order]])


@pytest.mark.parametrize(
    "text",
    [
        'def f():\n    """Of `which`, which is."""\n    return m.which()\n',
        'def f():\n    """\n    >>> m.which()\n    """\n',
        'CODE = """\ndef f():\n    """\nm.which()\nMORE = """"""\n',
        'A = "one, which is #"; B = m.which is not None  # and which is\n',
        "A = f'''a {1 if\n m.which is None else 2}'''\n",
        "A = 'it\\'s' if m.which is None else \"'''\"\nB = \"'''\"\n",
    ],
)
def test_a_use_is_found_in_a_file_whose_other_mentions_are_in_sentences(tree, text):
    tree.write({"m.py": "def which():\n    return 1\n", "user.py": f"import m\n{text}"})
    tree.do(rename, "m.py", "which", "locate")
    assert tree["user.py"] == "import m\n" + text.replace("m.which", "m.locate")
