import json
import subprocess
import sys
import threading
from pathlib import Path

import pytest
from support.bench import RIGHT, ollama, set_up
from support.servers import Answer
from typer.testing import CliRunner

from suture.bench.results import Runs
from suture.cli.main import build_app
from suture.errors import SutureError

EXPERIMENT = Path(__file__).parents[2] / "experiment"
RUNS = Runs(Path("runs"))


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def bench(*arguments):
    return CliRunner().invoke(build_app(), ["bench", *arguments], catch_exceptions=False)


def test_three_commands_go_from_a_config_to_the_charts():
    with ollama(RIGHT["T4"]) as fake:
        settings = {"model": "m", "ollama_url": fake.url, "sizes": [100], "repeats": 1}
        Path("config.json").write_text(json.dumps(settings | {"conditions": ["control"]}))
        assert "f100.py" in bench("corpus").stdout
        ran = bench("run")
    assert "4/4 m T4-100-control-r1: clean" in ran.stderr
    assert "left)" in ran.stderr
    report, *charts = map(Path, bench("report").stdout.splitlines())
    assert "| Raw Prompt | 25% (1/4; 4.6-69.9) |" in report.read_text()
    assert len(charts) == 6
    assert all(chart.read_bytes().startswith(b"\x89PNG") for chart in charts)
    assert bench("rescore").stdout == "Records changed: 0.\n"


@pytest.mark.parametrize("command", ["corpus", "run", "report", "rescore"])
def test_without_a_config_each_command_says_what_one_needs(command):
    with pytest.raises(SutureError, match=r'no config\.json.*"model"'):
        bench(command)


def test_one_stage_can_run_alone():
    with ollama("no") as fake:
        set_up(fake.url, stages=[{}, {"conditions": ["structure"]}])
        bench("run", "--stage", "2")
        with pytest.raises(SutureError, match="from 1 to 2"):
            bench("run", "--stage", "3")
    assert [record.condition for record in RUNS.records().values()] == ["structure"]


def test_a_server_that_is_down_says_how_to_go_on():
    with ollama() as fake:
        set_up(fake.url)
    with pytest.raises(SutureError, match=r"(?s)ollama serve.*goes on from there"):
        bench("run")


def test_a_sweep_killed_in_mid_scenario_goes_on_with_nothing_lost_or_doubled():
    asked, in_second = [], threading.Event()

    def respond(body):
        asked.append(body["options"]["seed"])
        if len(asked) == 2:
            in_second.set()
            return Answer(stall=True)
        return RIGHT["T4"]

    with ollama(respond=respond) as fake:
        set_up(fake.url, repeats=3)
        with subprocess.Popen([sys.executable, EXPERIMENT / "runner.py"]) as process:
            reached = in_second.wait(60)
            process.kill()
        assert reached
        with RUNS.results.open("a") as results:
            results.write('{"format": 1, "scenario_id": "T4-100-con')
        bench("run")
    assert asked == [42, 43, 43, 44]
    lines = [json.loads(line) for line in RUNS.results.read_text().splitlines()]
    assert [(line["repeat"], line["correct"]) for line in lines] == [(n, True) for n in (1, 2, 3)]
