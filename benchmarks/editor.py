"""Time `suture lsp` from a client in another process. Use a quiet machine.

python benchmarks/editor.py [MODEL.gguf] [--pairs N]

First it lists actions in a file of 10,000 lines, each time just after a keystroke. With a model it
then edits functions of 25 lines, and times the wait from Enter to the edit. Each function is edited
twice: once after the model has read ahead, and once not. The model is loaded and has its fixed
prompts cached for both, and another function is read in between, so that it forgets the code.
"""

import argparse
import json
import os
import statistics
import sys
import tempfile
import time
from pathlib import Path

REPOSITORY = Path(__file__).parents[1]
sys.path.append(str(REPOSITORY / "tests"))
from support.lsp_client import Client  # noqa: E402

from suture.models.embedded.process import shared_place  # noqa: E402

INVOICE = """\
def invoice_total(order, customer, coupons):
    subtotal = 0
    for line in order["lines"]:
        price = line["unit_price"] * line["quantity"]
        if line["quantity"] >= 10:
            price *= 0.95
        subtotal += price
    discount = 0
    for coupon in coupons:
        if coupon["minimum"] > subtotal:
            continue
        if coupon["kind"] == "percent":
            discount += subtotal * coupon["value"] / 100
        else:
            discount += coupon["value"]
    discount = min(discount, subtotal)
    if customer["country"] == "US":
        shipping = 5
    elif customer["is_member"]:
        shipping = 10
    else:
        shipping = 20
    taxable = subtotal - discount
    tax = taxable * customer["tax_rate"]
    return round(taxable + tax + shipping, 2)
"""
SETTINGS = """\
def parse_settings(text, defaults):
    settings = dict(defaults)
    section = ""
    for number, raw in enumerate(text.splitlines(), 1):
        line = raw.strip()
        if not line or line.startswith("#"):
            continue
        if line.startswith("[") and line.endswith("]"):
            section = line[1:-1].strip()
            continue
        if "=" not in line:
            raise ValueError(f"line {number} has no equals sign")
        key, value = line.split("=", 1)
        key, value = key.strip(), value.strip()
        if section:
            key = f"{section}.{key}"
        if value.isdigit():
            settings[key] = int(value)
        elif value in ("true", "false"):
            settings[key] = value == "true"
        elif "," in value:
            settings[key] = [part.strip() for part in value.split(",")]
        else:
            settings[key] = value
    return settings
"""
EDITS = [
    (INVOICE, "shipping should be free when the subtotal is over 100"),
    (SETTINGS, "make the keys lower case"),
    (INVOICE, "the bulk price should start at 20 items"),
    (SETTINGS, "a line that starts with a semicolon is a comment too"),
]
BETWEEN = "def double(x):\n    return x + x\n"


def listing(editor: Client, root: Path) -> None:
    text, file = (REPOSITORY / "experiment/corpus/f10000.py").read_text(), root / "big.py"
    editor.type(file, text)
    editor.actions(file, 1)
    times = []
    for line in range(1, 10_000, 100):
        started = time.perf_counter()
        editor.type(file, f"{text}# {line}\n")
        assert editor.actions(file, line)
        times.append(1000 * (time.perf_counter() - started))
    print(
        f"Listing actions, {len(times)} times, with the keystroke's sync: "
        f"median {statistics.median(times):.1f} ms, most {max(times):.1f} ms"
    )


def read_ahead(editor: Client, file: Path, code: str) -> float:
    editor.type(file, code)
    started = time.perf_counter()
    editor.command("suture.readAhead", file, 1, code.count("\n"))
    # Jobs run in order, so the refusal of this one says that the reading is over.
    editor.command("suture.edit", file, 1, 1, version=-1)
    editor.finish()
    return time.perf_counter() - started


def wait(editor: Client, file: Path, code: str, request: str) -> float:
    editor.type(file, code)
    started = time.perf_counter()
    editor.command("suture.edit", file, 1, code.count("\n"), instruction=request)
    if editor.finish() != "Done":
        sys.exit(f"The edit was declined, so there is nothing to time: {editor.message()}")
    return time.perf_counter() - started


def reading_ahead(editor: Client, file: Path, pairs: int) -> None:
    totals = [0.0, 0.0]
    for code, request in EDITS[:pairs]:
        for ahead in (False, True):
            read_ahead(editor, file, BETWEEN)
            how = f"read ahead in {read_ahead(editor, file, code):.1f} s" if ahead else "not read"
            seconds = wait(editor, file, code, request)
            totals[ahead] += seconds
            print(f"{request!r}, {how}: a wait of {seconds:.1f} s")
    print(f"Reading ahead takes {1 - totals[True] / totals[False]:.0%} off the wait.")


def calls(home: Path) -> None:
    """Counts, which hold on a busy machine too."""
    for transcript in sorted(home.glob("state/transcripts/*.jsonl"))[-1:]:
        for record in map(json.loads, transcript.read_text().splitlines()):
            if "purpose" in record:
                counts = (f"{key} {record.get(f'tokens_{key}')}" for key in ("in", "cached", "out"))
                print(f"  {record['purpose']:8} {', '.join(counts)}, {record['seconds']:.1f} s")
            elif "text" in record:
                print(record["text"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", nargs="?")
    parser.add_argument("--pairs", type=int, default=len(EDITS))
    parser.add_argument("--calls", action="store_true", help="list each call's tokens too")
    parser.add_argument("--home", help="a SUTURE_HOME whose cached prompts shorten the warm-up")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as project, tempfile.TemporaryDirectory() as scratch:
        home = given.home or scratch
        os.environ |= {"SUTURE_HOME": home, "SUTURE_WARM": "1"}
        root, model = Path(project).resolve(), ["--model", given.model] if given.model else []
        editor = Client([sys.executable, "-m", "suture", "lsp", *model], root, patience=600)
        try:
            listing(editor, root)
            if given.model:
                editor.type(root / "big.py", "")
                reading_ahead(editor, root / "shop.py", given.pairs)
        finally:
            editor.close()
            shared_place().stop()
        if given.calls:
            calls(Path(home))


if __name__ == "__main__":
    main()
