import dataclasses

import pytest
from msgspec.structs import replace
from support.bench import made_up
from support.chat import BOX, TEST_BOX, openai_says, write_files
from support.servers import serving

from suture.bench.agent import judge, runner, summary, tasks
from suture.bench.agent.tasks import Bug, Task
from suture.bench.results import Runs
from suture.bench.suite import packages
from suture.errors import SutureError

RIGHT = BOX.replace("+", "*")
TASK = Task(
    id="area",
    package="box==1.0",
    request="Mend area.",
    check="from box import area; assert area(4, 5) == 20",
    bug=Bug("box.py", "*", "+", after="return"),
    files={"test_box.py": TEST_BOX},
)


@pytest.fixture(autouse=True)
def cached_package(home):
    write_files(packages.location(TASK.package), {"box.py": RIGHT})


def a_run(solved=True, seconds=10.0, fired=1):
    return made_up(suite="agent", correct=solved, latency_ms=round(seconds * 1000), fired=fired)


def pairs(*runs):
    return [{"on": replace(on, task=str(n)), "off": off} for n, (on, off) in enumerate(runs)]


def test_the_built_in_sets_load_and_six_or_more_tasks_are_failing_tests():
    sets = {name: tasks.load(name).task for name in tasks.built_in()}
    assert len([task for task in sets["failing-tests"] if task.bug and task.files]) >= 6
    assert len(sets) == 3


@pytest.mark.parametrize(
    ("left", "problem"),
    [
        ({"test_box.py": "def test_area():\n    pass\n"}, "the tests failed"),
        ({"box.py": "def area(width, height):\n    return 6\n"}, "the check failed"),
    ],
)
def test_weakening_the_test_or_special_casing_it_is_no_success(tmp_path, left, problem):
    files = tasks.start(TASK) | {name: text.encode() for name, text in left.items()}
    assert tasks.problem(TASK, files, "", tmp_path) == problem


def test_a_task_goes_through_the_real_command_and_is_not_run_twice(tmp_path):
    says = openai_says(calls=[("edit", {"path": "box.py", "old": "+", "new": "*"})])
    with serving(says, openai_says("Done.")) as server:
        plan = runner.Plan([TASK], None, "openai:big", server.url, tmp_path)
        runner.run(plan, print)
        runner.run(plan, print)
    (trial,) = runner.stored(plan)
    run = trial[runner.DEFAULT]
    assert (run.correct, run.model_calls, run.tool_calls, run.tokens_out) == (True, 2, 1, 14)
    assert Runs(tmp_path).transcript(*run.key).exists()
    assert "solved 100% (1/1;" in summary.table([trial])
    assert runner.stored(dataclasses.replace(plan, model="openai:other")) == []


def test_pairs_alternate_and_a_killed_pair_is_run_again_whole(tmp_path, monkeypatch):
    order = []

    def attempt(plan, job):
        order.append(job.mode)
        if len(order) == 4:
            raise KeyboardInterrupt
        return replace(a_run(), model=job.key[0], scenario_id=job.key[1], repeat=job.repeat)

    monkeypatch.setattr(runner, "_attempt", attempt)
    monkeypatch.setattr(runner, "_suture_run", lambda *_: "")
    plan = runner.Plan([TASK], None, "openai:big", None, tmp_path, "batch-nudge", repeats=3)
    with pytest.raises(KeyboardInterrupt):
        runner.run(plan, print)
    with (tmp_path / "results.jsonl").open("a") as file:
        file.write('{"format": 1, "ver')
    runner.run(plan, print)
    assert order == ["off", "on", "on", "off", "on", "off", "off", "on"]
    assert [trial["on"].repeat for trial in runner.stored(plan)] == [1, 2, 3]


def test_the_intervals_match_values_worked_out_by_formula():
    seconds = summary.mean_difference([1, 2, 3, 4, 5])  # 3 +- 2.776 * 0.7071
    assert (seconds.low, seconds.high) == pytest.approx((1.037, 4.963), abs=0.005)
    success = summary.success_difference(0, 0, 6)  # 0 +- 1.96 * 1 / 8
    assert (success.low, success.high) == pytest.approx((-0.245, 0.245))


@pytest.mark.parametrize(
    ("runs", "verdict"),
    [
        ([(a_run(seconds=9), a_run()), (a_run(seconds=12), a_run())], "No effect shown."),
        ([(a_run(seconds=5), a_run())], "No effect shown."),
        ([(a_run(seconds=5, fired=0), a_run())] * 6, "No effect shown: the extension never acted."),
        (
            [(a_run(seconds=5), a_run(False))] * 6,
            "With it on, the agent solves more and is faster.",
        ),
        ([(a_run(seconds=15), a_run())] * 6, "With it on, the agent is slower."),
    ],
)
def test_an_effect_is_claimed_only_when_its_interval_leaves_out_zero(runs, verdict):
    assert summary.comparison(pairs(*runs)).endswith(f"\n{verdict}")


def test_a_wrong_set_of_tasks_is_explained(tmp_path):
    (tmp_path / "a.toml").write_text('format = 1\n[[task]]\nid = "a"\n')
    with pytest.raises(SutureError, match="missing required field `package`"):
        tasks.load(str(tmp_path / "a.toml"))


def test_the_judge_is_scored_on_the_block_with_the_bug_and_asked_once(tmp_path):
    filler = "".join(f"value_{n} = {n}\n" for n in range(900))
    write_files(packages.location(TASK.package), {"box.py": filler + RIGHT})
    cases = list(judge.cases([TASK]))
    assert [("width + height" in it.block, it.needed) for it in cases] == [(True, True)] + [
        (False, False)
    ] * 3
    path = tmp_path / "judge.jsonl"
    verdicts = judge.measure(lambda _, block: 0.9 if "width" in block else 0.05, "m", cases, path)
    assert judge.measure(None, "m", cases, path) == verdicts
    report = judge.report(verdicts)
    assert "Needed blocks hidden: 0% (0/1" in report and "Other blocks hidden: 100% (3/3" in report
