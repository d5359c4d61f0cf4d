"""Run one scenario on one model server, from a fresh workdir to a scored record."""

import shutil
import tempfile
from pathlib import Path

from suture.bench import conditions, functions, results, serving, tools
from suture.bench.attempt import Attempt, Finish
from suture.bench.cases import Brief, Suite
from suture.bench.conditions import commands
from suture.bench.config import Config
from suture.bench.plan import Scenario
from suture.bench.results import Record, Runs, StopReason, read_transcript
from suture.errors import SutureError
from suture.models import hardware
from suture.models.base import ModelError, Overflow, Timeout
from suture.models.wire import Unreachable
from suture.transcripts.records import ModelCall, Outcome, User
from suture.transcripts.writer import Transcript

WARM_TOKENS = 100
"""More than a chat template's own opening, which is cached whatever came before."""
_SKIPPED = Finish("aider_exe is null", "skipped")


class Station:
    """Remembers what its server has loaded, from one scenario to the next."""

    def __init__(self, suite: Suite) -> None:
        self._suite = suite
        self._facts: dict[tuple[str, str | None], serving.Facts] = {}
        self._loaded: tuple[str, str | None, int] | None = None
        self._window = 0
        self._engine: str | None = None
        self._warmed: set[tuple[str, str, int]] = set()
        self._last_condition: str | None = None

    def run(self, scenario: Scenario, url: str | None, runs: Runs) -> Record:
        """A server that is down is an error, not a record."""
        runs.clear(scenario.key)
        kept = runs.workdir(*scenario.key)
        # Away from the runs' folder, whose repository and settings a condition would adopt.
        with tempfile.TemporaryDirectory(prefix="suture-bench-") as folder:
            workdir = Path(folder).resolve() / "project"
            workdir.mkdir()
            record = self._run_in(workdir, scenario, url, runs)
            shutil.copytree(workdir, kept, symlinks=True)
        if not record.attempted:
            return record
        said = read_transcript(runs.transcript(*scenario.key))
        return self._suite.judge(record, kept.absolute(), said)

    def window(self, scenario: Scenario) -> int:
        """The window that the scenario asks for, which may depend on the size of its file."""
        with tempfile.TemporaryDirectory(prefix="suture-bench-") as folder:
            return scenario.config.window(_lines(self._suite.prepare(scenario.case, Path(folder))))

    def _run_in(self, workdir: Path, scenario: Scenario, url: str | None, runs: Runs) -> Record:
        config, shown = scenario.config, runs.workdir(*scenario.key)
        brief = self._suite.prepare(scenario.case, workdir)
        lines = _lines(brief)
        wanted = config.window(lines)
        condition = None if scenario.skipped else conditions.load(scenario.condition)
        facts, window = self._ready(scenario, url, wanted) if condition else (None, wanted)

        transcript = Transcript.start(
            f"bench {scenario.id}", shown.relative_to(runs.folder), runs.transcript(*scenario.key)
        )
        transcript.add(User(text=brief.request))
        limit = config.time_limit(scenario.condition, lines)
        allowed = limit * config.at_once
        attempt = Attempt(
            scenario, brief, workdir, transcript, url=url, window=window, limit=allowed
        )
        try:
            ending = _try(condition, attempt) if condition else _SKIPPED
        except KeyboardInterrupt:
            serving.interrupt(config, url)
            raise
        seconds = attempt.seconds
        answered = ending.stop in ("done", "cut_off")
        transcript.add(Outcome(ok=answered, message=ending.text, diff=ending.diff))

        said = read_transcript(transcript.path)
        calls = [record for record in said if isinstance(record, ModelCall)]
        warm = self._was_warm(scenario, calls)
        if ending.stop == "timeout":
            serving.interrupt(config, url)
        if ending.stop in ("error", "timeout") or any(call.stop != "done" for call in calls):
            # A server that died in mid-reply looks like any of these. If so, this raises.
            self._loaded = None
            self._ready(scenario, url, wanted)
        return Record(
            format=results.FORMAT,
            scenario_id=scenario.id,
            suite=config.suite,
            task=scenario.case.task,
            file_lines=lines,
            condition=scenario.condition,
            repeat=scenario.repeat,
            model=config.label,
            stop_reason=ending.stop,
            failure_bucket="SKIPPED" if scenario.skipped else None,
            half=scenario.case.half,
            kind=scenario.case.kind,
            latency_ms=round(seconds * 1000),
            model_ms=round(sum(call.seconds for call in calls) * 1000),
            tokens_in=sum(call.tokens_in or 0 for call in calls),
            tokens_out=sum(call.tokens_out or 0 for call in calls),
            model_calls=len(calls),
            tool_calls=attempt.tool_calls,
            ops_valid=attempt.ops_valid,
            ops_total=attempt.ops_total,
            seed=scenario.seed,
            temperature=config.temperature,
            num_ctx=window,
            num_ctx_requested=wanted if wanted != window else None,
            timeout_s=limit,
            cache_warm=warm,
            edit_format=config.aider_edit_format if scenario.condition == "aider" else None,
            model_digest=facts.digest if facts else None,
            processor=hardware.processor(),
            engine=self._engine if condition and scenario.condition != "baseline" else None,
            at_once=config.at_once,
            extension=config.extension if scenario.condition in ("on", "off") else None,
            version=attempt.version,
            detail=_detail(ending, config),
        )

    def _ready(self, scenario: Scenario, url: str | None, wanted: int) -> tuple[serving.Facts, int]:
        config = scenario.config
        if (config.model, url) not in self._facts:
            self._facts[config.model, url] = serving.inspect(config, url)
            serving.interrupt(config, url)  # a sweep that was killed may have left it reading
        facts = self._facts[config.model, url]
        window = min(wanted, facts.trained_window or wanted)
        if self._loaded != (config.model, url, window):
            self._window, self._engine = serving.load(config, url, window)
            self._loaded, self._last_condition = (config.model, url, window), None
        timed = config.backend == "embedded" and config.at_once == 1
        editor = (scenario.condition, config.model, window)
        if timed and scenario.condition in commands.EDITORS and editor not in self._warmed:
            commands.warm_up(config, scenario.condition, self._window)
            self._warmed.add(editor)
        return facts, self._window

    def _was_warm(self, scenario: Scenario, calls: list[ModelCall]) -> bool:
        """Ollama doesn't say, but it keeps the latest prompt, whose start a condition repeats."""
        if not calls:
            return False
        follows_its_like = self._last_condition == scenario.condition
        self._last_condition = scenario.condition
        cached = calls[0].tokens_cached
        return follows_its_like if cached is None else cached > WARM_TOKENS


def _lines(brief: Brief) -> int:
    return len(functions.split_lines(tools.read(brief.file))) if brief.file.is_file() else 0


def _detail(ending: Finish, config: Config) -> str | None:
    """A refusal, or any message about a task file's code, may quote what isn't ours to publish."""
    if ending.stop != "error":
        return None
    return "The message ends its transcript." if config.suite == "public" else ending.text[:500]


def _try(condition: conditions.Condition, attempt: Attempt) -> Finish:
    try:
        finish = condition(attempt)
        attempt.seconds_left()
    except (Timeout, Overflow) as error:
        return Finish("", "timeout" if isinstance(error, Timeout) else "overflow")
    except Unreachable:
        raise
    except ModelError as error:
        unsupported = "does not support tools" in str(error)
        return Finish(str(error), "unsupported" if unsupported else "error")
    except SutureError:
        raise
    except Exception as error:  # one condition's bug must not end a sweep that nobody watches
        return Finish(f"{type(error).__name__}: {error}", "error")
    stop: StopReason = "cut_off" if attempt.cut_off and finish.stop == "done" else finish.stop
    # LangChain's text is a subclass of str, which msgspec won't write.
    return Finish(str(finish.text), stop, finish.diff)
