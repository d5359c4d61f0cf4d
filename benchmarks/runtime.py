"""Compare the two engines and Ollama on one model file. Use a quiet machine.

python benchmarks/runtime.py SMOLLM3.gguf [--only NAME...] [--variant JSON...]

Each row of the table is one setup, started with nothing saved:

  First      a whole `suture edit`, with loading the model. OpenVINO's one conversion comes before.
  Later      the mean of two more requests, once the fixed examples have been read.
  Reading    tokens a second, on a prompt that was never seen.
  Writing    tokens a second, on a reply that copies nothing.
  Retyping   tokens a second, on a reply that repeats the prompt's code.
  Five       how many times as long five replies to one prompt take as one.
  Memory     the most that the embedded model's process held.

`--variant` adds a row for other parameters of an engine, such as '{"n_ubatch": 64}' for llama.cpp,
or '{"guesses": [[3, 7]], "DYNAMIC_QUANTIZATION_GROUP_SIZE": 64}' for OpenVINO. Such a row runs no
command. Everything is kept in a temporary folder, so the user's own process is left alone.
"""

import argparse
import json
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

from suture.models import hardware, open_model
from suture.models.base import Message, Model, Prompt, Reply, ask_several
from suture.models.embedded.backend import Embedded
from suture.models.embedded.process import shared_place
from suture.models.embedded.runtime import Runtime
from suture.models.names import Options, parse
from suture.models.recorded import RecordedModel

ROOT = Path(__file__).parents[1]
EXAMPLE = ROOT / "examples" / "shop.py"
SETUPS = ("llama.cpp", "openvino", "ollama")
COLUMNS = ("Setup", "First", "Later", "Reading", "Writing", "Retyping", "Five", "Memory")
REQUESTS = (
    "split_bill should raise ValueError when people is less than 1",
    "split_bill should raise ValueError when total is negative",
    "Basket.add should add to the price when that name is already there",
)
STORY = Prompt("story", (Message("user", "Tell a long story about a lighthouse."),), 40)
RETYPE = Prompt(
    "retype",
    (Message("user", f"Repeat this file exactly.\n```python\n{EXAMPLE.read_text()}```"),),
    120,
    prefill="```python\n",
)


def command(request: str, flags: list[str]) -> float:
    with tempfile.TemporaryDirectory() as folder:
        shutil.copy(EXAMPLE, folder)
        arguments = [sys.executable, "-m", "suture", "edit", request, "shop.py", "--dry-run"]
        start = time.perf_counter()
        done = subprocess.run([*arguments, *flags], cwd=folder, capture_output=True)
        seconds = time.perf_counter() - start
    if done.returncode > 1:
        sys.exit(done.stderr.decode())
    return seconds


def commands(flags: list[str], *, waits: bool) -> list[str]:
    first = command(REQUESTS[0], flags)
    later = 0.0
    for request in REQUESTS[1:]:
        while waits and any(shared_place().ahead.glob("*")):  # it reads the other examples
            time.sleep(1)
        later += command(request, flags) / len(REQUESTS[1:])
    shutil.rmtree(shared_place().ahead, ignore_errors=True)
    return [f"{first:.0f} s", f"{later:.1f} s"]


def written(reply: Reply) -> str:
    return f"{(reply.tokens_out - 1) / reply.write_seconds:.1f}"


def speeds(model: Model) -> list[str]:
    model.ask(replace(STORY, max_tokens=1))
    code = model.ask(RETYPE)
    read = (code.tokens_in - (code.tokens_cached or 0)) / code.read_seconds
    model.ask(replace(STORY, max_tokens=1))  # so that neither time below includes reading
    one, start = model.ask(STORY), time.perf_counter()
    list(ask_several(model, STORY, 4))
    five = (time.perf_counter() - start) / one.seconds
    return [f"{read:.0f}", written(one), written(code), f"{five:.1f}"]


def embedded(path: str, engine: str, tuning: dict) -> list[str]:
    os.environ["SUTURE_ENGINE"] = engine
    runtime = Runtime(parse(path), Options(), lambda spec: replace(spec, tuning=tuning))
    with runtime.turn() as turn:
        if turn.running.engine != engine:
            sys.exit(f"{engine} didn't load.")
    shared_place().stop()
    shutil.rmtree(shared_place().states)
    cells = ["", ""] if tuning else commands(["--model", path], waits=True)
    cells += speeds(RecordedModel(path, Embedded(runtime), None))
    status = Path(f"/proc/{shared_place().running().pid}/status")
    peak = status.exists() and re.search(r"VmHWM:\s*(\d+)", status.read_text())
    shared_place().stop()
    return [*cells, f"{int(peak[1]) * 1024 / 1e9:.1f} GB" if peak else ""]


def ollama(path: str) -> list[str]:
    sys.path.insert(0, str(ROOT / "tests"))
    from support.real import ollama_server

    with ollama_server(smollm3=Path(path)) as url:
        cells = commands(["--model", "ollama:smollm3", "--url", url], waits=False)
        return [*cells, *speeds(open_model("ollama:smollm3", url=url)), ""]


def row(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("model", type=Path, help="a .gguf file of SmolLM3")
    parser.add_argument("--only", nargs="+", choices=SETUPS, default=SETUPS)
    parser.add_argument("--variant", nargs="+", metavar="JSON", default=[])
    given = parser.parse_args()
    path = str(given.model.resolve())
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    print(f"{hardware.processor()}, {'with' if hardware.has_wide_vnni() else 'no'} AVX-512 VNNI\n")
    row(*COLUMNS)
    row(*["---"] * len(COLUMNS))
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(SUTURE_HOME=home, SUTURE_WARM="1")
        try:
            for name in given.only:
                row(name, *(ollama(path) if name == "ollama" else embedded(path, name, {})))
                for variant in given.variant if name != "ollama" else ():
                    row(f"{name} {variant}", *embedded(path, name, json.loads(variant)))
        finally:
            shared_place().stop()


if __name__ == "__main__":
    main()
