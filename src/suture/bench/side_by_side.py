"""Several scenarios at once on one model, each in a process of its own."""

import multiprocessing
import os
import signal
import tempfile
import threading
from collections.abc import Iterator, Sequence
from concurrent import futures
from multiprocessing.connection import Connection, wait

from suture.bench.cases import Suite
from suture.bench.plan import Scenario
from suture.bench.results import Record, Runs
from suture.bench.station import Station
from suture.errors import SutureError

_station: Station
"""In a worker: its own, which lasts from one scenario to the next."""


def execute(
    suite: Suite, runs: Runs, scenarios: Sequence[Scenario]
) -> Iterator[tuple[Scenario, Record]]:
    """The scenarios share one config and one window. Each is given as it ends."""
    count, waiting = scenarios[0].config.at_once, list(scenarios)
    context = multiprocessing.get_context("spawn")
    lifeline, held = context.Pipe(duplex=False)
    running: dict[futures.Future[Record], Scenario] = {}
    with (
        tempfile.TemporaryDirectory(prefix="suture-bench-", ignore_cleanup_errors=True) as scratch,
        futures.ProcessPoolExecutor(count, context, _begin, (suite, scratch, lifeline)) as pool,
        held,
    ):
        while waiting or running:
            while waiting and len(running) < count:
                scenario = waiting.pop(0)
                running[pool.submit(_run, scenario, runs)] = scenario
            for done in futures.wait(running, return_when=futures.FIRST_COMPLETED).done:
                if isinstance(done.exception(), futures.BrokenExecutor):
                    raise SutureError('A worker died. If memory is short, lower "at_once".')
                yield running.pop(done), done.result()


def _begin(suite: Suite, scratch: str, lifeline: Connection) -> None:
    """A worker ends when the runner lets go of the lifeline, which a killed runner does too."""
    global _station
    _station, tempfile.tempdir = Station(suite), scratch
    signal.signal(signal.SIGINT, lambda *_: None)

    def watch() -> None:
        wait([lifeline])
        os._exit(0)

    threading.Thread(target=watch, daemon=True).start()


def _run(scenario: Scenario, runs: Runs) -> Record:
    return _station.run(scenario, scenario.config.url, runs)
