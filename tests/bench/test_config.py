import json
from collections import Counter
from pathlib import Path

import pytest

from suture.bench import config, plan, tasks
from suture.errors import SutureError

EXPERIMENT = Path(__file__).parents[2] / "experiment"
COMMENTED = """{
  "model": "gemma4:latest",
  "ollama_url": "http://localhost:11434",
  "conditions": [
    "control",   // Raw Prompt
    "structure", // One-Shot Structured
    "tools_raw", // Raw Line-Editing Loop
    "aider",     // Standard Agent (Aider)
    "harness"    // Structured Specialist Harness
  ],
  "sizes": [100, 1000, 10000],
  "repeats": 3,
  "max_turns": 10,
  "aider_exe": "path/to/aider",
  "num_ctx": {"100": 8192, "1000": 32768, "10000": 131072}
}
"""


@pytest.fixture
def load(tmp_path):
    def load(text=None, **settings):
        path = tmp_path / "config.json"
        path.write_bytes((text or json.dumps({"model": "m"} | settings)).encode())
        return config.load(path)

    return load


def test_the_published_config_loads_with_its_comments(load):
    (loaded,) = load(COMMENTED)
    assert loaded.model_name == "ollama:gemma4:latest"
    assert loaded.url == "http://localhost:11434"
    assert loaded.conditions == list(config.PUBLISHED_CONDITIONS)
    assert loaded.window(1000) == 32768


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff" + COMMENTED,
        COMMENTED.replace("\n", "\r\n"),
        COMMENTED.replace("131072}", '131072,}, /* a "note", } */'),
    ],
)
def test_a_config_as_editors_save_it_means_the_same(load, saved):
    assert load(saved) == load(COMMENTED)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"repeat": 3}, '"repeat" is not a setting. Did you mean "repeats"'),
        ({"repeats": "3"}, '"repeats" should be a valid integer'),
        ({"repeats": 0}, '"repeats" should be greater'),
        ({"sizes": [100, 5]}, '"sizes", item 2, should be greater'),
        ({"sizes": [100, 100]}, '"sizes" lists the same thing twice'),
        ({"conditions": []}, '"conditions" should have at least 1'),
        ({"num_ctx": {"big": 9000}}, '"num_ctx" has the key "big"'),
        ({"timeout_s": {"harness": -1}}, '"timeout_s" at "harness" should be greater'),
        ({"ollama_url": "localhost"}, '"ollama_url" should be an address'),
        ({"model": "openai:m"}, '"openai_url" is needed'),
        ({"model": "m.gguf", "servers": ["http://a"]}, '"servers" needs'),
        ({"sample": 3}, '"sample" does not apply'),
        ({"stages": [{}, {"repeats": -1}]}, 'stage 2: "repeats"'),
        ({"stages": [{"runs_dir": "x"}]}, '"runs_dir" is for the whole sweep'),
        ({"stages": []}, '"stages" should be a list'),
    ],
)
def test_a_wrong_setting_is_named(load, settings, message):
    with pytest.raises(SutureError, match=message):
        load(**settings)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("{}", '"model" is missing'),
        ('{\n// note\n"model" "m"}', "line 3, column 9"),
        ('{"model": "a", "model": "b"}', '"model" is given twice'),
        ("[]", "one JSON object"),
        ("[" * 100_000, "nested too deeply"),
        (" " * 1_000_001, "too large"),
    ],
    ids=lambda value: value[:20],
)
def test_a_file_that_is_no_config_says_why(load, text, message):
    with pytest.raises(SutureError, match=message):
        load(text)


def test_the_most_specific_time_limit_wins(load):
    (loaded,) = load(timeout_s={"default": 1, "10000": 2, "harness": 3, "harness/10000": 4})
    cells = [("control", 100), ("control", 10000), ("harness", 100), ("harness", 10000)]
    assert [loaded.time_limit(*cell) for cell in cells] == [1, 2, 3, 4]
    assert load(timeout_s=7)[0].time_limit("control", 100) == 7


def test_a_size_without_a_window_takes_the_next_one_up(load):
    (loaded,) = load()
    assert [loaded.window(lines) for lines in (50, 500, 20000)] == [8192, 32768, 131072]
    assert load(num_ctx=4096)[0].window(10000) == 4096


def test_ollama_host_beats_the_file(load, monkeypatch):
    from suture.models.ollama import address

    monkeypatch.setenv("OLLAMA_HOST", "127.0.0.1:5555")
    assert address(load(ollama_url="http://127.0.0.1:4444")[0].url) == "http://127.0.0.1:5555"


@pytest.mark.parametrize(
    ("model", "label"),
    [("ollama:a:b", "a:b"), ("a:b", "a:b"), ("/any/where/x.gguf", "x.gguf"), ("hf:o/r", "hf:o/r")],
)
def test_a_model_is_recorded_by_a_name_that_holds_no_folder(load, model, label):
    assert load(model=model)[0].label == label


@pytest.mark.parametrize(
    ("text", "message"),
    [("{}", "no task"), ('{"T5": "{target}"}', "T5"), ('{"T4": "Remove it"}', "T4.*{target}")],
)
def test_a_task_that_cannot_be_scored_is_named(tmp_path, text, message):
    (tmp_path / "tasks.json").write_text(text)
    with pytest.raises(SutureError, match=message):
        tasks.load(tmp_path / "tasks.json")


def test_the_shipped_sweep_starts_with_what_is_quick_and_runs_every_cell_alike(monkeypatch):
    monkeypatch.chdir(EXPERIMENT)
    stages = config.load()
    planned = plan.scenarios(plan.open_suite(stages[0]), stages)
    assert {scenario.case.size for scenario in planned[:20]} == {100}
    cells = Counter((s.config.label, s.condition, s.case.size) for s in planned)
    assert list(cells.values()) == [4] * 18
