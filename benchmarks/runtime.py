"""Time the embedded runtime on real edits. Use a quiet machine.

python benchmarks/runtime.py MODEL.gguf [--transcript FILE...] [--only PART] [--variant JSON...]

The prompts are those that `suture edit` makes for the requests below, or those in its transcripts.
The parts are:

  ollama    the whole command beside the bare runtime, and each request's prompts on Ollama too, in
            turn. The fixed examples have been read before. Ollama is told to write as many tokens
            as the embedded model did. MODEL must be SmolLM3 (see tests/support/real.py).
  variants  other values for llama.cpp's parameters, on the prompts that write code, without their
            examples. `--variant '{"n_ubatch": 64}'` replaces the usual list.

Everything is kept in a temporary folder, so the user's own warm process is left alone.
"""

import argparse
import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import psutil

from suture.models import open_model
from suture.models.backend import Streaming
from suture.models.base import Message, Prompt, Reply, read_ahead
from suture.models.embedded.backend import Embedded
from suture.models.embedded.process import shared_place
from suture.models.embedded.runtime import Runtime
from suture.models.names import Options, parse
from suture.models.recorded import RecordedModel

ROOT = Path(__file__).parents[1]
THREADS = int(os.environ.get("SUTURE_THREADS", 0)) or None
REQUESTS = (
    "split_bill should raise ValueError when people is less than 1",
    "Basket.add should add to the price when that name is already there",
)
HELLO = Prompt("load", (Message("user", "Count to three."),), 1, prefill="One,")
CODE_TOKENS = 12
"""A reply of more tokens is taken to be code."""


def guesses(after: int, length: int) -> dict[str, object]:
    sizes = {"speculative.ngram_simple.size_n": after, "speculative.ngram_simple.size_m": length}
    return {"speculative.types": ["NGRAM_SIMPLE"], **sizes}


SPECULATION = {
    "usual": {},
    "no speculation": {"speculative.types": ["NONE"]},
    "only 3 guesses, after 3 tokens": guesses(3, 3),
    "only 31 guesses, after 8 tokens": guesses(8, 31),
}
OTHERS = {
    "batch 512": {"n_batch": 512, "n_ubatch": 512},
    "no flash attention": {"flash_attn_type": 0},
    "8-bit cache": {"cache_type_k": 8, "cache_type_v": 8},
}
"""These are tried on the first prompt only."""

Calls = list[dict]


def calls_in(transcript: Path) -> Calls:
    records = map(json.loads, transcript.read_text(encoding="utf-8").splitlines())
    return [it for it in records if it.get("prompt") and it.get("tokens_out")]


def as_prompt(call: dict) -> Prompt:
    messages = [Message(it["role"], it["content"]) for it in call["prompt"]]
    prefill = messages.pop().content if messages[-1].role == "assistant" else ""
    return Prompt(call["purpose"], tuple(messages), call["tokens_out"], prefill)


def command(model: str, request: str) -> tuple[float, Calls]:
    with tempfile.TemporaryDirectory() as folder:
        shutil.copy(ROOT / "examples" / "shop.py", folder)
        arguments = ["edit", request, "shop.py", "--dry-run", "--json", "--model", model]
        start = time.perf_counter()
        done = subprocess.run(
            [sys.executable, "-m", "suture", *arguments], cwd=folder, capture_output=True
        )
        seconds = time.perf_counter() - start
    if done.returncode > 1:
        sys.exit(done.stderr.decode())
    for job in shared_place().ahead.glob("*"):  # reading in the background would slow Ollama
        job.unlink(missing_ok=True)
    return seconds, calls_in(Path(json.loads(done.stdout)["transcript"]))


def replayed(model, calls: Calls) -> Calls:
    return [vars(model.ask(as_prompt(call))) for call in calls]


def total(calls: Calls, *fields: str) -> float:
    return sum(call.get(field) or 0 for call in calls for field in fields)


def row(*cells: object) -> None:
    shown = (f"{it:.2f}" if isinstance(it, float) else str(it) for it in cells)
    print(f"| {' | '.join(shown)} |", flush=True)


def heading(*cells: str) -> None:
    print(f"\n| {' | '.join(cells)} |\n{'|---' * len(cells)}|")


def beside_ollama(path: str, requests: list[Calls], *, built_in: bool) -> None:
    sys.path.insert(0, str(ROOT / "tests"))
    from support.real import ollama_server

    embedded = open_model(path, threads=THREADS)
    if not built_in:
        for call in {call["purpose"]: call for calls in requests for call in calls}.values():
            read_ahead(
                embedded,
                replace(p := as_prompt(call), messages=(*p.messages[:-1], *HELLO.messages)),
            )
    shared_place().stop()  # it forgets the questions, and keeps the examples
    embedded.ask(HELLO)
    heading("Request", "Run by", "Seconds", "Reading s", "Writing s", "Tokens written")
    whole, ours, theirs = 0.0, [], []
    with ollama_server(smollm3=Path(path)) as url:
        ollama = open_model("ollama:smollm3", url=url, threads=THREADS)
        ollama.ask(HELLO)
        for at, calls in enumerate(requests):
            seconds, calls = command(path, REQUESTS[at]) if built_in else (0.0, calls)
            pair = calls if built_in else replayed(embedded, calls), replayed(ollama, calls)
            for name, made in zip(("embedded", "Ollama"), pair, strict=True):
                fields = "seconds", "read_seconds", "write_seconds", "tokens_out"
                row(at + 1, name, *(total(made, field) for field in fields))
            whole, ours, theirs = whole + seconds, ours + pair[0], theirs + pair[1]
    print(f"\nOllama / embedded: {total(theirs, 'seconds') / total(ours, 'seconds'):.2f}")
    if built_in:
        bare = total(ours, "read_seconds", "write_seconds")
        print(f"Whole command / bare runtime: {whole:.1f} s / {bare:.1f} s = {whole / bare:.2f}")


def cpu_seconds() -> float:
    return sum(psutil.Process(shared_place().running().pid).cpu_times()[:2])


def measured(backend: Streaming, prompt: Prompt) -> tuple[Reply, float]:
    """The reply, and the CPU seconds from its first piece to its last."""
    marks: list[float] = []
    reply = RecordedModel("", backend, None).ask(prompt, lambda _: marks.append(cpu_seconds()))
    return reply, marks[-1] - marks[0] if marks else 0.0


def variants(path: str, requests: list[Calls], chosen: list[str] | None) -> None:
    prompts = [
        as_prompt(it) for calls in requests for it in calls if it["tokens_out"] > CODE_TOKENS
    ]
    prompts = [replace(it, messages=(*it.messages[:-1][:1], it.messages[-1])) for it in prompts]
    if not prompts:
        sys.exit("None of the replies was code.")
    tunings = (
        {"usual": {}} | {it: json.loads(it) for it in chosen} if chosen else SPECULATION | OTHERS
    )
    heading(
        "Variant",
        "Prompts",
        "Read a second",
        "Written a second",
        "Written a CPU second",
        "Same text",
    )
    usual: list[str] = []
    for name, tuning in tunings.items():
        options = Options(threads=THREADS)
        backend = Embedded(
            Runtime(parse(path), options, lambda it, t=tuning: replace(it, tuning=t))
        )
        shared_place().stop()
        shutil.rmtree(shared_place().states, ignore_errors=True)
        backend.answer(HELLO, lambda _: None)
        results = [measured(backend, it) for it in prompts[: 1 if name in OTHERS else None]]
        texts = [reply.text for reply, _ in results]
        usual = usual or texts
        for some in [results[:1], results] if name == "usual" and not chosen else [results]:
            made = [vars(reply) for reply, _ in some]
            read = total(made, "tokens_in") - total(made, "tokens_cached")
            written = total(made, "tokens_out") - len(made)
            cpu = sum(seconds for _, seconds in some)
            speeds = read / total(made, "read_seconds"), written / total(made, "write_seconds")
            row(
                name, len(made), *speeds, written / cpu if cpu else "", texts == usual[: len(texts)]
            )


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("model", help="a .gguf file")
    parser.add_argument("--transcript", nargs="+", type=Path, default=[])
    parser.add_argument("--only", choices=("ollama", "variants"))
    parser.add_argument("--variant", nargs="+", metavar="JSON")
    given = parser.parse_args()
    path = str(Path(given.model).resolve())
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(SUTURE_HOME=home, SUTURE_WARM="1")
        try:
            requests = [calls_in(it) for it in given.transcript]
            requests = requests or [command(path, request)[1] for request in REQUESTS]
            if given.only != "variants":
                beside_ollama(path, requests, built_in=not given.transcript)
            if given.only != "ollama":
                variants(path, requests, given.variant)
        finally:
            shared_place().stop()


if __name__ == "__main__":
    main()
