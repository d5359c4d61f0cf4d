import pytest
from support.agent_logs import Claude, pick

from suture.audit import prompts
from suture.errors import SutureError

CALLS = [
    *Claude.shell("cd app && CI=1 npm run check -- --all | grep x"),
    *Claude.shell("uv run pytest -q; .venv/bin/python -m pytest"),
    *Claude.shell('git commit -m "docker; docker build" && cat <<EOF\ndocker ps\nEOF'),
    *Claude.read("a"),
    *Claude.turn("WebFetch"),
]
PROMPT = (
    "# Rules\n\n- Run `pytest`\n  often.\n- Be brief.\n\nShip with:\n\n```sh\ndocker push\n\n```\n"
)


@pytest.fixture
def mined(log, tmp_path):
    def mine(text, **options):
        (tmp_path / "AGENTS.md").write_bytes(text.encode())
        return log(CALLS, prompt=tmp_path / "AGENTS.md", **options)["prompt"]

    return mine


@pytest.mark.parametrize("text", [PROMPT, "\ufeff" + PROMPT.replace("\n", "\r\n")])
def test_each_instruction_has_a_line_a_cost_and_a_count(mined, text):
    found = mined(text)
    entries = [pick(entry, "line", "tokens", "uses") for entry in found["instructions"]]
    assert entries == [(3, 6, 1), (5, 3, None), (7, 9, 0)]
    assert pick(found, "tokens", "unused_tokens", "requests") == (18, 9, 5)
    assert "evidence, not proof" in found["caveat"]


@pytest.mark.parametrize(
    ("instruction", "names"),
    [
        ("Always `npm run check` first.", {"npm run check": 1}),
        ("Never `npm run dev`.", {"npm run dev": 0}),
        ("Use `git commit -m MESSAGE`.", {"git commit": 1}),
        ("Test with `python -m pytest tests/`.", {"python -m pytest": 1}),
        ("Deploy by `./ship.sh`, not docker.", {"ship.sh": 0, "docker": 0}),
        ("Prefer WebFetch to curl.", {"webfetch": 1, "curl": 0}),
        ("Search with `grep`.", {"grep (tool)": 0, "grep (command)": 1}),
        ("Use the read tool.", {"read": 1}),
        ("Use `Glob` for names.", {"glob": 0}),
        ("Read the docs, and read them well.", {}),
        ("Keep `src/app.py`, `user_id`, `x = 1` and `main` tidy.", {}),
    ],
)
def test_tools_and_commands_are_told_from_ordinary_words(mined, instruction, names):
    assert mined(instruction, offered=["Glob", "Grep"])["instructions"][0]["names"] == names


@pytest.mark.parametrize(
    ("content", "words"),
    [(b"\n", "no instructions"), ("a".encode("utf-16"), "UTF-8"), (b"a" * 1_000_001, "too large")],
    ids=["blank", "utf-16", "huge"],
)
def test_a_file_that_is_no_prompt_is_refused(tmp_path, content, words):
    (tmp_path / "a").write_bytes(content)
    with pytest.raises(SutureError, match=words):
        prompts.load(tmp_path / "a")
