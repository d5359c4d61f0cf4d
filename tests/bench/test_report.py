import math
from pathlib import Path

import pytest
from support.bench import made_up, set_up

from suture.bench import report
from suture.bench.report import charts, synthetic
from suture.bench.report.cells import Cell, escaped
from suture.bench.results import Runs
from suture.errors import SutureError

UNUSED_URL = "http://127.0.0.1:1"
MIXED = [
    *(made_up("harness", 10000, f"T{n + 5}") for n in range(9)),
    *(made_up("harness", 10000, f"T{n + 2}", 1, "format_error") for n in range(3)),
    made_up("harness", 10000, "T1", 1, "gave_up", stop_reason="timeout", latency_ms=300_000),
    made_up("harness", 10000, "T0", 1, "gave_up", stop_reason="overflow"),
    made_up("control", 10000, bucket="gave_up", stop_reason="timeout"),
    made_up("aider", 10000, bucket="SKIPPED", stop_reason="skipped"),
    made_up("tools_raw", 10000, bucket=None, stop_reason="unsupported"),
]


@pytest.fixture
def written(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(report, "find_spec", lambda name: None)

    def written(records, **settings):
        Runs(Path("runs")).rewrite(records)
        return report.write(set_up(UNUSED_URL, **settings)).report.read_text()

    return written


def section(text, heading):
    return text.split(f"# {heading}\n")[1].split("\n#")[0]


def test_a_rate_has_its_n_and_interval_and_leaves_stopped_runs_apart(written):
    text = written(MIXED)
    table = section(text, "Clean success")
    assert "Harness | not run | 75% (9/12; 46.8-91.1), *1 overflow*, *1 timeout* |" in table
    assert "| Raw Prompt | not run | *1 timeout* |" in table
    assert "*1 skipped*" in table and "*1 unsupported*" in table
    assert "Harness | 12 | 9 | 0 | 0 | 0 | 0 | 3 | 0 | 1 | 1 |" in text
    assert "10.0 s (n=12, 0 warm)" in section(text, "Median time")
    assert "64% (9/14;" in section(text, "Clean success within the time and the window")


def test_configured_cells_without_a_record_are_listed(written):
    text = written([made_up(task="T4")], conditions=["control", "guided"])
    assert "| m | Guided (suture edit) | 100 lines | 1 | 0 | 1 |" in section(text, "Not measured")
    assert "Raw Prompt" not in section(text, "Not measured")


def test_only_several_models_are_aggregated(written):
    assert "Aggregate" not in written([made_up()])
    both = written([made_up(), made_up(model="other", bucket="gave_up")])
    assert "50% (1/2 runs of 1 task; 5.5-94.5)" in both.split("## Aggregate")[1]


def test_repeats_of_a_task_do_not_narrow_the_interval(written):
    repeated = [made_up(task=f"T{task}", repeat=n) for task in range(4) for n in range(3)]
    assert "100% (12/12 runs of 4 tasks; 51.0-100.0)" in section(written(repeated), "Correct")


def test_no_results_is_a_message(written):
    with pytest.raises(SutureError, match="suture bench run"):
        written([])


def test_the_projection_says_when_it_is_only_a_lower_bound():
    names = ("control", "structure", "tools_raw", "aider", "harness")
    full = [made_up(c, n, latency_ms=60_000) for c in names for n in (100, 1000, 10000)]
    assert "180 scenarios would take about 3 h 00 min" in synthetic.projection(Cell(full))
    partial = synthetic.projection(Cell(full[:5]))
    assert "at least 1 h 00 min" in partial and "10 of its 15 cells" in partial


def test_a_name_stays_text_in_markdown():
    assert escaped("a|b\n<img> _x_ y_z") == r"a\|b \<img\> \_x\_ y_z"


def test_every_published_chart_is_made_for_each_model_and_for_all():
    records = [made_up(model="gemma4:latest"), made_up("harness", model="a/b.c")]
    names = {name for name, _ in charts.figures(records, [100])}
    kinds = ("charts/model", "clean_success", "failures", "ci_10k", "latency")
    models = ("gemma4_latest", "a_b_c", "Aggregate")
    assert names == {f"{kind}_{model}.png" for kind in kinds for model in models} | {
        "charts/setup_control.png",
        "charts/setup_harness.png",
    }


def test_a_timeout_is_marked_and_never_drawn_as_a_wrong_answer():
    records = [made_up(), made_up(size=10000, bucket="gave_up", stop_reason="timeout")]
    drawn = dict(charts.figures(records, [100, 10000]))
    lines = {line.get_marker(): line for line in drawn["charts/model_m.png"].axes[0].lines}
    small, large = lines["o"].get_ydata()
    assert small == 100 and math.isnan(large)
    assert list(lines["X"].get_xdata()) == [10000]
    assert [bar.get_height() for bar in drawn["clean_success_m.png"].axes[0].patches] == [100]
    assert [bar.get_hatch() for bar in drawn["failures_m.png"].axes[0].patches] == ["xxxx"]
    assert not drawn["ci_10k_m.png"].axes[0].patches
