"""Compare ways of running the embedded model. Use a quiet machine.

python benchmarks/runtime.py MODEL.gguf
python benchmarks/runtime.py MODEL.gguf --compare threads=1 draft=3,ngram=3 flash_attention=false

The first form measures the prefix cache, then speculation on and off. The second compares the
usual settings with each of the given changes to `Spec`; a name in capitals is an environment
variable. Everything is kept in a temporary folder, so the user's own warm process is left alone.
"""

import argparse
import json
import os
import signal
import tempfile
import time
from dataclasses import replace
from unittest import mock

from suture.models.base import Message, Prompt, Reply
from suture.models.embedded.backend import Embedded
from suture.models.embedded.process import shared_place
from suture.models.embedded.runtime import Runtime
from suture.models.names import Options, parse

FUNCTION = """\
def merge_ranges(ranges):
    merged = []
    for start, end in sorted(ranges):
        if merged and start <= merged[-1][1]:
            merged[-1] = (merged[-1][0], max(merged[-1][1], end))
        else:
            merged.append((start, end))
    return merged
"""
SYSTEM = Message("system", "You edit Python. Reply with code only, in one fence.")
EXAMPLES = {
    "load_config should accept a folder too": "change",
    "write a function that counts the words in a file": "add",
    "get rid of the old parse_v1 helper": "remove",
    "Queue needs a method that empties it": "add",
    "make send retry three times before it gives up": "change",
    "nothing uses Cache.warm any more, so drop it": "remove",
}


def choosing(request: str) -> Prompt:
    messages = [Message("system", "Say whether a request is to add, change or remove code.")]
    for example, answer in EXAMPLES.items():
        messages += Message("user", example), Message("assistant", answer)
    messages.append(Message("user", request))
    return Prompt("choose", tuple(messages), 4, choices=("add", "change", "remove"))


def writing(request: str) -> Prompt:
    messages = SYSTEM, Message("user", f"```python\n{FUNCTION}```\n{request}")
    return Prompt("write", messages, 100, prefill="```python\n", stop=("```",))


def opened(model: str, changes: dict[str, object]) -> Embedded:
    return Embedded(Runtime(parse(model), Options(), lambda spec: replace(spec, **changes)))


def timed(label: str, backend: Embedded, prompt: Prompt) -> Reply:
    start = time.perf_counter()
    reply = backend.answer(prompt, lambda _: None)
    total = time.perf_counter() - start
    read, write = reply.read_seconds, reply.write_seconds
    fresh = reply.tokens_in - reply.tokens_cached
    speed = f"{(reply.tokens_out - 1) / write:.1f}" if reply.tokens_out > 1 else ""
    print(
        f"| {label} | {total:.2f} | {fresh} of {reply.tokens_in} | {read:.2f} "
        f"| {reply.tokens_out} | {write:.2f} | {speed} | {total - read - write:.2f} |",
        flush=True,
    )
    return reply


def prefixes(model: str) -> None:
    backend = opened(model, {})
    timed("first question ever", backend, choosing("tidy up the error message in connect"))
    timed("same prefix", backend, choosing("shorten the error message in connect"))
    timed("another prefix", backend, Prompt("other", (SYSTEM, Message("user", "Print 1.")), 1))
    timed("back to the first", backend, choosing("reword the error message in connect"))
    shared_place().stop()
    timed("new process, saved prefix", backend, choosing("fix the error message in connect"))


def speculation(model: str, variant: str) -> list[str]:
    pairs = [pair.split("=", 1) for pair in variant.split(",") if "=" in pair]
    environment = {key: value for key, value in pairs if key.isupper()}
    backend = opened(model, {key: json.loads(value) for key, value in pairs if not key.isupper()})
    shared_place().stop()
    retype = writing("Rewrite it, renaming the function to join_ranges.")
    invent = writing("Write a different function, gaps(ranges), that lists the gaps between them.")
    with mock.patch.dict(os.environ, environment):
        return [
            timed(f"{variant}: retype a function", backend, retype).text,
            timed(f"{variant}: write a new one", backend, replace(invent, max_tokens=50)).text,
        ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("model", help="a .gguf file")
    parser.add_argument("--compare", nargs="+", metavar="NAME=VALUE[,...]")
    arguments = parser.parse_args()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    print("| Case | Total s | Tokens read | Reading s | Written | Writing s | A second | Other s |")
    print("|---" * 8 + "|")
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(SUTURE_HOME=home, SUTURE_WARM="1")
        try:
            if not arguments.compare:
                prefixes(arguments.model)
            usual = speculation(arguments.model, "usual")
            variants = arguments.compare or ["draft=0"]
            different = [it for it in variants if speculation(arguments.model, it) != usual]
            print(f"\nWrote other text than the usual settings: {', '.join(different) or 'none'}")
        finally:
            shared_place().stop()


if __name__ == "__main__":
    main()
