"""Which files no model is shown without the user's word: the one rule, for every route to one.

A file is private if git ignores it, if its name is one that usually holds credentials, or if it
is outside the project. A link is private if either its own name or its target is.
"""

import os
import re
import subprocess
from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from suture import folders

_CREDENTIALS = re.compile(
    r"""
    (^|/)\.(git|ssh|gnupg|aws|azure|kube|gcloud|password-store)(/|$)
    | (^|/)(
        \.env([._-][^/]*)? | [^/]*\.env | \.envrc | \.flaskenv | \.dev\.vars
        | [._]netrc | \.npmrc | \.pypirc | \.pgpass | \.my\.cnf | \.htpasswd | \.s3cfg | \.boto
        | \.git-credentials | \.vault[-_](token|pass)[^/]* | \.dockercfg | \.docker/config\.json
        | kubeconfig | \.\w+_history | id_(rsa|dsa|ecdsa|ed25519)[\w-]*
        | ([^/]*[._-])?(credentials?|secrets?|service[-_]?account)([._-][^/]*)?
            \.(json|ya?ml|toml|ini|cfg|conf|properties|xml|csv)
        | \.?(credentials|secrets?)(\.txt)?
        | [^/]*\.(pem|key|p8|p12|pfx|ppk|jks|keystore|keytab|kdbx|ovpn|tfstate|tfvars(\.json)?)
    )(~|\.(bak|backup|old|orig))?$
    """,
    re.IGNORECASE | re.VERBOSE,
)
_TEMPLATE = re.compile(r"[._-](example|sample|template|dist)(\.\w+)?$", re.IGNORECASE)
_LOCATING = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR")


def is_private(root: Path, path: Path) -> bool:
    """`path` counts from `root` unless it is absolute. For many paths, `public` is quicker."""
    return not public(root, [path])


def public(root: Path, paths: Iterable[Path]) -> list[Path]:
    """Those of `paths` that aren't private, as they were given. git is asked once a repository."""
    real_root = root.resolve()
    own = [folder.resolve() for folder in (folders.config(), folders.state())]
    own = [folder for folder in own if folder.is_relative_to(real_root)]
    real_folder = cache(os.path.realpath)

    def names(path: Path) -> set[Path]:
        path = real_root / path
        named = Path(real_folder(path.parent), path.name)
        indirect = path.name == ".." or os.path.islink(named)  # noqa: PTH114  # never raises
        return {named, Path(os.path.realpath(named))} if indirect else {named}

    def plain(path: Path) -> bool:
        if not path.is_relative_to(real_root) or any(map(path.is_relative_to, own)):
            return False
        name = path.relative_to(real_root).as_posix()
        return not _CREDENTIALS.search(name) or bool(_TEMPLATE.search(path.name))

    candidates = [(path, both) for path in paths if all(map(plain, both := names(path)))]
    ignored = _ignored(real_root, {name for _, both in candidates for name in both} - {real_root})
    return [path for path, both in candidates if not both & ignored]


def _ignored(root: Path, paths: set[Path]) -> set[Path]:
    """Each path is judged by its own repository, and a nested repository by the one around it."""

    @cache
    def owner(folder: Path) -> Path:
        return (
            folder if folder == root or os.path.lexists(folder / ".git") else owner(folder.parent)
        )

    def chain(path: Path) -> list[Path]:
        return [] if path == root else [path, *chain(owner(path.parent))]

    chains = {path: chain(path) for path in paths}
    asked: dict[Path, set[Path]] = defaultdict(set)
    for links in chains.values():
        for link in links:
            asked[owner(link.parent)].add(link)
    ignored: set[Path] = set()
    for top, below in asked.items():
        by_git = _ask_git(top, below)
        ignored |= _read_ignore_files(top, below) if by_git is None else by_git
    return {path for path, links in chains.items() if not ignored.isdisjoint(links)}


def _ask_git(top: Path, paths: set[Path]) -> set[Path] | None:
    """None if git has no say: it is missing, or `top` is in no repository or is left out of it."""
    repository = next((it for it in (top, *top.parents) if os.path.lexists(it / ".git")), None)
    if repository is None or (repository != top and repository == Path.home().resolve()):
        return None
    # "./" keeps a name that begins with a colon from being read as one of git's patterns.
    names = {b"./" + os.fsencode(it.relative_to(repository)): it for it in {*paths, top}}
    names.pop(b"./.", None)
    environment = {key: value for key, value in os.environ.items() if key not in _LOCATING}
    try:
        done = subprocess.run(
            ["git", "-c", "core.fsmonitor=false", "check-ignore", "--stdin", "-z"],
            input=b"\0".join(names),
            cwd=repository,
            env=environment | {"GIT_CEILING_DIRECTORIES": str(repository.parent)},
            capture_output=True,
            check=False,
        )
    except OSError:
        return None
    ignored = {names[name] for name in done.stdout.split(b"\0") if name in names}
    return ignored if done.returncode in (0, 1) and top not in ignored else None


def _read_ignore_files(top: Path, paths: set[Path]) -> set[Path]:
    from suture.source.walk import Rules  # slow to import, and git usually answers

    rules = Rules(top, ".gitignore")

    @cache
    def ignored(path: Path, is_folder: bool) -> bool:
        above = path.parent != top and ignored(path.parent, True)
        return above or rules.ignore(path.parent, path.name, is_folder)

    return {path for path in paths if ignored(path, os.path.isdir(path))}  # noqa: PTH112
