"""The facts that `suture doctor` shows, each given as soon as it is known. It downloads nothing."""

import platform
import secrets
import shutil
from collections.abc import Callable, Iterator
from contextlib import closing
from importlib import metadata
from importlib.util import find_spec

from suture import folders
from suture.models import hardware, hub, ollama
from suture.models.backend import Streaming
from suture.models.base import Message, Prompt, Reply
from suture.models.embedded import engines
from suture.models.embedded.host import IDLE_SECONDS
from suture.models.embedded.place import Spec
from suture.models.embedded.process import keeps_warm, shared_place
from suture.models.embedded.runtime import spec_for
from suture.models.names import DEFAULT_MODEL, DEFAULT_TIMEOUT, Options, parse
from suture.models.opening import open_backend
from suture.models.recorded import RecordedModel
from suture.settings import Settings, user_file
from suture.version import __version__

Fact = tuple[str, str]

_QUESTION = (
    "Here is a function.\n\n"
    "def median(values):\n    ordered = sorted(values)\n    middle = len(ordered) // 2\n"
    "    if len(ordered) % 2:\n        return ordered[middle]\n"
    "    return (ordered[middle - 1] + ordered[middle]) / 2\n\n"
    "Explain at length, in words and without code, what it is for."
)


def installation() -> Iterator[Fact]:
    python = f"Python {platform.python_version()} on {platform.system()} {platform.machine()}"
    yield "suture", f"{__version__}, {python}"
    used = ", ".join(hardware.accelerators())
    runtime = f"xllamacpp {metadata.version('xllamacpp')}, {used or 'on the CPU'}"
    if find_spec("openvino"):
        runtime += f"; OpenVINO {metadata.version('openvino')}, on the CPU"
    yield "Runtime", runtime
    if not used and (advice := hardware.gpu_advice()):
        yield "GPU", advice
    found = {name: shutil.which(name) for name in ("git", "ollama")}
    yield "Programs", ", ".join(f"{it} {'found' if found[it] else 'not found'}" for it in found)
    yield "Settings", f"{user_file()}{'' if user_file().exists() else ' (none yet)'}"
    yield "State", str(folders.state())
    yield "Cache", str(folders.cache())
    yield "Background", _background()


def model(chosen: Settings, note: Callable[[str], None], *, quick: bool) -> Iterator[Fact]:
    """Raises `ModelError` at the first thing that is wrong."""
    text = chosen.model or DEFAULT_MODEL
    name = parse(text)
    options = Options(chosen.url, chosen.window, chosen.timeout or DEFAULT_TIMEOUT, chosen.threads)
    yield "Model", f"{text} ({'from ' if chosen.model else ''}{chosen.model_from})"
    if not chosen.model and (stronger := hardware.stronger_model()):
        yield "Stronger", stronger
    if name.embedded:
        path = hub.local_path(name)
        if name.kind == "hf" and not path.exists():
            yield "File", "not downloaded yet; the first command that needs it will say how big"
            yield "Engine", str(engines.choose(Spec("", "", 0, engine=engines.wanted(name))))
            return
        spec = spec_for(path, options, engines.wanted(name))
        yield "File", f"{path} ({hub.size_text(path.stat().st_size)})"
        yield "Engine", str(engines.choose(spec))
    elif url := (ollama.address(chosen.url) if name.kind == "ollama" else chosen.url):
        yield "Server", url
    opened = open_backend(text, options)
    if quick:
        return
    note("Loading the model and timing one short reply...")
    with closing(opened):
        yield "Window", _window(opened)
        # The random start keeps the question out of every cache.
        question = Message("user", f"{secrets.token_hex(2)}. {_QUESTION}")
        prompt = Prompt("doctor", (question,), max_tokens=24)
        yield "Speed", _speed(RecordedModel(text, opened, None).ask(prompt))


def _background() -> str:
    if running := shared_place().running():
        return (
            f"process {running.pid} holds {running.spec.path} in {running.engine} until it has "
            f"been idle for {IDLE_SECONDS / 60:g} minutes, or `suture doctor --stop`"
        )
    return "no model is loaded" if keeps_warm() else "off (SUTURE_WARM)"


def _window(opened: Streaming) -> str:
    if not (window := opened.window()):
        return "set by the server"
    facts = opened.about.get("model_info", {}) if isinstance(opened, ollama.Ollama) else {}
    trained = [value for key, value in facts.items() if key.endswith(".context_length")]
    return f"{min([window, *trained]):,} tokens"


def _speed(reply: Reply) -> str:
    if not (reply.read_seconds and reply.write_seconds):
        return (
            f"read {reply.tokens_in} and wrote {reply.tokens_out} tokens in {reply.seconds:.1f} s"
        )
    reading = (reply.tokens_in - (reply.tokens_cached or 0)) / reply.read_seconds
    writing = reply.tokens_out / reply.write_seconds
    return f"reads {reading:.0f} and writes {writing:.0f} tokens a second (one short reply)"
