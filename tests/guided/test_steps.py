"""Plans whose later steps build on their earlier ones."""

import pytest
from support.projects import make

from suture.errors import Refused
from suture.guided.asking import Asker
from suture.guided.pipeline import planned
from suture.models.scripted import ScriptedModel

FILES = {
    "prices.py": """
        def net_price(gross):
            return gross / 2


        def old_total(items):
            return sum(items)


        class ShopCart:
            def put_in(self, item):
                return item
    """,
    "words.py": "def pad_text(text):\n    return text\n\n\ndef cut_text(text):\n    return ''\n",
    "test_prices.py": "from prices import net_price\n\n\ndef test_net():\n    net_price(2)\n",
    "__init__.py": "",
    "README.md": "# Shop\n",
}
NEW = "def to_slug(text):\n    return text.lower()"


@pytest.fixture
def steps(tmp_path):
    def described(request, *replies):
        project = make(tmp_path, FILES)
        plan = planned(project, project.draft(), Asker(ScriptedModel(replies)), request)
        assert not plan.passed_over
        return [(step.describe(), step.place.path.name) for step in plan.steps]

    return described


@pytest.mark.parametrize(
    "other", ["test to_slug", "append test_prices.py", "append README.md", "edit README.md"]
)
@pytest.mark.parametrize("form", ["{}; add function to_slug", "add function to_slug; {}"])
def test_new_code_goes_in_no_file_that_is_named_for_another_step(steps, other, form):
    file = "README.md" if "README" in other else "test_prices.py"
    replies = [*("edit", "change") * ("test" in file), form.format(other)]
    plan = steps(f"add to_slug, which uses pad_text, and update {file}", *replies)
    assert ("add to_slug", "words.py") in plan
    assert {name for _, name in plan} == {"words.py", file}


def test_with_only_a_document_named_the_home_of_new_code_is_unclear(steps):
    with pytest.raises(Refused, match="which file"):
        steps("add to_slug, and note it in README.md", "add function to_slug; append README.md")


def test_each_new_definition_goes_in_the_file_that_its_step_gives(steps):
    plan = "add function to_slug to words.py; add function add_tax to prices.py"
    assert steps(plan, plan) == [("add to_slug", "words.py"), ("add add_tax", "prices.py")]


def test_type_hints_for_two_files_reach_both(steps):
    plan = steps(
        "types for words.py and prices.py", "annotate words.py; annotate prices.py", "types"
    )
    assert {name for _, name in plan} == {"words.py", "prices.py"}


def test_a_definition_that_is_deleted_and_added_is_rewritten(steps):
    replies = "delete old_total; add function old_total", "delete"
    assert steps("replace old_total", *replies) == [("change old_total", "prices.py")]


def test_a_new_method_can_be_documented_by_its_short_name(steps):
    plan = steps("give ShopCart wipe(), with docs", "add method ShopCart.wipe; document wipe")
    assert plan[1] == ("document ShopCart.wipe", "prices.py")


def test_a_test_is_written_after_the_new_code_with_that_in_view(run):
    replies = "test to_slug; add function to_slug", NEW, "    assert to_slug('A')"
    made = run(FILES, "add to_slug to words.py, and test it", *replies)
    assert "def to_slug(text):" in run.asked(2).partition("to_slug, from ")[2]
    assert "words import to_slug\n" in made["test_words.py"]


def test_a_test_is_shown_the_code_as_the_request_changes_it(run):
    changed = "def net_price(gross):\n    return gross / 4"
    replies = "test net_price; edit net_price", changed, "    assert net_price(4) == 1"
    run(FILES, "net_price gives a quarter; test that", *replies)
    assert changed in run.asked(2)


def test_each_of_two_functions_gets_its_test(run):
    half, both = "    assert net_price(4) == 2", "def test_sum():\n    assert old_total([1])"
    replies = "test net_price; test old_total", half, f"{half}\n\ndef old_total(a): ...\n{both}"
    made = run(FILES, "cover net_price and old_total", *replies)["test_prices.py"]
    assert made.endswith(f"def test_net_price():\n{half}\n\n\n{both}\n")
    assert "The new test doesn't use old_total." in run.asked(2)


def test_a_new_test_takes_no_name_that_is_there_and_no_self(run):
    files = {**FILES, "test_prices.py": "def test_net_price():\n    pass\n"}
    made = run(files, "cover net_price", "test net_price", "half(self):\n    assert net_price(4)")
    assert "def test_net_price_half():" in made["test_prices.py"]


def test_a_test_in_any_language_may_not_bring_its_own_copy_of_the_code(run):
    code, test = "export function twice(n) {\n  return 2 * n;\n}", 'b", () => twice(1));'
    files = {"m.js": code, "m.test.js": 'import { twice } from "./m.js";\n\nit("a", () => 1);\n'}
    made = run(files, "cover twice()", "test twice", f"{test}\n{code}", test)
    assert "function" not in made["m.test.js"]


def test_a_new_file_of_tests_is_shown_one_beside_it(run):
    run(FILES, "cover pad_text", "test pad_text", "    assert pad_text('a')")
    assert "def test_net():" in run.asked(1)


@pytest.mark.parametrize("line", ["list to_slug in README.md", "add to_slug to README.md"])
def test_a_document_is_told_what_was_done_and_shown_no_diff(run, line):
    replies = f"add function to_slug; {line}", NEW, "add", "See to_slug."
    made = run(FILES, "add to_slug to words.py, and list it in README.md", *replies)
    assert made["README.md"].endswith("See to_slug.\n")
    assert "Done in the code: add to_slug." in run.asked(3)
    assert "In the code: def to_slug(" in run.asked(3) and "lower" not in run.asked(3)


def test_a_file_that_the_request_names_beats_a_neighbour_that_it_does_not(steps):
    plan = steps("add to_slug to words.py", "add function to_slug after old_total")
    assert plan == [("add to_slug", "words.py")]


def test_a_plain_word_is_a_new_name_if_the_model_reads_it_so(steps):
    plan = steps("rename pad_text to fill everywhere", "rename pad_text to fill", "rename", "name")
    assert plan == [("rename pad_text to fill", "words.py")]


def test_new_code_can_follow_code_that_is_new_itself(run):
    plan = "add function to_slug after pad_text; add function to_key after to_slug"
    text = run(FILES, plan, plan, NEW, NEW.replace("slug", "key"))["words.py"]
    assert text.index("pad_text") < text.index("to_slug") < text.index("to_key") < text.index("cut")


def test_a_new_file_s_function_can_be_exported(run):
    plan = "create geo.py; export dist_of from __init__.py"
    made = run(FILES, plan, plan, "def dist_of(a):\n    return a")
    assert "geo import dist_of" in made["__init__.py"]


@pytest.mark.parametrize(
    ("then", "reply", "expected"),
    [
        ("add function to_slug after fill_text", NEW, "return text\n\n\ndef to_slug("),
        ("add function pad_text", NEW.replace("to_slug", "pad_text"), "\ndef pad_text(text):\n"),
        ("test fill_text", "    assert fill_text('a')", "import fill_text\n"),
    ],
)
def test_a_step_can_build_on_a_rename(run, then, reply, expected):
    plan = f"rename pad_text to fill_text; {then}"
    made = run(FILES, plan, plan, "rename", reply)
    assert "def fill_text(" in made["words.py"]
    assert expected in "".join(made.values())


def test_a_renamed_class_can_gain_a_method(run):
    plan = "rename ShopCart to ShopBag; add method ShopBag.wipe"
    made = run(FILES, plan, plan, "rename", "def wipe(self):\n    return 0")["prices.py"]
    assert made.partition("class ShopBag:")[2].endswith("    def wipe(self):\n        return 0\n")


DOCUMENTED = {"m.py": 'def net_price(gross):\n    """Half."""\n    return gross / 2\n'}


@pytest.mark.parametrize(
    ("first", "replies"),
    [
        ("edit net_price", ["def net_price(gross, by=2):\n    return gross / by"]),
        ("rename net_price to bare_price", ["rename"]),
    ],
)
def test_an_old_docstring_is_reworded_though_its_signature_has_changed(run, first, replies):
    plan = f"{first}; document net_price"
    assert '"""A share."""' in run(DOCUMENTED, plan, plan, *replies, "A share.")["m.py"]


def test_a_new_function_that_comes_with_a_docstring_gets_no_second(run):
    plan = "add function to_slug; document to_slug"
    reply = 'def to_slug(text):\n    """Low."""\n    return 1'
    assert '"""Low."""' in run(FILES, f"{plan} in words.py", plan, reply)["words.py"]


def test_type_hints_for_all_pass_over_only_what_has_them_all(run):
    files = {"m.py": "def a(x: int) -> int:\n    return x\n\n\ndef b(y) -> int:\n    return y\n"}
    made = run(files, "hints for all", "annotate *", "types", "(y: int) -> int")
    assert made["m.py"] == files["m.py"].replace("(y)", "(y: int)")


def test_a_selection_does_not_swallow_the_step_for_a_document(run):
    replies = (
        "edit pad_text; edit README.md",
        "def pad_text(text):\n    return 1",
        "add",
        "It is 1.",
    )
    made = run(FILES, "give 1, and say so in README.md", *replies, at=("words.py", 1, 2))
    assert set(made) == {"words.py", "README.md"}


def test_a_test_that_is_planned_as_a_function_joins_the_tests(steps):
    plan = steps("cover net_price", "add function test_net_price")
    assert plan == [("add to test_prices.py", "test_prices.py")]


@pytest.mark.parametrize("verb", ["rename", "copy"])
def test_no_document_is_made_up_for_a_step_that_is_impossible(steps, verb):
    line = f"{verb} README.md to GUIDE.md"
    with pytest.raises(Refused):
        steps(f"please {line}", "contents", line, "nothing")
