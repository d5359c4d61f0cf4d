"""What a plain word of a request means, and the replies that don't do what it says."""

import pytest
from support.projects import make
from support.replies import sure

from suture.errors import Refused
from suture.guided.pipeline import propose
from suture.guided.write import Declined
from suture.models.scripted import ScriptedModel

FILES = {"m.py": "def total(prices):\n    return sum(prices)\n\n\nRATE = 1\n"}


def test_a_torn_rename_is_declined_only_if_the_request_speaks_of_other_code(run):
    replies = "rename RATE to FEE", sure("rename", 0.8)
    assert "FEE = 1" in run(FILES, "RATE -> FEE", *replies)["m.py"]
    with pytest.raises(Refused, match="isn't certain that the request is to rename RATE"):
        run(FILES, "replace RATE with FEE in total()", *replies)


CHECKED = "def put(box, n):\n    if n < 1:\n        raise ValueError(n)\n    box.append(n)\n"
CUT = CHECKED.replace("Value", "Type").removesuffix("    box.append(n)\n")


@pytest.mark.parametrize("second", [CHECKED.replace("Value", "Type"), CUT])
def test_a_reply_that_breaks_off_after_its_change_goes_back_once(run, second):
    files = {"m.py": f"{CHECKED}\n\nRATE = 1\n"}
    made = run(files, "put() should raise TypeError", "edit put", CUT, second)
    assert made == {"m.py": f"{second}\n\nRATE = 1\n"}
    assert "left out" in run.asked(2)


def test_a_last_line_that_the_request_speaks_of_goes_at_once(run):
    files = {"m.py": f"{CHECKED}\n\nRATE = 1\n"}
    assert run(files, "put() must not append", "edit put", CUT)["m.py"].startswith(f"{CUT}\n")


STORE = """\
class Store:
    def receive(self, n):
        self.count += n

    def ship(self, n):
        if n > self.count:
            raise ValueError("too many")
        self.count -= n
"""


def test_an_ordinary_word_that_names_a_method_outweighs_the_search(run):
    files, new = {"m.py": STORE, "n.py": ""}, "def receive(self, n):\n    self.count += abs(n)"
    asked = "receive should raise ValueError for too many"
    made = run(files, asked, sure("name", 0.97), "edit Store.receive; edit Store.ship", new)
    assert made == {"m.py": STORE.replace("+= n", "+= abs(n)")}
    with pytest.raises(Refused, match="doesn't seem to ask"):
        run(files, asked, sure("name", 0.7), "nothing")
    assert "Store.receive" not in run.asked(1)


def test_a_function_that_takes_self_outside_a_class_is_doubted(run):
    files = {"m.py": f"{STORE}\n\ndef size(store):\n    return store.count\n"}
    replies = "edit size", *["def size(self):\n    return self.count"] * 3
    with pytest.raises(Declined, match="size takes self, but is in no class"):
        run(files, "make size() a method", *replies)


def test_a_word_that_is_no_definition_means_the_only_code_that_has_it(run):
    files = {**FILES, "app.js": "serve();\napp.listen(80);\n"}
    new = "serve();\napp.listen(8080);\n"
    assert run(files, "listen on 8080", "edit listen", new) == {"app.js": new}
    with pytest.raises(Refused, match="doesn't seem to ask"):
        run({**files, "b.js": "b.listen(1);\n"}, "listen on 8080", "edit listen", "nothing")


@pytest.mark.parametrize("verb", ["add", "append"])
@pytest.mark.parametrize("secret", [{}, {".env": "KEY=hunter2\n"}])
def test_a_files_name_can_be_the_text_for_another(run, verb, secret):
    files = {".gitignore": "build\n", **secret}
    replies = *(() if secret else ["contents"]), f"{verb} .env to .gitignore", ".env"
    made = run(files, "add .env to .gitignore", *replies)
    assert made == {".gitignore": "build\n.env\n"}
    assert "hunter2" not in str(run.model.prompts)


@pytest.mark.parametrize("plan", ["edit .env", "explain .env", "edit a.txt; append .env"])
def test_a_private_file_beside_a_public_one_is_still_never_shown(run, plan):
    with pytest.raises(Refused, match=r"git ignores \.env, or it may hold credentials"):
        run({"a.txt": "x\n", ".env": "KEY=hunter2\n"}, "copy a.txt into .env", plan)
    assert "hunter2" not in str(run.model.prompts)


def test_a_key_of_a_named_file_is_not_called_a_missing_definition(run):
    files = {**FILES, "a.toml": "cache = 1\nweb = 2\n"}
    replies = "delete cache", "edit a.toml", "web = 2", "delete"
    assert run(files, "remove cache from a.toml", *replies) == {"a.toml": "web = 2\n"}


def test_a_field_of_a_named_class_is_named_by_its_word(run):
    files = {"m.py": "class User:\n    name: str\n    tags: list\n"}
    made = run(files, "remove tags from User", "delete User.tags", "delete")
    assert made == {"m.py": "class User:\n    name: str\n"}


def test_a_command_about_no_known_name_may_follow_up(tmp_path):
    project = make(tmp_path, FILES)
    with project.editing("add FEE") as draft:
        draft.write("m.py", draft.text("m.py") + "FEE = 2\n")
    assert propose(project, ScriptedModel([]), "delete FEE").change
    with pytest.raises(Refused, match="doesn't name FEE"):
        propose(project, ScriptedModel(["back", "delete FEE", "delete"]), "delete it")


def test_a_guard_on_a_property_is_one_on_its_class(run):
    code = "class Box:\n    def __init__(self, size):\n%s        self._size = size\n\n"
    code += "    @property\n    def size(self):\n        return self._size\n\n\nN = 1\n"
    replies = "guard Box.size", " size < 0:\n    raise ValueError(size)"
    made = run({"m.py": code % "", "n.py": ""}, "Box: ValueError for a negative size", *replies)
    assert made == {"m.py": code % "        if size < 0:\n            raise ValueError(size)\n"}


@pytest.mark.parametrize(("asked", "kind"), [("one more", "list"), ("use List", "List")])
def test_a_file_s_own_spelling_of_a_type_is_kept_unless_the_request_has_another(run, asked, kind):
    old = "def size(xs: list[int]):\n    return len(xs)\n\n\nRATE = 1\n"
    reply = "def size(xs: List[int]):\n    return len(xs) + 1"
    made = run({"m.py": old}, f"size(): {asked}", "edit size", reply)["m.py"]
    assert f"xs: {kind}[int]" in made and ("typing" in made) == (kind == "List")


def test_a_class_s_member_is_not_a_function_in_a_folder_of_that_name(run):
    files = {"store/m.py": STORE, "store/util.py": "def ship(n):\n    return n\n"}
    new = "def ship(self, n):\n    self.count -= n + 1"
    run(files, "Store.ship always takes one more", "edit Store.ship", new, "change")
    assert run.asked(0).startswith("method Store.ship(n)\nRequest")


def test_a_script_s_block_goes_only_if_the_model_is_sure_that_it_should(run):
    block = "if RATE:\n    print(1)\n    print(2)\n"
    files, plan = {"m.py": f"RATE = 1\nprint(0)\n{block}", "n.py": ""}, "edit m.py"
    rest = files["m.py"].removesuffix(block)
    assert run(files, "m.py: no if", plan, rest, sure("delete", 0.95)) == {"m.py": rest}
    with pytest.raises(Declined, match="left out, and should stay: if RATE"):
        run(files, "m.py: skip the if", plan, rest, sure("delete", 0.6), rest, rest)
