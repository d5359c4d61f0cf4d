"""Replace a file so that a kill at any moment leaves the old one or the new one."""

import contextlib
import hashlib
import os
import stat
from pathlib import Path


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
