"""The frozen corpus: its files, their symbols and the manifest of their hashes."""

import hashlib
import json
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from pathlib import Path

import msgspec

from suture.bench import functions, synthetic_code
from suture.bench.functions import Function
from suture.errors import SutureError
from suture.source import atomic

FORMAT = 1
MIN_LINES = 50
MAX_LINES = 100_000
MANIFEST = "manifest.json"


@dataclass(frozen=True)
class Symbols:
    format: int
    sha256: str
    target: str
    functions: list[Function]
    identifiers: list[str]


@dataclass(frozen=True)
class Sample:
    """One file of the corpus with its ground truth."""

    source: str
    symbols: Symbols

    @property
    def target(self) -> Function:
        return next(f for f in self.symbols.functions if f.name == self.symbols.target)


@dataclass(frozen=True)
class _Manifest:
    format: int
    sha256: dict[str, str]


def _sha256(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def _json(value: Symbols | _Manifest) -> bytes:
    return json.dumps(asdict(value), indent=1).encode() + b"\n"


def make(size: int) -> Sample:
    source = synthetic_code.generate(size, seed=42 + size)
    tree = functions.parse(source)
    symbols = Symbols(
        format=FORMAT,
        sha256=_sha256(source.encode()),
        target=synthetic_code.target_name(size),
        functions=[functions.describe(node) for node in functions.nodes(tree)],
        identifiers=sorted(functions.identifiers(tree)),
    )
    return Sample(source, symbols)


def write(folder: Path, sizes: Iterable[int]) -> dict[str, str]:
    """Write these sizes, keeping the manifest's others. Returns the hashes of the sources."""
    hashes, written = _manifest(folder), {}
    for size in sizes:
        sample = make(size)
        written[f"f{size}.py"] = sample.symbols.sha256
        for name, data in (
            (f"f{size}.py", sample.source.encode()),
            (f"f{size}.symbols.json", _json(sample.symbols)),
        ):
            atomic.write(folder / name, data)
            hashes[name] = _sha256(data)
    atomic.write(folder / MANIFEST, _json(_Manifest(FORMAT, dict(sorted(hashes.items())))))
    return written


def _manifest(folder: Path) -> dict[str, str]:
    """Empty if it is missing or damaged, since the corpus can be written again."""
    try:
        return msgspec.json.decode((folder / MANIFEST).read_bytes(), type=_Manifest).sha256
    except (OSError, msgspec.DecodeError):
        return {}


def _verified(folder: Path, name: str, hashes: dict[str, str]) -> bytes:
    path = folder / name
    if name not in hashes or not path.is_file():
        raise SutureError(f"{path} is not in the corpus. Run `suture bench corpus` to write it.")
    data = path.read_bytes()
    if _sha256(data) != hashes[name]:
        line_ends = _sha256(data.replace(b"\r\n", b"\n")) == hashes[name]
        cause = "its line ends were changed to CRLF" if line_ends else "it was changed"
        raise SutureError(
            f"{path} does not match its SHA-256 hash in {MANIFEST}: {cause}. "
            "Run `suture bench corpus` to restore it."
        )
    return data


def read(folder: Path, size: int) -> Sample:
    """One size, checked against the manifest."""
    hashes = _manifest(folder)
    source = _verified(folder, f"f{size}.py", hashes)
    symbols = _verified(folder, f"f{size}.symbols.json", hashes)
    return Sample(source.decode(), msgspec.json.decode(symbols, type=Symbols))
