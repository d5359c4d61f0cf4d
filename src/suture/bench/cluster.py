"""The same sweep on several model servers, with one Ray worker for each.

Workers share no disk with the runner. Each sends back its workdir and transcript with the
record, and only the runner writes results, so a worker's death costs just the scenario it had.
"""

import io
import logging
import os
import site
import tempfile
import zipfile
from collections import Counter
from collections.abc import Callable, Generator, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import Any
from unittest.mock import patch

from suture.bench.cases import Suite
from suture.bench.plan import Scenario
from suture.bench.results import Key, Record, Runs
from suture.bench.station import Station
from suture.errors import SutureError
from suture.models.base import ModelError

MAX_DEATHS = 3
OBJECT_STORE_BYTES = 200_000_000


@dataclass(frozen=True)
class _Done:
    record: Record
    archive: bytes


class _Worker:
    def __init__(self, suite: Suite, home: str | None) -> None:
        if home:
            os.environ["HOME"] = os.environ["USERPROFILE"] = home
        self._station = Station(suite)

    def run(self, scenario: Scenario, url: str | None) -> _Done | SutureError:
        with tempfile.TemporaryDirectory(prefix="suture-bench-") as folder:
            try:
                record = self._station.run(scenario, url, Runs(Path(folder)))
            except SutureError as error:
                return error  # raised, it would come back wrapped in a traceback
            packed = io.BytesIO()
            with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
                for path in Path(folder).rglob("*"):
                    archive.write(path, path.relative_to(folder))
            return _Done(record, packed.getvalue())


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
    suite: Suite,
    runs: Runs,
    scenarios: list[Scenario],
    started: Callable[[Scenario], None],
    warned: Callable[[str], None],
) -> Generator[Record, None, None]:
    address = scenarios[0].config.ray_address
    home = str(Path.home()) if address == "local" else None
    with _connected(address) as ray:
        # A worker mostly waits for its server. Asking for no core, it can always be placed.
        kind = ray.remote(num_cpus=0, scheduling_strategy="SPREAD")(_Worker)
        pool = _Pool(ray, lambda: kind.remote(suite, home), list(scenarios), warned)
        while pool.waiting or pool.running:
            for scenario in pool.fill():
                started(scenario)
            if done := pool.next_result():
                runs.clear(done.record.key)
                with zipfile.ZipFile(io.BytesIO(done.archive)) as archive:
                    archive.extractall(runs.folder)
                yield done.record


class _Pool:
    def __init__(
        self,
        ray: Any,
        new_worker: Callable[[], Any],
        waiting: list[Scenario],
        warned: Callable[[str], None],
    ) -> None:
        self._ray, self._new_worker, self._warned = ray, new_worker, warned
        self.waiting = waiting
        self.running: dict[Any, tuple[Scenario, str | None]] = {}
        self._workers: dict[str | None, Any] = {}
        self._down: dict[tuple[str, str | None], ModelError] = {}
        self._deaths: Counter[Key] = Counter()

    def fill(self) -> Iterator[Scenario]:
        """Give the next scenarios to the servers that are idle."""
        while self.waiting:
            config = self.waiting[0].config
            urls: list[str | None] = [*config.servers] or [config.url]
            alive = [url for url in urls if (config.model, url) not in self._down]
            if not alive and not self.running:
                raise self._down[config.model, urls[-1]]
            busy = {url for _, url in self.running.values()}
            if not (idle := [url for url in alive if url not in busy]):
                return
            scenario, url = self.waiting.pop(0), idle[0]
            if url not in self._workers:
                self._workers[url] = self._new_worker()
            self.running[self._workers[url].run.remote(scenario, url)] = scenario, url
            yield scenario

    def next_result(self) -> _Done | None:
        """None if the scenario has to run again."""
        (ready,), _ = self._ray.wait(list(self.running))
        scenario, url = self.running.pop(ready)
        try:
            result = self._ray.get(ready)
        except self._ray.exceptions.RayError as error:
            self._ray.kill(self._workers.pop(url))
            self._deaths[scenario.key] += 1
            if self._deaths[scenario.key] >= MAX_DEATHS:
                cause = str(error).strip().splitlines()[-1]
                raise SutureError(
                    f"{MAX_DEATHS} workers died running {scenario.id} ({cause}). Check that every "
                    "machine has this version of suture, and enough memory."
                ) from None
            self._warned(f"The worker for {url} died. {scenario.id} will run again.")
        else:
            if isinstance(result, _Done):
                return result
            if not isinstance(result, ModelError):
                raise result
            self._down[scenario.config.model, url] = result
            self._warned(f"Going on without {url}: {result}")
        self.waiting.insert(0, scenario)
        return None
