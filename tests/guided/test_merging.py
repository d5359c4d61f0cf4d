"""A sound reply becomes exactly the edit that it makes, whatever the model wasn't shown."""

import pytest

from suture.errors import Refused
from suture.guided.excerpt import Excerpt
from suture.source.search.request import Request

STEPS = "".join(f"        self.step_{n}()\n" for n in range(30))
OTHERS = "".join(f"\n    def other_{n}(self):\n        return {n}\n" for n in range(20))
LONG = f"    def run(self):\n{STEPS}        self.wait(5)\n{STEPS.replace('step', 'undo')}"


def merged(source, reply, language="Python"):
    return Excerpt(source, language).merged(reply)


def test_a_comment_stays_in_the_body_when_the_signature_changes_too():
    old = "def size(items):\n    # Lazy.\n    return sum(1 for _ in items)"
    new = "def size(items, test=bool):\n    # Lazy.\n    return sum(map(test, items))"
    assert merged(old, new.replace("    # Lazy.\n", "")) == new


def test_comments_and_gaps_stay_between_lines_that_are_all_rewritten():
    old = "def f(a):\n    # One.\n    x = load(a)\n\n    # Two.\n    return save(x)"
    reply = "def f(a):\n    y = load(a, 1)\n    check()\n    return save(y)"
    assert merged(old, reply) == (
        "def f(a):\n    # One.\n    y = load(a, 1)\n    check()\n\n    # Two.\n    return save(y)"
    )


def test_a_line_that_moves_takes_its_comment_along():
    old = "def f():\n    # First of all.\n    lock()\n    read()\n    write()"
    made = merged(old, "def f():\n    read()\n    write()\n    lock()")
    assert made == "def f():\n    read()\n    write()\n    # First of all.\n    lock()"


def test_a_comment_outlives_the_block_that_is_taken_from_around_its_code():
    old = "def f():\n    # Why.\n    if OLD:\n        audit()\n    return 1"
    made = merged(old, "def f():\n    audit()\n    return 1")
    assert made == "def f():\n    # Why.\n    audit()\n    return 1"


def test_a_deleted_line_takes_its_comment_and_leaves_its_gap():
    old = "def f():\n    a()\n    # Noisy.\n    log()\n    b()\n\n    c()\n    d()"
    assert (
        merged(old, "def f():\n    a()\n    b()\n    d()")
        == "def f():\n    a()\n    b()\n\n    d()"
    )


@pytest.mark.parametrize(
    ("language", "old"),
    [
        ("Python", '    def usage(self):\n        return """Usage:\n  -a\n# not a comment\n"""'),
        ("JavaScript", "  usage() {\n    return `Usage:\n  -a\n// not a comment\n`;\n  }"),
    ],
)
def test_a_line_that_joins_a_long_string_is_not_indented(language, old):
    part = Excerpt(old, language)
    assert "not a comment" in part.text
    assert part.merged(part.text.replace("-a", "-a\n  -b")) == old.replace("-a", "-a\n  -b")


def test_a_part_of_a_long_string_is_shown_with_its_quotes():
    text = "".join(f"  line {n}\n" for n in range(40))
    part = Excerpt(
        f'PAGE = """\n{text}    grey\n{text}"""', "Python", about=Request("grey"), budget=9
    )
    assert part.text.endswith('...\n"""')
    assert part.merged(part.text.replace("grey", "gray")) == part.source.replace("grey", "gray")


@pytest.mark.parametrize("name", ["#fail", "fail"])
def test_a_method_is_taken_whole_though_it_is_private_or_a_string_in_it_ends_at_the_margin(
    run, name
):
    source = f"class A {{\n  {name}(x) {{\n    log(`Bad:\n${{x}}`);\n    return 1;\n  }}\n}}\n"
    reply = f"{name}(x) {{\n    log(`Bad:\n${{x}}`);\n    return 2;\n}}"
    made = run({"a.js": source}, f"{name} should return 2", f"edit A.{name}", reply)
    assert made["a.js"] == source.replace("return 1", "return 2")


def test_a_private_method_is_named_by_its_name(run):
    source = "class A {\n  #old() {}\n\n  run() {}\n}\n"
    made = run({"a.js": source}, "#old can go", "delete A.#old", "delete")
    assert made["a.js"] == "class A {\n  run() {}\n}\n"


def test_a_method_that_is_shown_in_part_with_its_class_keeps_what_was_folded(run):
    source = f"class Job:\n{LONG}{OTHERS}"
    shown = Excerpt(source, "Python", about=Request("`wait(5)`"), budget=60).text
    made = run({"m.py": source}, "Job: not `wait(5)`", "edit Job", shown.replace("(5)", "(9)"))
    assert shown in run.asked(1) and made["m.py"] == source.replace("(5)", "(9)")


def test_a_part_of_a_method_does_not_replace_all_of_it(run):
    reply = "class Job:\n    def run(self):\n        self.wait(9)"
    files = {"m.py": f"class Job:\n{LONG}{OTHERS}"}
    with pytest.raises(Refused, match="should stay"):
        run(files, "Job: not `wait(5)`", "edit Job", reply, reply, "No.")


def test_a_long_function_that_is_shown_with_its_file_is_merged_whole(run):
    steps = "".join(f"    print({n})\n" for n in range(20))
    source = f"def main():\n{steps}    print('late')\n{steps.replace('print(', 'print(-')}"
    made = run(
        {"m.py": source},
        "what is late is due",
        "edit main",
        source.replace("late", "due"),
        "change",
    )
    assert made["m.py"] == source.replace("late", "due")


def test_a_character_that_becomes_a_string_is_a_change(run):
    old = "class A {\n    Object end() {\n        log(1);\n        return ';';\n    }\n}\n"
    reply = 'Object end() {\n    log(2);\n    return ";";\n}'
    made = run({"A.java": old}, "end() should log 2 and give a string", "edit A.end", reply)
    assert made["A.java"] == old.replace("1", "2").replace("'", '"')
