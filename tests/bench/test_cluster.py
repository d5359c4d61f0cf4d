import os
import subprocess
import sys
import threading
import time
from collections import Counter
from pathlib import Path

from support.bench import RIGHT, install_condition, ollama, questions, set_up

from suture.bench import cluster
from suture.bench.results import Runs

MORTAL = """
import os, signal
from suture.bench.conditions.control import condition

def run(attempt):
    finish = condition(attempt)
    with open(os.environ["WORKERS"], "a") as log:
        print(os.getpid(), file=log)
    if attempt.seed == 43 and not os.path.exists(os.environ["WORKERS"] + ".died"):
        open(os.environ["WORKERS"] + ".died", "w").close()
        os.kill(os.getpid(), signal.SIGKILL)
    return finish
"""


def test_ray_started_here_has_no_cause_to_contact_anything():
    home = Path.home()
    with cluster.contacting_nothing():
        assert (Path.home() / "ray_bootstrap_config.yaml").is_file()
        assert os.environ["RAY_USAGE_STATS_ENABLED"] == "0"
        assert os.environ["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] == "0"
    assert Path.home() == home


def test_two_workers_share_a_sweep_and_outlive_a_death_and_a_dead_server(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    install_condition(tmp_path / "site", "mortal", MORTAL)
    busy, most = Counter(), Counter()
    both = threading.Event()

    def server(name):
        def respond(body):
            busy[name] += 1
            most[name] = max(most[name], busy[name])
            if busy["a"] and busy["b"]:
                both.set()
            both.wait(60)
            time.sleep(0.05)
            busy[name] -= 1
            return RIGHT["T4"]

        return ollama(respond=respond)

    with server("a") as a, server("b") as b:
        with ollama() as dead:
            pass
        set_up(a.url, conditions=["mortal"], repeats=5, servers=[a.url, b.url, dead.url])
        path = os.pathsep.join(filter(None, [str(tmp_path / "site"), os.environ.get("PYTHONPATH")]))
        changes = {"PYTHONPATH": path, "WORKERS": str(tmp_path / "workers")}
        done = subprocess.run(
            [sys.executable, "-m", "suture", "bench", "run"],
            env=os.environ | changes,
            capture_output=True,
            text=True,
            timeout=240,
        )
    assert done.returncode == 0, done.stderr
    assert "died. T4-100-mortal-r2 will run again" in done.stderr
    assert f"Going on without {dead.url}" in done.stderr
    runs = Runs(Path("runs"))
    assert len(runs.results.read_text().splitlines()) == len(runs.records()) == 5
    for key, record in runs.records().items():
        assert record.failure_bucket == "none"
        assert (runs.workdir(*key) / "target.py").read_text() == RIGHT["T4"]
        assert runs.transcript(*key).is_file()
    assert both.is_set() and most == {"a": 1, "b": 1}
    assert len(questions(a)) + len(questions(b)) == 6
    assert len(set((tmp_path / "workers").read_text().split())) >= 2
