import subprocess
from pathlib import Path

import pytest

from suture import folders
from suture.source.private import is_private, public


def make(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(text.encode())
    return root


def git(root, *arguments):
    subprocess.run(["git", *arguments], cwd=root, check=True, capture_output=True)


def shown(root, *names):
    return [str(path) for path in public(root, map(Path, names))]


def test_names_that_hold_credentials_are_private_but_code_and_templates_are_not(tmp_path):
    secret = [".env", "api/.ENV.local", "prod.env", "tls/site.key", ".ssh/config", ".git/config"]
    secret += ["id_rsa.bak", "client_secret_12.json", "k8s/secrets.yaml", ".npmrc", "../other.py"]
    plain = [".env.example", "secrets.py", "credentials.go", "env.py", "keys.json", "id_rsa.pub"]
    assert shown(tmp_path, *secret, *plain) == plain


@pytest.mark.parametrize("with_git", [True, False])
def test_every_ignore_file_counts_with_or_without_git(tmp_path, with_git):
    if with_git:
        git(tmp_path, "init")
    files = {".gitignore": "\ufeff*.log\r\nout/\r\n!keep.log\r\n!\r\n", "a/.gitignore": "/local.py"}
    make(tmp_path, files | {".git/info/exclude": "mine.txt", "out/keep.log": ""})
    hidden = ["x.log", ":é b.log", "out", "out/keep.log", "a/local.py", "a/mine.txt"]
    plain = ["keep.log", "local.py", "a/b/local.py", "."]
    assert shown(tmp_path, *hidden, *plain) == plain


def test_the_users_global_ignore_file_counts_and_a_tracked_file_is_not_ignored(
    tmp_path, monkeypatch
):
    make(tmp_path, {"git/ignore": "*.mine", "p/a.mine": "", "p/b.mine": ""})
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    git(tmp_path / "p", "init")
    git(tmp_path / "p", "add", "-f", "b.mine")
    assert shown(tmp_path / "p", "a.mine", "b.mine") == ["b.mine"]


def test_a_nested_repository_has_its_own_rules_and_can_be_ignored_whole(tmp_path):
    make(tmp_path, {".gitignore": "gone/", "lib/.gitignore": "*.cfg", "gone/a.py": ""})
    for folder in (".", "lib", "gone"):
        git(tmp_path / folder, "init")
    assert shown(tmp_path, "lib/a.cfg", "lib/a.py", "gone/a.py", "a.cfg") == ["lib/a.py", "a.cfg"]


def test_a_project_inside_a_repository_follows_its_rules_unless_it_is_left_out(tmp_path):
    git(make(tmp_path, {".gitignore": "*.cfg\nwork/", "work/a.py": "", "sub/a.py": ""}), "init")
    assert shown(tmp_path / "sub", "a.py", "a.cfg") == ["a.py"]
    assert shown(tmp_path / "work", "a.py") == ["a.py"]


def test_a_link_is_as_private_as_its_name_or_its_target(tmp_path):
    root = make(tmp_path / "p", {".gitignore": "out/", "out/a.md": "", "b.md": "", ".env": ""})
    links = {"1.md": ".env", "2.md": "out/a.md", "3.md": "../x", "a.pem": "b.md", "dir": "out"}
    for name, target in (links | {"fine.md": "b.md"}).items():
        (root / name).symlink_to(target)
    assert shown(root, *links, "dir/a.md", "fine.md") == ["fine.md"]


def test_sutures_own_folders_are_private_inside_a_project(tmp_path, monkeypatch):
    monkeypatch.setenv("SUTURE_HOME", str(tmp_path / "kept"))
    assert is_private(tmp_path, folders.config() / "settings.toml")
