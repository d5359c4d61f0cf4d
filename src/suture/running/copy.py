"""A private copy of a project, in which code that nobody has read can run.

Where Linux allows it, the copy is an overlay at the project's own path, which costs nothing and
which every link and installed path leads to. Elsewhere files are copied, and dependencies linked.
"""

import contextlib
import os
import re
import shutil
import stat
import sys
import tempfile
import time
import weakref
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from subprocess import DEVNULL, PIPE, Popen
from typing import Any

import psutil

from suture.errors import SutureError
from suture.running import confinement, processes

Files = Mapping[Path, bytes]
MOST_FILES = 200_000
_LINKED_BYTES = 2**24
# It waits on a pipe that only suture holds open, and so acts even if suture is killed outright.
_SWEEPER = 'read _; for _ in 1 2 3; do chmod -R u+rwx "$0"; rm -rf "$0" && break; sleep 1; done'


class Copy:
    def __init__(self, project: Path, writable: Sequence[Path], unsaved: Files) -> None:
        """`writable` are more folders that commands may write to. `unsaved` stand in for files."""
        self.project, self._writable, self._unsaved = project, writable, unsaved
        self._home = Path(tempfile.mkdtemp(prefix="suture-")).resolve()
        self.close = weakref.finalize(self, _sweeper(self._home))
        self.scratch = self._home / "run"  # emptied by each reset
        self.layer = self._home / "copy" / project.name  # holds the files that commands write
        self.layer.mkdir(parents=True)
        self.confined = not confinement.warning()
        self._stamps, self._touched, self._count = dict[str, dict[str, int]](), set[Path](), 0
        self._overlay = [project, self.layer, self.scratch / "work"]
        self._overlay[2].mkdir(parents=True)
        self.root = project if self.confined and self._can_overlay() else self.layer
        """Where a command sees the project."""
        if self.root != project:
            self._overlay = []
            self._add_all("")

    def _can_overlay(self) -> bool:
        """An overlay hides mounts, and an ordinary user's can't change what another owns."""
        if sys.platform != "linux" or self._home.is_relative_to(self.project):
            return False
        owner = self.project.stat()
        mounts = (Path(it.mountpoint) for it in psutil.disk_partitions(all=True))
        own = (owner.st_uid, owner.st_gid) == (os.geteuid(), os.getegid())
        whole = not any(self.project in it.parents for it in mounts)
        return own and whole and confinement.works(self._overlay)

    def moved(self, text: str) -> str:
        """With each mention of the project's folder leading to the copy."""
        folder = rf"(?<![\w.-]){re.escape(str(self.project))}(?![\w.-])"
        return re.sub(folder, lambda _: str(self.root), text)

    def reset(self, files: Files) -> None:
        """Make it the project as the user has it, but for `files`."""
        if self.layer.resolve() != self.layer:  # what is cleared next must be suture's own
            raise SutureError("A test replaced the private copy with a link. Nothing was changed.")
        _remove(str(self.scratch))
        self.layer.mkdir(parents=True, exist_ok=True)
        for name in ("work", "tmp", "reports"):
            (self.scratch / name).mkdir(parents=True)
        self._restore("")
        # A build goes by times, so a file that is put back must look new to it too.
        back = {it: it.read_bytes() for it in self._touched - files.keys() if it.is_file()}
        self._touched |= files.keys()
        for path, data in {**back, **self._unsaved, **files}.items():
            target = self.layer / os.path.relpath(path, self.project)
            if not target.parent.resolve().is_relative_to(self.layer):
                raise SutureError(f"{path} is not the project's own, so it can't be tested.")
            target.parent.mkdir(parents=True, exist_ok=True)
            target.unlink(missing_ok=True)
            target.write_bytes(data)
            with contextlib.suppress(FileNotFoundError):
                shutil.copymode(path, target)
                if int(path.stat().st_mtime) == int(target.stat().st_mtime):
                    os.utime(target, (time.time() + 1,) * 2)  # bytecode goes by whole seconds

    def run(
        self,
        command: str | Sequence[str],
        folder: Path,
        timeout: float,
        env: Mapping[str, str],
        offline: bool = False,
        **limits: Any,
    ) -> processes.Finished:
        """Once after each `reset`. `offline` leaves it no network, and no shared folder."""
        folder = Path(self.moved(str(folder)))
        temporary = dict.fromkeys(("TMPDIR", "TEMP", "TMP"), str(self.scratch / "tmp"))
        env = {**env, **temporary, "PWD": str(folder)}
        command = self.moved(command) if isinstance(command, str) else [*map(self.moved, command)]
        if self.confined:
            shared = [] if offline else [*confinement.temporary_and_caches(), *self._writable]
            shared = [it for it in shared if not it.resolve().is_relative_to(self.project)]
            writable = [self.root, self.scratch, *confinement.DEVICES, *shared]
            home = {Path(os.path.expanduser("~")).resolve()} - {*writable}  # noqa: PTH111
            protected = [*home, *{self.project} - {self.root}]
            rules = writable, protected, self._overlay, offline
            command = confinement.confined(processes.words(command), folder, *rules)
        done = processes.run(command, folder, timeout, env=env, **limits)
        return replace(done, output=done.output.replace(str(self.root), str(self.project)))

    def _restore(self, folder: str) -> None:
        """From here on, paths are strings from the root: `Path` is too slow for every file."""
        wanted = dict(self._stamps.get(folder, {}))
        os.chmod(f"{self.layer}{folder}", 0o755)  # noqa: PTH101
        for entry in list(os.scandir(f"{self.layer}{folder}")):
            if _stamp(entry.stat(follow_symlinks=False)) == wanted.get(entry.name):
                del wanted[entry.name]
                if f"{folder}/{entry.name}" in self._stamps:
                    self._restore(f"{folder}/{entry.name}")
            elif entry.name != "target" or not Path(f"{self.project}{folder}/Cargo.toml").exists():
                _remove(entry.path)
        if wanted:
            self._count = 0
            self._add_all(folder, wanted)

    def _add_all(self, folder: str, only: Mapping[str, int] | None = None) -> None:
        stamps = self._stamps.setdefault(folder, {})
        with contextlib.suppress(PermissionError, FileNotFoundError):
            for entry in list(os.scandir(f"{self.project}{folder}")):
                if only is None or entry.name in only:
                    with contextlib.suppress(PermissionError, FileNotFoundError):
                        stamps[entry.name] = self._add(entry, f"{folder}/{entry.name}")

    def _add(self, entry: os.DirEntry[str], name: str) -> int:
        target, self._count = f"{self.layer}{name}", self._count + 1
        if self._count > MOST_FILES:
            raise SutureError(f"{self.project} has over {MOST_FILES:,} files, too many to copy.")
        if entry.is_symlink():
            Path(target).symlink_to(self.moved(os.path.realpath(entry.path)), entry.is_dir())
        elif entry.is_file() and (entry.stat().st_size < _LINKED_BYTES or not self.confined):
            shutil.copy2(entry.path, target)
        elif entry.is_file() or _is_dependency(entry.path, name, self.confined):
            try:
                Path(target).symlink_to(entry.path, entry.is_dir())
            except OSError:  # Windows, outside Developer Mode
                shutil.copytree(entry.path, target)
        elif entry.is_dir() and not _is_left_out(entry.path) and entry.path != str(self._home):
            Path(target).mkdir()
            self._add_all(name)
        return _stamp(os.lstat(target))


def _is_dependency(path: str, name: str, confined: bool) -> bool:
    """Packages are linked one by one, so that a workspace's own links lead to the copy."""
    package = re.search(r"/node_modules/(?:@[^/]+/)?(?:[^.@][^/]*|\.pnpm)$", name)
    marked = any(os.access(f"{path}/{it}", os.F_OK) for it in ("pyvenv.cfg", "conda-meta"))
    return bool(package) or marked or (name.endswith("/.git") and confined)


def _is_left_out(path: str) -> bool:
    named = re.search(r"[/\\](?:\.git|__pycache__|node_modules[/\\]\.(?:cache|vite.*))$", path)
    return bool(named) or os.access(f"{path}/CACHEDIR.TAG", os.F_OK)


def _stamp(found: os.stat_result) -> int:
    """It differs once a file is changed. On Windows, only the second of these times does."""
    return -1 if stat.S_ISDIR(found.st_mode) else found.st_ctime_ns + found.st_mtime_ns


def _remove(path: str) -> None:
    """Whatever its permissions, and without following a link."""
    with contextlib.suppress(FileNotFoundError):
        if stat.S_ISDIR(os.lstat(path).st_mode):
            Path(path).chmod(0o700)
            for entry in list(os.scandir(path)):
                _remove(entry.path)
            Path(path).rmdir()
        else:
            Path(path).unlink()


def _sweeper(home: Path) -> Callable[[], object]:
    if sys.platform == "win32":
        return lambda: shutil.rmtree(home, ignore_errors=True)
    command = ["/bin/sh", "-c", _SWEEPER, str(home)]
    waiting = Popen(command, stdin=PIPE, stdout=DEVNULL, stderr=DEVNULL, start_new_session=True)
    return waiting.communicate
