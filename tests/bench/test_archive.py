import shutil
from pathlib import Path

import pytest
from support.bench import RIGHT, ollama, set_up

from suture.bench import archive, config, files, runner
from suture.bench.results import Runs
from suture.errors import SutureError

EXPERIMENT = Path(__file__).parents[2] / "experiment"
RUNS = Runs(Path("runs"))


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def remove_loose_files():
    for name in ("work", "transcripts"):
        files.remove(RUNS.folder / name)


def test_the_shipped_archive_alone_gives_the_shipped_scores():
    others = shutil.ignore_patterns("work", "transcripts", "homes", "*.png")
    shutil.copytree(EXPERIMENT, ".", ignore=others, dirs_exist_ok=True)
    assert RUNS.records()
    assert runner.rescore(*config.load()) == []


def test_packing_again_keeps_earlier_runs_and_a_rerun_is_never_scored_from_the_old_one():
    with ollama(RIGHT["T4"], RIGHT["T4"], "(") as fake:
        for repeats in (1, 2):
            runner.run(stages := set_up(fake.url, repeats=repeats))
            packed = archive.pack(RUNS).read_bytes()
            remove_loose_files()
        assert runner.rescore(*stages) == []
        assert archive.pack(RUNS).read_bytes() == packed
        runner.run(stages, redo=["control"])
    assert runner.rescore(*stages) == []
    remove_loose_files()
    with pytest.raises(SutureError, match="is gone"):
        runner.rescore(*stages)
    (RUNS.folder / archive.NAME).write_bytes(packed[:200])
    with pytest.raises(SutureError, match="is damaged"):
        runner.rescore(*stages)
