"""Where one project's steps are kept, how many, and how they follow a project that is moved."""

import contextlib
import json
import os
from dataclasses import dataclass
from pathlib import Path

from suture.errors import SutureError
from suture.source import atomic, journal

STEPS_KEPT = 200
BYTES_KEPT = 256 * 2**20
_OTHERS_KEPT = 20


def key(root: Path) -> str:
    """What a project's files are named by, in suture's own folders."""
    return journal.digest(os.fsencode(root))[:20]


def inode(folder: Path) -> int | None:
    """It survives a rename. The device is left out, since its number can change at a restart."""
    return folder.stat().st_ino if folder.is_dir() else None


@dataclass(frozen=True)
class Owner:
    root: Path
    inode: int | None
    others: tuple[str, ...] = ()
    """Other projects that were changed by commands run in this one."""


@dataclass(frozen=True)
class HistoryFolder:
    path: Path

    @classmethod
    def of(cls, state: Path, root: Path) -> "HistoryFolder":
        return cls(state / "history" / key(root))

    def entries(self, state: str) -> list[Path]:
        return sorted(self.path.glob(f"[0-9]*.{state}"))

    def next_entry(self) -> Path:
        last = max((int(entry.stem) for entry in self.entries("*")), default=0)
        return self.path / f"{last + 1:09}.open"

    def prune(self) -> None:
        """The latest step stays, whatever its size."""
        size = 0
        for count, file in enumerate(reversed(self.entries("done"))):
            size += file.stat().st_size
            if count >= STEPS_KEPT or (count and size > BYTES_KEPT):
                file.unlink()

    def owner(self) -> Owner | None:
        try:
            saved = json.loads((self.path / "project.json").read_bytes())
            return Owner(Path(saved["root"]), saved["inode"], tuple(saved["others"]))
        except (OSError, ValueError, KeyError, TypeError):
            return None

    def claim(self, root: Path, other: Path | None = None) -> None:
        """Record whose steps these are and, if given, another project changed from there."""
        old = self.owner()
        others = old.others if old else ()
        if other:
            others = tuple(dict.fromkeys([str(other), *others]))[:_OTHERS_KEPT]
        if (new := Owner(root, inode(root), others)) != old:
            self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
            saved = {"format": journal.FORMAT, **vars(new), "root": str(root)}
            atomic.write(self.path / "project.json", json.dumps(saved).encode(), new_mode=0o600)

    def left_behind(self, root: Path) -> "tuple[HistoryFolder, Path] | None":
        """The steps that this project had at an earlier path, and that path."""
        owner = self.owner()
        if self.entries("*") and (not owner or owner.inode == inode(root)):
            return None
        for folder in map(HistoryFolder, self.path.parent.glob("*")):
            with contextlib.suppress(SutureError, OSError):
                if folder != self and (earlier := folder._moved_to(root)):
                    return folder, earlier
        return None

    def take_over(self, other: "HistoryFolder", earlier: Path, root: Path) -> None:
        for entry in (*other.entries("done"), *other.entries("open")):  # format 1 has full paths
            with contextlib.suppress(SutureError):
                step, swaps = journal.read(entry, earlier), journal.contents(entry, earlier)
                journal.write(entry, earlier, step, swaps)
        # What is here belongs to a project that had this path before, and may turn up elsewhere.
        if self.path.exists():
            self.path.rename(self.path.with_name(f"{self.path.name}-{os.urandom(4).hex()}"))
        other.path.rename(self.path)
        self.claim(root)

    def _moved_to(self, root: Path) -> Path | None:
        owner = self.owner() or self._owner_in_format_1()
        if not owner:
            return None
        same_folder = owner.inode == inode(root)
        if same_folder:
            moved = inode(owner.root) != owner.inode
        else:  # a move to another disk keeps only the name
            moved = not owner.root.exists() and (not owner.inode or owner.root.name == root.name)
        if not moved:
            return None
        # Inodes and names are reused, so the files must bear it out.
        entries = sorted([*self.entries("done"), *self.entries("open")], reverse=True)
        for entry in entries if same_folder else entries[:1]:
            for file in journal.read(entry, owner.root).files:
                if file.after_hash and file.path.is_relative_to(owner.root):
                    here = root / file.path.relative_to(owner.root)
                    if journal.digest(atomic.content(here)) == file.after_hash:
                        return owner.root
        return None

    def _owner_in_format_1(self) -> Owner | None:
        """Format 1 has no record of its project, but the folder is named for it."""
        for entry in self.entries("done")[-1:]:
            for file in journal.read(entry, Path()).files:
                for root in file.path.parents:
                    if key(root) == self.path.name:
                        self.claim(root)
                        return self.owner()
        return None
