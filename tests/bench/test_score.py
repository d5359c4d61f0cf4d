import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.bench import (
    ANSWER,
    FUNCTION,
    GUARD,
    GUARDED,
    HEAD,
    RIGHT,
    SAMPLE,
    TAIL,
    TARGET,
    VALIDATOR,
)

from suture.bench import corpus, score, tools
from suture.transcripts.records import ModelCall, Outcome, ToolCall, ToolResult, User

TASKS = list(RIGHT)
UNMET = {
    "T1": (SAMPLE.source, ANSWER.replace('"end_line": ', '"end_line": 1')),
    "T2": (RIGHT["T2"].replace("ValueError", "TypeError"), ""),
    "T3": (RIGHT["T3"].replace("records is None:", "limit is None:"), ""),
    "T4": (f"{HEAD}def {TARGET}():\n    pass\n{TAIL}", ""),
}


def said(text="", **arguments):
    calls = [ToolCall("1", "apply_edit", arguments)] if arguments else []
    return ModelCall(model="m", purpose="", stop="done", text=text, seconds=0, tool_calls=calls)


@pytest.fixture
def judge(tmp_path):
    def judge(task, source, *records, answer=None):
        (tmp_path / "target.py").write_bytes(source.encode())
        answer = (ANSWER if task == "T1" else "") if answer is None else answer
        return score.score(task, SAMPLE, tmp_path, [*records, Outcome(ok=True, message=answer)])

    return judge


@pytest.mark.parametrize("task", TASKS)
class TestEveryBucketOfEveryTask:
    def test_the_right_answer_is_clean(self, judge, task):
        assert judge(task, RIGHT[task], said(RIGHT[task])) == score.Score(
            True, True, False, "none", []
        )

    def test_a_change_to_another_function_is_correct_but_not_clean(self, judge, task):
        scored = judge(task, RIGHT[task].replace("total = 0", "total = 1", 1), said("made_up()"))
        assert (scored.failure_bucket, scored.correct) == ("wrong_function", True)
        assert (scored.localized, scored.hallucinated) == (False, True)

    def test_a_call_to_an_unknown_name_is_an_invented_symbol(self, judge, task):
        scored = judge(task, RIGHT[task] + "(", said(body="x = check_input(records)"))
        assert (scored.failure_bucket, scored.invented) == ("invented_symbol", ["check_input"])

    def test_a_file_that_does_not_parse_is_broken_whatever_else_changed(self, judge, task):
        assert judge(task, "def (" + RIGHT[task][500:]).failure_bucket == "broken_syntax"

    @pytest.mark.parametrize("extra", ["import os\n", "def helper():\n    pass\n", "# done\n"])
    def test_anything_added_elsewhere_is_scope_creep(self, judge, task, extra):
        scored = judge(task, RIGHT[task] + extra)
        assert (scored.failure_bucket, scored.correct) == ("scope_creep", True)

    def test_a_stray_file_is_scope_creep(self, judge, task, tmp_path):
        (tmp_path / "path").mkdir()
        (tmp_path / "path" / "to.py").write_text("")
        assert judge(task, RIGHT[task]).failure_bucket == "scope_creep"

    def test_a_try_that_misses_the_predicate_is_a_format_error(self, judge, task):
        source, answer = UNMET[task]
        scored = judge(task, source, answer=answer)
        assert (scored.failure_bucket, scored.localized) == ("format_error", True)

    def test_no_edit_and_no_answer_is_giving_up(self, judge, task):
        assert judge(task, SAMPLE.source, answer="").failure_bucket == "gave_up"
        assert judge(task, SAMPLE.source, answer="Done!").failure_bucket == "format_error"

    def test_blank_lines_and_line_ends_do_not_count(self, judge, task):
        spaced = RIGHT[task].replace("\n\n\n", "\n").replace("kept = []\n", "kept = []\n  \n")
        assert judge(task, spaced.replace("\n", "\r\n")).failure_bucket == "none"


@pytest.mark.parametrize(
    ("answer", "correct"),
    [
        (f"Sure {{like this}}:\n```json\n{ANSWER}\n```", True),
        (ANSWER.replace("limit: int, ", "limit:int,\\n  "), True),
        (ANSWER.replace('"signature": "', '"signature": "def ').replace("dict", "dict:"), True),
        (ANSWER.replace(" -> dict", ""), False),
        (ANSWER.replace(f'"name": "{TARGET}"', '"name": "other"'), False),
        (json.dumps(vars(SAMPLE.target) | {"start_line": SAMPLE.target.start_line + 1}), False),
        (ANSWER + '{"name": "on second thoughts"}', False),
        ('{"a":' * 5000, False),
    ],
    ids=range(8),
)
def test_a_report_needs_all_four_fields(judge, answer, correct):
    assert judge("T1", SAMPLE.source, answer=answer).correct is correct


def test_a_question_allows_no_change_even_to_its_target(judge):
    assert judge("T1", RIGHT["T3"]).failure_bucket == "scope_creep"


def test_a_refusal_is_not_an_answer(tmp_path):
    (tmp_path / "target.py").write_text(SAMPLE.source)
    scored = score.score("T3", SAMPLE, tmp_path, [Outcome(ok=False, message="I can't.")])
    assert scored.failure_bucket == "gave_up"


NESTED = "    if strict:\n        if records is None:\n            raise ValueError()\n"


@pytest.mark.parametrize(
    ("task", "middle", "bucket"),
    [
        ("T2", FUNCTION + VALIDATOR.replace(GUARD, NESTED), "none"),
        ("T2", VALIDATOR + FUNCTION, "format_error"),
        ("T2", VALIDATOR, "format_error"),
        ("T2", FUNCTION + VALIDATOR.replace("_100_input", ""), "format_error"),
        ("T2", FUNCTION + VALIDATOR.replace("is None:", "== None:"), "format_error"),
        ("T2", FUNCTION + VALIDATOR.replace(", limit: int, strict: bool", ""), "format_error"),
        ("T2", FUNCTION + VALIDATOR.replace("limit", "most"), "format_error"),
        (
            "T2",
            FUNCTION + VALIDATOR.replace("limit: int, strict", "strict, limit"),
            "format_error",
        ),
        ("T2", FUNCTION + VALIDATOR.replace("strict: bool", "*, strict"), "format_error"),
        ("T2", FUNCTION + VALIDATOR.replace(": int", "").replace(": list", ""), "none"),
        ("T2", FUNCTION + VALIDATOR * 2, "scope_creep"),
        ("T2", FUNCTION + VALIDATOR + "print(1)\n", "scope_creep"),
        ("T3", GUARDED.replace("total = 0", "total = 1"), "format_error"),
        ("T3", GUARDED.replace("strict: bool", "strict=False"), "format_error"),
        ("T3", GUARDED.replace("Process the", "Check the"), "format_error"),
        ("T3", FUNCTION.replace("dict:\n", f"dict:\n{GUARD}"), "format_error"),
        ("T3", FUNCTION.replace("total = 0\n", f"total = 0\n{GUARD}"), "format_error"),
        ("T3", GUARDED.replace(GUARD, f"{GUARD}    else:\n        limit = 0\n"), "format_error"),
        ("T3", GUARDED.replace(GUARD, f"    # Fail early.\n{GUARD}"), "none"),
        ("T3", FUNCTION + GUARDED, "scope_creep"),
        ("T3", GUARDED + VALIDATOR, "scope_creep"),
        ("T4", "x = 1\n", "scope_creep"),
        ("T4", FUNCTION.partition("\n")[2], "wrong_function"),
    ],
    ids=range(23),
)
def test_near_misses_in_the_targets_place(judge, task, middle, bucket):
    assert judge(task, HEAD + middle + TAIL).failure_bucket == bucket


def test_removing_another_function_too_is_not_correct(judge):
    scored = judge("T4", HEAD)
    assert (scored.failure_bucket, scored.correct) == ("wrong_function", False)


def test_a_deleted_file_has_lost_its_functions(tmp_path):
    assert score.score("T4", SAMPLE, tmp_path, []).failure_bucket == "wrong_function"


def test_only_what_the_model_wrote_is_scanned(judge):
    ours = ToolResult(call_id="", name="x", text="from_tool()", error=False, seconds=0)
    assert judge("T4", RIGHT["T4"], User(text="from_prompt()"), ours).invented == []


def test_known_names_are_not_inventions(judge):
    code = f"return(x.items(), isinstance(a), apply_edit(), validate_{TARGET}_input(), mine())"
    escaped = json.dumps({"body": f"x = 1\n{TARGET}(x)\n\tprint(x)"})
    source = RIGHT["T4"] + "def mine():\n    pass\n"
    assert judge("T4", source, said(code), said(escaped)).invented == []
    assert judge("T4", source + "(", said(code)).invented == []
    assert judge("T4", RIGHT["T4"], said(code)).invented == ["mine"]


@given(st.integers(0, 99))
def test_losing_any_line_outside_the_target_is_noticed(tmp_path_factory, index):
    workdir = tmp_path_factory.getbasetemp() / "lost-line"
    workdir.mkdir(exist_ok=True)
    lines = SAMPLE.source.splitlines(keepends=True)
    lost = lines.pop(index)
    (workdir / "target.py").write_text("".join(lines))
    inside = SAMPLE.target.start_line < index + 1 <= SAMPLE.target.end_line
    assert score.score("T3", SAMPLE, workdir, []).localized == (inside or not lost.strip())


def test_a_deletion_among_thousands_of_similar_lines_is_localized(tmp_path):
    sample = corpus.make(3000)
    (tmp_path / "target.py").write_text(sample.source)
    tools.apply_edit(tmp_path / "target.py", "delete", sample.target.name)
    assert score.score("T4", sample, tmp_path, []).failure_bucket == "none"
