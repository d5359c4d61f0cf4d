"""Confine this Linux process, then become the command. `confinement.py` writes the job."""

import ctypes
import json
import os
import struct
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

LIBC = ctypes.CDLL(None, use_errno=True)
NEW_MOUNTS, NEW_USERS, NEW_NETWORK, ALL_PRIVATE = 0x20000, 0x10000000, 0x40000000, 0x44000
NEW_RULES, ADD_RULE, RESTRICT, NO_NEW_PRIVILEGES = 444, 445, 446, 38
WRITE, CHANGE_FOLDER, TRUNCATE, CONNECT = 0x2, 0x3FF0, 0x4000, 0x10000


def checked(result: int) -> int:
    if result < 0:
        raise OSError(os.strerror(ctypes.get_errno()))
    return result


def overlay(project: str, layer: str, work: str, offline: bool) -> None:
    """For this process alone, the project's writes go to `layer`, whose files hide its own."""
    user, group, spaces = os.geteuid(), os.getegid(), NEW_MOUNTS | NEW_NETWORK * offline
    if LIBC.unshare(spaces):
        checked(LIBC.unshare(spaces | NEW_USERS))
        Path("/proc/self/setgroups").write_text("deny")
        Path("/proc/self/uid_map").write_text(f"{user} {user} 1")
        Path("/proc/self/gid_map").write_text(f"{group} {group} 1")
    checked(LIBC.mount(None, b"/", None, ctypes.c_ulong(ALL_PRIVATE), None))
    os.setxattr(work, "user.suture", b"")  # without these, a removed folder can't be made again
    # By number, since a comma or colon in a path would be read as part of the options.
    low, up, own = (f"/proc/self/fd/{os.open(it, os.O_PATH)}" for it in (project, layer, work))
    options = f"lowerdir={low},upperdir={up},workdir={own},userxattr,volatile".encode()
    checked(LIBC.mount(b"overlay", os.fsencode(project), b"overlay", None, options))


def without(folder: Path, protected: list[Path]) -> Iterator[Path]:
    """Landlock can only allow, so a folder that holds a protected one is allowed in pieces."""
    if not any(it.is_relative_to(folder) for it in protected):
        yield folder
    elif folder not in protected:
        for each in folder.iterdir():
            yield from () if each.is_symlink() else without(each, protected)


def landlock(writable: list[str], protected: list[str], offline: bool) -> None:
    if (version := checked(LIBC.syscall(NEW_RULES, None, 0, 1))) < 2:
        raise OSError("this Landlock forbids moving a file to another folder")
    of_files = WRITE | TRUNCATE * (version >= 3) | CONNECT * (offline and version >= 9)
    tcp, signals = (3 * (offline and version >= since) for since in (4, 6))
    handled = struct.pack("QQQ", of_files | CHANGE_FOLDER, tcp, signals)
    rules = checked(LIBC.syscall(NEW_RULES, handled, ctypes.c_size_t(len(handled)), 0))
    for path in (it for each in writable for it in without(Path(each), [*map(Path, protected)])):
        with suppress(OSError):
            opened = os.open(path, os.O_PATH | os.O_NOFOLLOW)
            rights = of_files | CHANGE_FOLDER * path.is_dir()
            LIBC.syscall(ADD_RULE, rules, 1, struct.pack("=Qi", rights, opened), 0)
            os.close(opened)
    checked(LIBC.prctl(NO_NEW_PRIVILEGES, *map(ctypes.c_ulong, (1, 0, 0, 0))))
    checked(LIBC.syscall(RESTRICT, rules, 0))


if __name__ == "__main__":
    mounted, writable, protected, offline = json.loads(sys.argv[1])
    try:
        if mounted:
            overlay(mounted[0], mounted[1], mounted[2], offline)
        landlock(writable, protected, offline)
        os.chdir(sys.argv[2])
        LIBC.signal(13, None)  # Python ignores SIGPIPE, and the command would inherit that
        os.execvp(sys.argv[3], sys.argv[3:])
    except OSError as error:
        print(f"{sys.argv[3]} could not be started: {error}")
        sys.exit(127)
