"""Where a model from the Hugging Face hub is kept."""

import re
from pathlib import Path

from suture import folders
from suture.models.names import Name

PART = re.compile(r"-\d{5}(-of-\d{5}\.gguf)$", re.I)
"""How the name ends of each file of a model that is split over several."""


def local_path(name: Name, folder: Path | None = None) -> Path:
    """Where the model's file is, or will be. A file that is there is complete."""
    if name.kind == "file":
        return Path(name.target).expanduser()
    repository = (folder or folders.cache() / "models") / name.target.replace("/", "--")
    path = repository / f"{(name.file or 'model').replace('/', '--').removesuffix('.gguf')}.gguf"
    return next(path.with_suffix(".parts").glob("*-00001-of-*"), path)


def size_text(size: int) -> str:
    return f"{size / 1e9:.1f} GB" if size >= 1e9 else f"{size / 1e6:.0f} MB"
