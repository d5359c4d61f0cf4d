import ast
import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from suture.bench import config, corpus, tasks
from suture.errors import SutureError

EXPERIMENT = Path(__file__).parents[2] / "experiment"


@pytest.mark.parametrize("size", config.PUBLISHED_SIZES)
def test_the_generator_gives_the_frozen_corpus(size):
    assert corpus.make(size) == corpus.read(EXPERIMENT / "corpus", size)


def test_the_frozen_tasks_are_the_published_ones():
    assert tasks.load(EXPERIMENT / "tasks.json") == tasks.PUBLISHED


@settings(max_examples=25)
@given(st.integers(corpus.MIN_LINES, 700))
def test_any_size_is_exact_and_runs_and_has_its_target_in_the_middle(size):
    sample = corpus.make(size)
    assert sample.source.count("\n") == size
    assert all(isinstance(node, ast.FunctionDef) for node in ast.parse(sample.source).body)
    names = [function.name for function in sample.symbols.functions]
    assert len(set(names)) == len(names)
    assert 17 <= size / len(names) <= 32
    if len(names) > 3:
        assert 0.4 <= names.index(sample.target.name) / len(names) <= 0.6
    assert sample.target.signature == (
        f"process_records_{size}(records: list, limit: int, strict: bool) -> dict"
    )
    module = {}
    exec(sample.source, module)
    for name in names:
        arguments = ([3, -8, 500], 4, True)[: module[name].__code__.co_argcount]
        assert isinstance(module[name](*arguments), module[name].__annotations__["return"])


def test_writing_again_changes_nothing_and_keeps_other_sizes(tmp_path):
    corpus.write(tmp_path, [100, 200])
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    corpus.write(tmp_path, [100])
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before
    symbols = json.loads((tmp_path / "f100.symbols.json").read_text())
    assert {"functions", "identifiers", "target", "sha256"} <= symbols.keys()


@pytest.mark.parametrize(
    ("name", "old", "new", "cause"),
    [
        ("f100.py", b"total", b"tota1", "it was changed"),
        ("f100.py", b"\n", b"\r\n", "line ends"),
        ("f100.symbols.json", b"process", b"other", "it was changed"),
    ],
)
def test_a_changed_file_is_refused_until_it_is_restored(tmp_path, name, old, new, cause):
    corpus.write(tmp_path, [100])
    (tmp_path / name).write_bytes((tmp_path / name).read_bytes().replace(old, new))
    with pytest.raises(SutureError, match=f"{name} does not match.*{cause}"):
        corpus.read(tmp_path, 100)
    corpus.write(tmp_path, [100])
    assert corpus.read(tmp_path, 100) == corpus.make(100)


def test_a_size_that_was_not_generated_says_what_to_run(tmp_path):
    corpus.write(tmp_path, [100])
    with pytest.raises(SutureError, match="suture bench corpus"):
        corpus.read(tmp_path, 200)
