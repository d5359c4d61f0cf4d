"""Which checkout a client's path means. A client may move to a git worktree; its server stays."""

import os
from pathlib import Path

from suture import trust
from suture.errors import Refused
from suture.source import private
from suture.source.project import Project


class Checkouts:
    def __init__(self, root: Path, confined: bool = False) -> None:
        self.main = _open(root)
        self._confined = confined

    def holding(self, path: str) -> Project:
        """The work tree of this repository that holds a path, else the server's own project."""
        root, real = self.main.root, self.main.paths.resolve(path)
        tree, own = _work_tree(real), _work_tree(root)
        if not tree or not own or tree == own or _repository(tree) != _repository(own):
            return self.main
        if not tree.is_relative_to(root) and (self._confined or own != root):
            raise Refused(
                f"{path} is in another work tree, {tree}, and this server may only touch {root}. "
                "Edit it with another tool."
            )
        return _open(tree)

    def file(self, project: Project, path: str) -> Path:
        """A file of `project` that the client's model may see."""
        if (other := self.holding(path)).root != project.root:
            raise Refused(
                f"{path} is in {other.root}, and this call began in {project.root}. "
                "One call works in one checkout: give every path as an absolute one."
            )
        real = project.confine(self.main.paths.resolve(path))
        if private.is_private(project.root, self.main.root / path):
            raise Refused(
                f"{path} is private: git ignores it, or such files hold credentials. "
                "suture shows no model such a file, so leave it to the user."
            )
        return real


def _open(root: Path) -> Project:
    project = Project(root)
    project.trusted = trust.is_trusted
    return project


def _work_tree(path: Path) -> Path | None:
    return next((it for it in (path, *path.parents) if os.path.lexists(it / ".git")), None)


def _repository(tree: Path) -> Path:
    """The folder that a repository's work trees share, as gitrepository-layout(5) has it."""
    folder = tree / ".git"
    if folder.is_file():
        folder = tree / os.fsdecode(folder.read_bytes()).removeprefix("gitdir:").strip()
    if (common := folder / "commondir").is_file():
        folder /= os.fsdecode(common.read_bytes()).strip()
    return folder.resolve()
