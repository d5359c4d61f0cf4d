"""Replace files so that a kill or an error leaves each one whole: old or new."""

import contextlib
import hashlib
import os
import signal
import stat
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from suture.errors import Refused

_STOPS = [
    getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)
]


@dataclass(frozen=True)
class Swap:
    """What a file holds, and what it should hold. None is no file."""

    path: Path
    before: bytes | None
    after: bytes | None


def content(path: Path) -> bytes | None:
    return path.read_bytes() if path.is_file() else None


def staging_path(path: Path) -> Path:
    """The same for every write to `path`, so that recovery can find what a kill left."""
    return path.with_name(f".suture-{hashlib.sha256(os.fsencode(path.name)).hexdigest()[:12]}.tmp")


def stage(path: Path, data: bytes, new_mode: int = 0o666) -> Path:
    """Write `data` beside `path`, with its owner and permissions, ready to take its place."""
    staged = staging_path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    staged.unlink(missing_ok=True)
    old = path.stat() if path.exists() else None
    mode = 0o600 if old else new_mode
    with open(staged, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())
    if old:
        _take_after(staged, path, old)
    return staged


def _take_after(staged: Path, path: Path, old: os.stat_result) -> None:
    # Only root may give a file away, and not every system has owners or extended attributes.
    for owner in (old.st_uid, -1):
        with contextlib.suppress(OSError, AttributeError):
            os.chown(staged, owner, old.st_gid)
    with contextlib.suppress(OSError, AttributeError):
        for attribute in os.listxattr(path):
            os.setxattr(staged, attribute, os.getxattr(path, attribute))
    staged.chmod(stat.S_IMODE(old.st_mode))
    # Python trusts cached bytecode while a file's size and whole second are the same, so a
    # test run straight after such an edit would run the old code.
    new = staged.stat()
    if new.st_size == old.st_size and 0 <= int(old.st_mtime) - int(new.st_mtime) < 60:
        os.utime(staged, (new.st_atime, int(old.st_mtime) + 1))


def write(path: Path, data: bytes, new_mode: int = 0o666) -> None:
    stage(path, data, new_mode).replace(path)


def check(swaps: Sequence[Swap], show: Callable[[Path], str]) -> None:
    """Refuse now whatever would stop `swap_all` half way."""
    for swap in swaps:
        name, path = show(swap.path), swap.path
        in_the_way = path.is_symlink() or (swap.before is None and path.exists())
        if in_the_way or content(path) != swap.before:
            raise Refused(f"{name} changed since it was read, so it was left alone. Try again.")
        if swap.before is not None and not os.access(path, os.W_OK):
            raise Refused(f"{name} is read-only. Make it writable, then try again.")
        folder = next(parent for parent in path.parents if parent.exists())
        if not folder.is_dir():
            raise Refused(f"{name} can't be created, because {show(folder)} is a file.")
        if not os.access(folder, os.W_OK | os.X_OK):
            raise Refused(f"The folder of {name} is read-only. Make it writable, then try again.")


def swap_all(swaps: Sequence[Swap], show: Callable[[Path], str]) -> None:
    """All that can fail for want of room or rights happens before the first file is replaced."""
    check(swaps, show)
    removed = [swap.path for swap in swaps if swap.after is None and swap.before is not None]
    try:
        for swap in swaps:
            if swap.after is not None:
                staged = stage(swap.path, swap.after)
                if swap.before is None and len(removed) == 1:  # it is that file, under a new name
                    _take_after(staged, removed[0], removed[0].stat())
        check(swaps, show)  # an editor takes no lock, and staging takes time
        for swap in swaps:
            if swap.after is None:
                swap.path.unlink(missing_ok=True)
            else:
                staging_path(swap.path).replace(swap.path)
    finally:
        remove_staged(swap.path for swap in swaps)


def remove_staged(paths: Iterable[Path]) -> None:
    for path in paths:
        with contextlib.suppress(OSError):
            staging_path(path).unlink()


def missing_folders(paths: Iterable[Path]) -> tuple[Path, ...]:
    """The folders that writing these files would create, the deepest first."""
    missing = {folder for path in paths for folder in path.parents if not folder.exists()}
    return tuple(sorted(missing, reverse=True))


def remove_empty(folders: Iterable[Path]) -> None:
    for folder in folders:
        with contextlib.suppress(OSError):
            # Left there, bytecode would keep a package importable that no longer exists.
            if [each.name for each in folder.iterdir()] == ["__pycache__"]:
                for compiled in folder.glob("__pycache__/*.pyc"):
                    compiled.unlink()
                (folder / "__pycache__").rmdir()
            folder.rmdir()


def link_warnings(path: Path, name: str) -> list[str]:
    """A replaced file is a new one, which its other names don't follow."""
    if path.is_file() and (links := path.stat().st_nlink) > 1:
        return [
            f"{name} has {links} hard links. Only this one changes; the rest keep the old text."
        ]
    return []


@contextlib.contextmanager
def uninterrupted() -> Iterator[None]:
    """Ctrl-C, a polite kill and a closing terminal wait until the block ends."""
    if threading.current_thread() is not threading.main_thread():
        yield  # Python's handlers only ever interrupt the main thread
        return
    caught: list[int] = []
    handled = [number for number in _STOPS if signal.getsignal(number) is not None]
    old = {n: signal.signal(n, lambda number, _: caught.append(number)) for n in handled}
    try:
        yield
    finally:
        for number, handler in old.items():
            signal.signal(number, handler)
        for number in dict.fromkeys(caught):
            signal.raise_signal(number)
