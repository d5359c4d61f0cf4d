"""The server's side of a preview, and its questions. `test_vscode.py` has the client's."""

import os
from unittest import mock

import pytest
from support.lsp_client import ABLE, Client
from support.scripted_lsp import Script

SHOP = "def tax(price):\n    net = price\n    net += 0\n    return net\n"
DOUBLED = SHOP.replace("return net", "return net * 2")
ACCEPT = {"action": "accept"}


@pytest.fixture(scope="module")
def session(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lsp")
    window = {**ABLE["window"], "showMessage": {}}
    able = {**ABLE, "window": window, "experimental": {"sutureReview": True}}
    kept = {key: value for key, value in os.environ.items() if not key.startswith("SUTURE_")}
    own = {"HOME": str(folder), "SUTURE_HOME": str(folder / "home")}
    with mock.patch.dict(os.environ, kept | own, clear=True):
        client = Client(Script(folder).command, folder, able=able)
    yield client, Script(folder)
    assert client.close() == 0


@pytest.fixture
def editor(session):
    for heard in (session[0].messages, session[0].questions):
        heard.clear()
    (session[1].folder / "asked.jsonl").unlink(missing_ok=True)
    (session[1].folder / "plan").unlink(missing_ok=True)
    return session[0]


@pytest.fixture
def review(session, editor, root):
    def run(replies, answers):
        session[1].writes(*(it.rstrip() for it in replies))
        editor.answers = list(answers)
        editor.type(root / "shop.py", SHOP)
        editor.command("suture.edit", root / "shop.py", 1, 4, instruction="double it")
        ending = editor.finish()
        assert editor.answers == []
        return ending, editor.text(root / "shop.py")

    return run


def test_a_rejected_edit_changes_nothing_and_needs_no_message(review, editor):
    assert review([DOUBLED], [{"action": "reject"}]) == ("Rejected", SHOP)
    assert review([DOUBLED], [{**ACCEPT, "leftOut": [0]}]) == ("Rejected", SHOP)
    assert editor.messages == []


def test_a_part_lands_only_if_it_passes_the_gates_alone(review, editor):
    first = SHOP.replace("    net = price", "    rate = 2\n    net = price + rate")
    both = first.replace("return net", "return net * rate")
    answers = [{**ACCEPT, "leftOut": [0]}, {**ACCEPT, "leftOut": [1]}]
    assert review([both], answers) == ("Done", first)
    assert "rate is not defined" in editor.questions[1]["notes"][0]
    assert editor.questions[1]["leftOut"] == [0]


def test_another_candidate_is_sampled_and_new_and_the_first_is_kept(review, editor, session):
    other = SHOP.replace("return net", "return net + net")
    answers = [{"action": it} for it in ("next", "next", "previous", "accept")]
    assert review([DOUBLED, DOUBLED, other], answers) == ("Done", DOUBLED)
    shown = [(it["candidate"], it["candidates"]) for it in editor.questions]
    assert shown == [(1, 1), (2, 2), (2, 2), (1, 2)]
    assert "no other edit" in editor.questions[2]["notes"][0]
    assert [it["temperature"] > 0 for it in session[1].asked()[:2]] == [False, True]


def test_a_hint_reaches_the_model_and_a_retry_that_fails_loses_nothing(review, editor, session):
    answers = [{"action": "retry", "hint": "use a shift"}, ACCEPT]
    assert review([DOUBLED, DOUBLED.replace("2", "unheard_of")], answers) == ("Done", DOUBLED)
    assert "use a shift" in session[1].asked()[1]["text"]
    assert "unheard_of" in editor.questions[1]["notes"][0]


@pytest.mark.parametrize(("answer", "ending"), [({"title": "Yes"}, "Done"), (None, "No edit")])
def test_the_editor_asks_did_you_mean(editor, session, root, answer, ending):
    (root / "shop.py").write_text(SHOP)
    (session[1].folder / "plan").write_text("rename with_taxx to gross")
    editor.type(root / "shop.py", SHOP.replace("tax", "with_tax"))
    editor.answers = [answer, ACCEPT]
    editor.command("suture.edit", root, 1, 4, range=None, instruction="rename with_taxx to gross")
    assert editor.finish() == ending
    assert "with_tax?" in editor.questions[0]["message"]
    assert ("gross" in editor.text(root / "shop.py")) == bool(answer)
    assert ("not saved" if answer else "with_taxx") in editor.message()


def test_with_the_run_setting_a_new_crash_is_shown_with_the_diff(review, editor, session):
    file = session[1].folder / "home/config/settings.toml"
    file.parent.mkdir(exist_ok=True)
    file.write_text("run = true\n")
    try:
        review([DOUBLED.replace("* 2", "/ (net - net)"), "tax(3)"], [{"action": "reject"}])
    finally:
        file.unlink()
    assert "ZeroDivisionError" in editor.questions[0]["notes"][0]
