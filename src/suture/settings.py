"""Settings: flags beat the environment, which beats the project's file, then the user's."""

import json
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from suture import folders
from suture.errors import SutureError

PROJECT_FILE = "suture.toml"
MAX_BYTES = 1_000_000
PROJECT_KEYS = {"format", "model", "url", "window", "timeout", "threads", "thinking", "agent"}
"""What a project's file may set. Any other key, and so any new one, is the user's alone."""

# A pattern, not a URL parser: parsers disagree about hosts such as `example.com\@127.0.0.1`.
_LOOPBACK = re.compile(r"(https?://)?(localhost|127\.0\.0\.1|\[::1\])(:\d+)?(/[\w./-]*)?", re.I)
_PREFIXES = ("ollama:", "openai:", "hf:")


@dataclass(frozen=True)
class Settings:
    """`None` means that nobody chose, so the back end's default holds."""

    model: str | None = None
    url: str | None = None
    window: int | None = None
    timeout: float | None = None
    threads: int | None = None
    thinking: bool = False
    user_agent: Mapping[str, Any] = field(default_factory=dict)
    """The `[agent]` table of the user's file, not validated."""
    project_agent: Mapping[str, Any] = field(default_factory=dict)
    """The `[agent]` table of the project's file, not validated. A stranger may have written it."""
    model_from: str = "the default"
    """Where `model` was set."""


def user_file() -> Path:
    return folders.config() / "settings.toml"


def load(root: Path, *, model: str | None = None, url: str | None = None) -> Settings:
    project_file = root / PROJECT_FILE
    project, user = _read(project_file), _read(user_file())
    if theirs := sorted(project.keys() - PROJECT_KEYS):
        raise SutureError(
            f"{project_file}: a project can't set `{theirs[0]}`. Take it out; if you want it, "
            f"set it in {user_file()}."
        )
    flags = {key: value for key, value in (("model", model), ("url", url)) if value}
    layers = {
        "--model": flags,
        "SUTURE_MODEL": _environment(),
        str(project_file): project,
        str(user_file()): user,
    }

    def first(key: str) -> Any:
        return next((layer[key] for layer in layers.values() if key in layer), None)

    name = first("model")
    if url and not _server_kind(name):
        raise SutureError("--url needs a server's model too: --model openai:NAME or ollama:NAME.")
    address = _address(name, list(layers.values()))
    model_from = next((where for where, layer in layers.items() if "model" in layer), "the default")
    own = [layer for layer in layers.values() if layer is not project]
    if address and not is_loopback(address) and all(it.get("url") != address for it in own):
        raise SutureError(
            f"{project_file} would send your code to {address}, and a project may only name a "
            f"server on this machine. If you trust it, pass --url, or set url in {user_file()}."
        )
    if _is_ollama_cloud(name) and all(it.get("model") != name for it in own):
        raise SutureError(
            f"{project_file} names {name}, which Ollama runs on its own servers. "
            "If you want your code sent there, pass that name with --model."
        )
    return Settings(
        model=name,
        url=address,
        window=first("window"),
        timeout=first("timeout"),
        threads=first("threads"),
        thinking=bool(first("thinking")),
        user_agent=user.get("agent", {}),
        project_agent=project.get("agent", {}),
        model_from=model_from,
    )


def project_agent(root: Path) -> Mapping[str, Any]:
    table: Mapping[str, Any] = _read(root / PROJECT_FILE).get("agent", {})
    return table


def transcript_days() -> int | None:
    days: int | None = _read(user_file()).get("transcript_days")
    return days


def runs_edits() -> bool:
    """Whether the user agrees that `suture edit` may call the code that it changes."""
    return bool(_read(user_file()).get("run"))


def writable() -> list[Path]:
    """The folders, beyond the usual ones, that the user lets tests write to."""
    named = _read(user_file()).get("writable", [])
    return [user_file().parent / os.path.expanduser(it) for it in named]  # noqa: PTH111


def engine() -> str | None:
    """The engine that the user wants for the embedded model, if it isn't left to suture."""
    name: str | None = (_read(user_file()) | _environment()).get("engine")
    return None if name == "auto" else name


def remember_model(name: str) -> None:
    """Add `model` to the user's file, which has none, and keep the rest as it is."""
    path = user_file().resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    rest = path.read_text(encoding="utf-8-sig") if path.exists() else "format = 1\n"
    if "model" in _read(path):  # another command got there first
        return
    draft = path.with_name(f"{path.name}.{os.getpid()}")
    draft.write_text(f"model = {json.dumps(name, ensure_ascii=False)}\n{rest}", encoding="utf-8")
    draft.chmod(0o600)
    draft.replace(path)


def is_loopback(url: str) -> bool:
    return _LOOPBACK.fullmatch(url) is not None


def _server_kind(name: str | None) -> str | None:
    kind, colon, _ = (name or "").lower().partition(":")
    return kind if colon and kind in ("ollama", "openai") else None


def _is_ollama_cloud(name: str | None) -> bool:
    return _server_kind(name) == "ollama" and str(name).strip().lower().endswith("cloud")


def _address(name: str | None, layers: list[dict[str, Any]]) -> str | None:
    """The first URL that wasn't written for another kind of server."""
    kind = _server_kind(name)
    fitting = (it for it in layers if kind and _server_kind(it.get("model", name)) == kind)
    return next((it["url"] for it in fitting if "url" in it), None)


def _environment() -> dict[str, Any]:
    def given(*keys: str) -> dict[str, Any]:
        values = {key: os.environ.get(f"SUTURE_{key.upper()}", "").strip() for key in keys}
        return {key: value for key, value in values.items() if value}

    typed = given("window", "timeout", "threads", "thinking", "engine")
    return given("model", "url") | (_validate(typed, None) if typed else {})


def _read(path: Path) -> dict[str, Any]:
    if not path.is_file():
        return {}
    import tomllib

    if path.stat().st_size > MAX_BYTES:
        raise SutureError(f"{path} is over {MAX_BYTES:,} bytes, too big for a settings file.")
    try:
        values = _validate(tomllib.loads(path.read_text(encoding="utf-8-sig")), path)
    except UnicodeDecodeError:
        raise SutureError(f"{path} isn't UTF-8. Save it as UTF-8.") from None
    except (ValueError, RecursionError) as error:
        raise SutureError(f"{path} isn't valid TOML: {error}.") from None
    name = values.get("model", "")
    if name.lower().endswith(".gguf") and not name.lower().startswith(_PREFIXES):
        values["model"] = str(path.parent / os.path.expanduser(name))  # noqa: PTH111
    return values


def _validate(values: dict[str, Any], path: Path | None) -> dict[str, Any]:
    """Check the values of a file or, without a path, the environment."""
    # Imported here because it costs a command a tenth of a second.
    from typing import Literal

    from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator

    class Known(BaseModel):
        model_config = ConfigDict(extra="forbid", str_strip_whitespace=True, str_min_length=1)
        format: Literal[1] = 1
        model: str | None = None
        url: str | None = None
        window: int | None = Field(None, ge=256, le=1_048_576)
        timeout: float | None = Field(None, gt=0, le=86_400)
        threads: int | None = Field(None, ge=1, le=512)
        thinking: bool = False
        engine: Literal["auto", "openvino", "llama.cpp"] = "auto"
        run: bool = False
        writable: list[str] = []
        transcript_days: int | None = Field(None, ge=1)
        agent: dict[str, Any] = {}

        @field_validator("engine", mode="before")
        @classmethod
        def _in_any_case(cls, name: object) -> object:
            return name.strip().lower() if isinstance(name, str) else name

    try:
        return Known.model_validate(values, strict=path is not None).model_dump(exclude_unset=True)
    except ValidationError as error:
        problem = error.errors()[0]
    key = str(problem["loc"][0])
    if problem["type"] == "extra_forbidden":
        known = ", ".join(Known.model_fields)
        raise SutureError(f"{path}: `{key}` isn't a setting. The settings are {known}.")
    if key == "format":
        raise SutureError(
            f"{path} has format {problem['input']!r}. Write format = 1, or upgrade suture."
        )
    where = f"{path}: `{key}`" if path else f"SUTURE_{key.upper()}"
    raise SutureError(f"{where} is {problem['input']!r}. {problem['msg']}.")
