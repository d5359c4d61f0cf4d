"""Have the operating system keep a command's writes away from the user's files."""

import contextlib
import json
import os
import sys
import tempfile
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import platformdirs

from suture.running import processes

_ENTER = Path(__file__).parent / "child" / "enter.py"
_NAMES = "null zero full tty ptmx pts shm dri kfd nvidiactl nvidia-uvm nvidia0"
DEVICES = [Path("/dev", it) for it in (_NAMES + " fd" * (sys.platform == "darwin")).split()]
_CACHES = ".npm .m2/repository .gradle go/pkg .cargo/registry .cargo/git .cargo/.package-cache"
_NAMED_CACHES = ("GOCACHE", "GOMODCACHE", "CARGO_TARGET_DIR", "UV_CACHE_DIR", "npm_config_cache")


def temporary_and_caches() -> list[Path]:
    named = [it for name in _NAMED_CACHES if Path(it := os.environ.get(name, "")).is_absolute()]
    for folder in (platformdirs.user_cache_dir(), *named):
        with contextlib.suppress(OSError):  # a confined tool could not make it
            Path(folder).mkdir(exist_ok=True)
    own = (os.path.expanduser(f"~/{it}") for it in _CACHES.split())  # noqa: PTH111
    places = (tempfile.gettempdir(), "/tmp", "/var/tmp", platformdirs.user_cache_dir())
    return [Path(it) for it in (*places, *own, *named) if Path(it).is_absolute()]


def confined(
    command: Sequence[str],
    folder: Path,
    writable: Sequence[Path] = (),
    protected: Sequence[Path] = (),
    overlay: Sequence[Path] = (),
    offline: bool = False,
) -> list[str]:
    """A `protected` folder is not writable for lying in one that is. `overlay` is the project,
    the folder that takes its writes, and an empty one."""
    allowed, denied = ([os.path.realpath(it) for it in each] for each in (writable, protected))
    if sys.platform == "linux":
        job = json.dumps([[*map(str, overlay)], allowed, denied, offline])
        return [sys.executable, "-IS", str(_ENTER), job, str(folder), *command]
    # The last rule that fits is the one that counts, so inner folders come last.
    rules = sorted([*((it, "allow") for it in allowed), *((it, "deny") for it in denied)])
    profile = "(version 1)(allow default)(deny file-write*)" + "(deny network*)" * offline
    for path, verb in rules:
        profile += f"({verb} file-write* (subpath {json.dumps(path, ensure_ascii=False)}))"
    return ["/usr/bin/sandbox-exec", "-p", profile, *command]


def works(overlay: Sequence[Path] = ()) -> bool:
    """Only trying tells: containers and security policies forbid what the kernel has."""
    command = confined(["/bin/sh", "-c", ":"], Path("/"), overlay=overlay)
    return sys.platform != "win32" and processes.run(command, Path("/"), 60).status == 0


@cache
def warning() -> str:
    """What to tell the user before any code is run. Empty where it is confined."""
    said = "Nothing on this system can confine code, so it runs in a copy of the project but can"
    return "" if works() else f"{said} write anywhere. No mechanical change is tried."
