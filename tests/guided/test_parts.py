"""No part of a request is dropped: its test, its code or its question."""

import math

import pytest
from support.projects import make

from suture.errors import Refused
from suture.guided.asking import Asker
from suture.guided.pipeline import planned, propose
from suture.models.base import Reply, Token
from suture.models.scripted import ScriptedModel

FILES = {
    "prices.py": 'def net_price(gross):\n    """A count of pence."""\n    return gross / 2\n',
    "till.py": "class Till:\n    def add(self, n):\n        return n\n",
    "README.md": "# Shop\n",
}


def said(text, chance=1.0, more=0.001):
    """A reply of that `chance`, after which the model went on with the chance `more`."""
    first = text.partition(",")[0]
    return Reply(
        text, tokens=(Token(first, math.log(chance), {}), Token("", 0, {";": math.log(more)}))
    )


@pytest.fixture
def steps(tmp_path):
    def read(request, *replies):
        project, read.model = make(tmp_path, FILES), ScriptedModel(replies)
        plan = planned(project, project.draft(), Asker(read.model), request)
        assert not read.model.replies
        return [(step.describe(), step.place.path.name) for step in plan.steps]

    return read


CHANGE, TEST = ("change net_price", "prices.py"), ("create test_prices.py", "test_prices.py")


@pytest.mark.parametrize(
    ("replies", "expected"),
    [
        ([said("edit net_price", more=0.3), said("code, test")], [CHANGE, TEST]),
        ([said("edit net_price", more=0.3), said("code, test", chance=0.4)], [CHANGE]),
        ([said("edit net_price", more=0.3), said("code")], [CHANGE]),
        ([said("edit net_price")], [CHANGE]),
        ([said("test net_price"), said("test")], [TEST]),
    ],
)
def test_a_plan_gains_the_part_that_a_second_reading_finds(steps, replies, expected):
    assert steps("net_price should round", *replies) == expected


@pytest.mark.parametrize(
    ("plan", "parts"), [("edit README.md", "docs"), ("test net_price", "test")]
)
def test_a_plan_that_may_lack_its_code_is_left_to_the_user(steps, plan, parts):
    with pytest.raises(Refused, match="code too"):
        steps("net_price gives less than README.md says", said(plan), said(f"code, {parts}"))


def test_the_sentences_before_a_test_are_read_again_alone(steps):
    replies = said("test net_price"), said("test"), said("code, test"), "edit net_price"
    assert steps("net_price should round. Add a test", *replies) == [CHANGE, TEST]
    assert steps.model.prompts[-1].messages[-1].content.endswith("net_price should round.")


def torn(word, code):
    """A reading of a request's parts, which gave code this chance."""
    return Reply(word, tokens=(Token(word, math.log(1 - code), {"code": math.log(code)}),))


def test_beside_a_lone_test_a_smaller_chance_of_code_is_a_doubt(steps):
    with pytest.raises(Refused, match="code too"):
        steps("net_price fails for 0", said("test net_price"), torn("test", 0.35))


def test_a_last_clause_that_asks_for_a_test_gets_one(steps):
    replies = said("edit net_price"), said("test"), said("code, test", 0.6), "add"
    assert steps("net_price should round, and prove it", *replies) == [CHANGE, TEST]


def test_a_new_test_is_no_update_of_the_old_ones(steps):
    replies = said("edit net_price"), said("test"), said("code, test"), "change"
    with pytest.raises(Refused, match="update old tests"):
        steps("net_price should round; fix its tests", *replies)


@pytest.mark.parametrize("asked", ["net_price(1, 2) fails", "net_price should say 'No. Never'"])
def test_a_mark_inside_brackets_or_quotes_ends_no_clause(steps, asked):
    assert steps(asked, said("edit net_price")) == [CHANGE]


BOTH, NOTED = said("edit net_price; edit README.md"), "README.md: net_price rounds now"


def test_a_change_that_a_request_only_reports_is_not_made(steps):
    assert steps(NOTED, BOTH, torn("docs", 0.01)) == [("change README.md", "README.md")]
    with pytest.raises(Refused, match=r"for README\.md alone"):
        steps(NOTED, BOTH, torn("docs", 0.15))
    assert CHANGE in steps(NOTED, BOTH, torn("docs", 0.4))


def test_the_writer_of_the_code_is_not_told_of_the_document(run):
    readings = BOTH, said("docs"), said("code, docs")
    written = "def net_price(gross):\n    return gross // 2", "add", "It rounds."
    made = run(FILES, "net_price should round. Say so in README.md", *readings, *written)
    assert run.asked(3).endswith("Request: net_price should round.")
    assert "//" in made["prices.py"] and made["README.md"].endswith("It rounds.\n")


def test_a_question_beside_an_edit_is_answered(tmp_path):
    replies = "edit net_price; explain Till", "def net_price(gross):\n    return 1", "It adds."
    request = "net_price should give 1. And say what Till does"
    proposal = propose(make(tmp_path, FILES), ScriptedModel(replies), request)
    assert proposal.change and proposal.answer.endswith("It adds.")


def test_a_called_name_is_new_though_a_sentence_has_that_word(steps):
    steps("give Till count(n)", "add method Till.count")
    assert "Not in the code: count" in steps.model.prompts[0].messages[-1].content


def test_a_function_goes_in_the_named_file_and_not_beside_a_method(steps):
    plan = steps("add half(n) to prices.py, like Till.add", "add function half after add")
    assert plan == [("add half", "prices.py")]


@pytest.mark.parametrize(
    ("source", "old", "statement"),
    [
        ("export function twice(n) {}", "import t from 't';", 'import { twice } from "../m.js";'),
        (
            "export const twice = (n) => n;",
            "import { a } from '../m';",
            "import { a, twice } from '../m';",
        ),
        (
            "function twice(n) {}\nexports.twice = twice;",
            "const t = require('t');",
            'const { twice } = require("../m.js");',
        ),
    ],
)
def test_a_javascript_test_gets_the_import_of_what_it_tests(run, source, old, statement):
    files = {"m.js": f"{source}\n", "test/m.test.js": f"{old}\n\nit('a', () => 1);\n"}
    reply = "b', () => twice(1));\nimport { twice } from './nowhere';"
    made = run(files, "cover twice()", "test twice", reply)["m.test.js"]
    assert statement in made and "nowhere" not in made


def test_a_new_javascript_file_of_tests_takes_the_imports_that_it_needs_from_another(run):
    other = 'import { it } from "node:test";\nimport { a } from "../a.js";\n\nit("a", () => a);\n'
    files = {"m.js": "export function twice(n) {}\n", "test/a.test.js": other}
    made = run(files, "cover twice()", "test twice", 'b", () => {\n  twice(1);\n});\n\nrun();')
    imports = 'import { twice } from "../m.js";\nimport { it } from "node:test";\n'
    assert made == {"m.test.js": f'{imports}\nit("b", () => {{\n  twice(1);\n}});\n'}


def test_a_class_that_the_reader_made_up_is_not_reported_as_missing(steps):
    plan = "edit net_price; add method Stack.round"
    assert steps("net_price should round", plan) == [CHANGE]


@pytest.mark.parametrize("line", ["add constant SIZE to Till", "add constant SIZE in Till"])
def test_a_constant_joins_the_class_that_its_line_gives(steps, line):
    assert steps("add SIZE = 9 to Till", line) == [("add Till.SIZE", "till.py")]


def test_a_step_that_is_passed_over_is_remembered_when_the_code_is_planned_apart(tmp_path):
    replies = said("test net_price; edit x"), said("test"), said("code, test"), "edit net_price"
    project, asker = make(tmp_path, FILES), Asker(ScriptedModel(replies))
    plan = planned(project, project.draft(), asker, "net_price should round. Add a test")
    assert plan.passed_over == ("edit x",) and len(plan.steps) == 2
