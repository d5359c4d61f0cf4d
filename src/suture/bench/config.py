"""config.json: every tunable of a sweep."""

import difflib
import os
import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, Self
from urllib.parse import urlsplit

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    model_validator,
)

from suture.bench import corpus, files
from suture.bench.results import Runs, SuiteName
from suture.bench.suite.requests import Half
from suture.errors import SutureError

PUBLISHED_CONDITIONS = ("control", "structure", "tools_raw", "aider", "harness")
PUBLISHED_SIZES = (100, 1000, 10000)
PUBLISHED_REPEATS = 3
DEFAULT_TIMEOUT_S = 1200.0
MOST_AT_ONCE = 32
# These say where a whole sweep is kept and run, so one stage can't differ from another.
SHARED_KEYS = ("stages", "suite", "runs_dir", "corpus_dir", "tasks_file", "ray_address")
# Each task once, as the command would run it.
_ONCE: dict[str, Any] = {"repeats": 1, "temperature": 0}
SUITE_DEFAULTS = {
    "public": _ONCE | {"conditions": ["alone", "guided"], "aider_edit_format": "whole"},
    "agent": _ONCE | {"conditions": ["default"], "tasks_file": "failing-tests", "order": "pairs"},
}


def _as_table(value: object) -> object:
    return value if isinstance(value, dict) else {"default": value}


def _distinct(values: list[Any]) -> list[Any]:
    if len(set(values)) < len(values):
        raise ValueError("lists the same thing twice")
    return values


def _keyed_by_size(table: dict[str, int]) -> dict[str, int]:
    for key in table:
        if key != "default" and not key.isdecimal():
            raise ValueError(f'has the key "{key}", which is neither a size nor "default"')
    return table


def _web_address(url: str) -> str:
    parts = urlsplit(url)
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
        raise ValueError("should be an address such as http://HOST:PORT")
    return url.rstrip("/")


Text = Annotated[str, Field(min_length=1)]
Url = Annotated[str, AfterValidator(_web_address)]
Size = Annotated[int, Field(ge=corpus.MIN_LINES, le=corpus.MAX_LINES)]
Names = Annotated[list[Text], Field(min_length=1), AfterValidator(_distinct)]
Seconds = Annotated[float, Field(gt=0, le=1_000_000)]


class Config(BaseModel):
    """One stage of a sweep. docs/experiment.md describes the keys."""

    model_config = ConfigDict(extra="forbid", frozen=True, strict=True, str_strip_whitespace=True)

    model: Text
    ollama_url: Url = "http://localhost:11434"
    openai_url: Url | None = None
    conditions: Names = [*PUBLISHED_CONDITIONS, "guided"]
    sizes: Annotated[list[Size], Field(min_length=1), AfterValidator(_distinct)] = [
        *PUBLISHED_SIZES
    ]
    repeats: Annotated[int, Field(ge=1, le=1000)] = PUBLISHED_REPEATS
    max_turns: Annotated[int, Field(ge=1)] = 10
    max_tokens: Annotated[int, Field(ge=1)] | None = None
    baseline_exe: Text | None = None
    extension: Text | None = None
    aider_exe: Text | None = None
    aider_edit_format: Literal["diff", "whole", "diff-fenced", "udiff"] = "diff"
    num_ctx: Annotated[
        dict[str, Annotated[int, Field(ge=256)]],
        Field(min_length=1),
        BeforeValidator(_as_table),
        AfterValidator(_keyed_by_size),
    ] = {"100": 8192, "1000": 32768, "10000": 131072}
    timeout_s: Annotated[dict[str, Seconds], BeforeValidator(_as_table)] = {}
    temperature: Annotated[float, Field(ge=0, le=2)] = 0.2
    order: Literal["id", "cell", "pairs"] = "id"
    at_once: Annotated[int, Field(ge=1, le=MOST_AT_ONCE)] = 1
    seed: Annotated[int, Field(ge=0, le=1_000_000_000)] = 42

    suite: SuiteName = "synthetic"
    half: Half = "tune"
    ids: Names | None = None
    sample: Annotated[int, Field(ge=1)] | None = None

    servers: Annotated[list[Url], AfterValidator(_distinct)] = []
    ray_address: Text = "local"

    tasks_file: Text = "tasks.json"
    corpus_dir: Text = "corpus"
    runs_dir: Text = "runs"

    @model_validator(mode="after")
    def _keys_agree(self) -> Self:
        given = self.model_fields_set
        if self.suite != "real" and "half" in given:
            raise ValueError('"half" applies only with "suite": "real"')
        for key in ("ids", "sample"):
            if self.suite == "synthetic" and key in given:
                raise ValueError(f'"{key}" does not apply with "suite": "synthetic"')
        if self.suite == "public" and "tasks_file" not in given:
            raise ValueError('"tasks_file" is needed with "suite": "public"')
        if self.backend == "openai" and not (self.openai_url or self.servers):
            raise ValueError('"openai_url" is needed for an openai: model')
        if self.backend == "embedded" and self.servers:
            raise ValueError('"servers" needs an Ollama or openai: model, not an embedded one')
        if self.servers and self.at_once > 1:
            raise ValueError('"at_once" is for one server, and can\'t be combined with "servers"')
        if "baseline" in self.conditions and not self.baseline_exe:
            raise ValueError('"baseline_exe" is needed for the condition baseline')
        if {"on", "off"} & {*self.conditions} and not self.extension:
            raise ValueError('"extension" is needed for the conditions on and off')
        return self

    @property
    def backend(self) -> Literal["ollama", "openai", "embedded"]:
        if self.model.startswith("openai:"):
            return "openai"
        embedded = self.model.startswith("hf:") or self.model.lower().endswith(".gguf")
        return "embedded" if embedded and not self.model.startswith("ollama:") else "ollama"

    @property
    def model_name(self) -> str:
        """The name by which suture opens the model. A bare one is Ollama's, as published."""
        return f"ollama:{self.label}" if self.backend == "ollama" else self.model

    @property
    def label(self) -> str:
        """The model's name in records: the same wherever its file is kept."""
        if self.backend == "embedded" and not self.model.startswith("hf:"):
            return Path(self.model).name
        return self.model.removeprefix("ollama:")

    @property
    def url(self) -> str | None:
        """The server. None leaves Ollama's to OLLAMA_HOST, which beats the file."""
        if self.backend == "ollama":
            return None if os.environ.get("OLLAMA_HOST") else self.ollama_url
        return self.openai_url if self.backend == "openai" else None

    @property
    def runs(self) -> Runs:
        return Runs(Path(self.runs_dir))

    def window(self, lines: int) -> int:
        """A size without an entry takes "default", else that of the next size up."""
        if found := self.num_ctx.get(str(lines)) or self.num_ctx.get("default"):
            return found
        sizes = sorted(self.num_ctx, key=int)
        return self.num_ctx[next((size for size in sizes if int(size) >= lines), sizes[-1])]

    def time_limit(self, condition: str, lines: int) -> float:
        keys = (f"{condition}/{lines}", condition, str(lines), "default")
        return next((self.timeout_s[k] for k in keys if k in self.timeout_s), DEFAULT_TIMEOUT_S)

    def program(self, condition: str) -> Path:
        """The one that `aider` or `baseline` runs."""
        given = getattr(self, key := f"{condition}_exe")
        if found := shutil.which(os.path.expanduser(given or "")):  # noqa: PTH111 - Path drops "./"
            return Path(found).absolute()
        raise SutureError(
            f'config.json: "{key}" is {given}, and there is no such program. Install it in an '
            "environment of its own, and give its path."
        )


def load(path: Path = Path("config.json"), **flags: object) -> list[Config]:
    """The stages of a sweep, in order. A file without "stages" is one stage.

    `flags` replace the keys of every stage."""
    if not path.is_file():
        raise SutureError(
            f"There is no {path} here. Change to a folder that has one, such as suture's "
            'experiment/, or write one. The least it needs is {"model": "NAME"}.'
        )
    base = files.read_object(path)
    stages = base.pop("stages", [{}])
    if not (stages and isinstance(stages, list) and all(isinstance(s, dict) for s in stages)):
        raise SutureError(f'{path}: "stages" should be a list of objects, such as [{{}}].')
    base = SUITE_DEFAULTS.get(str(base.get("suite")), {}) | base
    fixed = [key for key in SHARED_KEYS if (key, base.get("suite")) != ("tasks_file", "public")]
    loaded = []
    for number, stage in enumerate(stages, 1):
        where = f"{path}, stage {number}"
        if shared := next((key for key in fixed if key in stage), None):
            raise SutureError(f'{where}: "{shared}" is for the whole sweep. Move it to the top.')
        loaded.append(checked(base | stage | flags, dict.fromkeys(stage, where), str(path)))
    return loaded


def checked(keys: Mapping[str, object], origins: Mapping[str, str], usual: str) -> Config:
    """A fault is reported under its key's origin, or else the `usual` one."""
    try:
        return Config.model_validate(keys)
    except ValidationError as error:
        lines = (
            f"{origins.get(str(fault['loc'][0]), usual) if fault['loc'] else usual}: "
            + _explain(fault)
            for fault in error.errors()
        )
        raise SutureError("\n".join(lines)) from None


def _explain(fault: Any) -> str:
    message = fault["msg"].removeprefix("Value error, ")
    if not fault["loc"]:
        return f"{message}."
    key, *inner = fault["loc"]
    if fault["type"] == "missing":
        return f'"{key}" is missing.'
    if fault["type"] == "extra_forbidden":
        return f'"{key}" is not a setting.{suggestion(key, [*Config.model_fields, "stages"])}'
    place = "".join(
        f", item {part + 1}," if isinstance(part, int) else f' at "{part}"'
        for part in inner
        if part != "default"
    )
    for subject in ("Input ", "List ", "String ", "Dictionary "):
        message = message.removeprefix(subject)
    message = message.split(" after validation")[0]
    return f'"{key}"{place} {message} (found {str(fault["input"])[:60]!r}).'


def suggestion(word: str, known: list[str]) -> str:
    close = difflib.get_close_matches(word.lower(), known, n=1)
    return f' Did you mean "{close[0]}"?' if close else ""
