"""The same sweep on several model servers, with one Ray worker for each.

Workers share no disk with the runner. Each sends back its workdir and transcript with the
record, and only the runner writes results, so a worker's death costs just the scenario it had.
"""

import logging
import os
import site
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from importlib.util import find_spec
from itertools import groupby
from pathlib import Path
from typing import Any
from unittest.mock import patch

from suture.bench.cases import Suite
from suture.bench.plan import Scenario
from suture.bench.results import Key, Record, Runs
from suture.bench.station import Station
from suture.bench.suite.packages import Files, write
from suture.errors import SutureError
from suture.models.base import ModelError

MAX_DEATHS = 3
OBJECT_STORE_BYTES = 200_000_000


class _Worker:
    def __init__(self, suite: Suite, home: str | None) -> None:
        if home:
            os.environ["HOME"] = os.environ["USERPROFILE"] = home
        self._station = Station(suite)

    def run(self, scenario: Scenario, url: str | None) -> tuple[Record, Files] | SutureError:
        with tempfile.TemporaryDirectory(prefix="suture-bench-") as folder:
            try:
                record = self._station.run(scenario, url, Runs(Path(folder)))
            except SutureError as error:
                return error  # raised, it would come back wrapped in a traceback
            left = (it for it in Path(folder).rglob("*") if it.is_file())
            return record, {it.relative_to(folder).as_posix(): it.read_bytes() for it in left}


@contextmanager
def contacting_nothing() -> Iterator[None]:
    """Around Ray's import and life: a cluster started in here keeps to the loopback address.

    Even with usage reporting off, Ray asks three clouds' metadata services where it runs, unless
    its home folder holds a cluster description. So it is given a home with an empty one.
    """
    with tempfile.TemporaryDirectory(prefix="suture-ray-") as home:
        Path(home, "ray_bootstrap_config.yaml").write_text("{}\n")
        changes = {
            "HOME": home,
            "USERPROFILE": home,
            "PYTHONUSERBASE": site.getuserbase(),
            "RAY_USAGE_STATS_ENABLED": "0",
            # On every system, this stops Ray from finding its address by way of a public one.
            "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
        }
        with patch.dict(os.environ, changes):
            yield


@contextmanager
def _connected(address: str) -> Iterator[Any]:
    if not find_spec("ray"):
        raise SutureError('"servers" needs Ray. Install it with `pip install "suture[cluster]"`.')
    with ExitStack() as stack:
        options: dict[str, Any] = {}
        if address == "local":
            stack.enter_context(contacting_nothing())
            options = {
                "num_cpus": 0,
                "include_dashboard": False,
                "object_store_memory": OBJECT_STORE_BYTES,
            }
        import ray

        try:
            ray.init(address, logging_level=logging.ERROR, log_to_driver=False, **options)
        except (ConnectionError, ValueError) as error:
            raise SutureError(
                f'config.json: no Ray cluster answers at "ray_address" {address} ({error}).'
            ) from None
        stack.callback(ray.shutdown)
        yield ray


def execute(
    suite: Suite, runs: Runs, scenarios: list[Scenario], say: Callable[[str], None]
) -> Iterator[Record]:
    address = scenarios[0].config.ray_address
    home = str(Path.home()) if address == "local" else None
    with _connected(address) as ray:
        # A worker mostly waits for its server. Asking for no core, it can always be placed.
        kind = ray.remote(num_cpus=0, scheduling_strategy="SPREAD")(_Worker)
        for _, stage in groupby(scenarios, lambda scenario: scenario.config):
            for record, files in _stage(ray, lambda: kind.remote(suite, home), list(stage), say):
                runs.clear(record.key)
                runs.workdir(*record.key).mkdir(parents=True)
                write(files, runs.folder)
                yield record


def _stage(
    ray: Any, new_worker: Callable[[], Any], waiting: list[Scenario], say: Callable[[str], None]
) -> Iterator[tuple[Record, Files]]:
    config = waiting[0].config
    urls: list[str | None] = [*config.servers] or [config.url]
    idle = [(url, new_worker()) for url in urls]
    running: dict[Any, tuple[Scenario, str | None, Any]] = {}
    deaths: Counter[Key] = Counter()
    while waiting or running:
        while waiting and idle:
            scenario, (url, worker) = waiting.pop(0), idle.pop(0)
            running[worker.run.remote(scenario, url)] = scenario, url, worker
        (ready,), _ = ray.wait(list(running))
        scenario, url, worker = running.pop(ready)
        try:
            result = ray.get(ready)
        except ray.exceptions.RayError as error:
            ray.kill(worker)
            deaths[scenario.key] += 1
            if deaths[scenario.key] >= MAX_DEATHS:
                cause = str(error).strip().splitlines()[-1]
                raise SutureError(
                    f"{MAX_DEATHS} workers died running {scenario.id} ({cause}). Check that every "
                    "machine has this version of suture, and enough memory."
                ) from None
            say(f"The worker for {url} died. {scenario.id} will run again.")
            idle.append((url, new_worker()))
            waiting.insert(0, scenario)
            continue
        if isinstance(result, ModelError) and (idle or running):
            say(f"Going on without {url}: {result}")
            waiting.insert(0, scenario)
        elif isinstance(result, SutureError):
            raise result
        else:
            idle.append((url, worker))
            yield result
