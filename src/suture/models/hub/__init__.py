"""Models from the Hugging Face hub."""

from pathlib import Path

from suture.models.hub.files import PART, local_path, size_text
from suture.models.names import Name

__all__ = ["PART", "local_path", "obtain", "size_text"]


def obtain(name: Name, folder: Path | None = None) -> Path:
    """The model's file, downloaded without a word if it isn't here yet."""
    path = local_path(name, folder)
    if name.kind == "hf" and not path.exists():
        from suture.models.hub import download

        download.carry_out(download.plan(name), path)
    return local_path(name, folder)
