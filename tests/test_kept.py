"""What suture keeps, who may read it, and for how long."""

import os
import sys
import time

import pytest

from suture import folders, settings
from suture.errors import SutureError
from suture.transcripts.writer import Transcript, usual_folder


@pytest.mark.skipif(sys.platform == "win32", reason="has no such modes")
@pytest.mark.parametrize("folder", [folders.state, folders.cache])
def test_state_and_cache_are_closed_to_other_users_even_if_they_were_open(folder):
    assert folder().stat().st_mode & 0o077 == 0
    folder().chmod(0o755)
    assert folder().stat().st_mode & 0o077 == 0


@pytest.mark.parametrize("setting", ["", "transcript_days = 30"])
def test_old_transcripts_are_deleted_only_if_the_user_says_so(tmp_path, setting):
    folders.config().mkdir(parents=True)
    settings.user_file().write_text(setting)
    usual_folder().mkdir()
    ages = {"old.jsonl": 31, "old.2.diff": 31, "resumed.jsonl": 29, "resumed.diff": 90}
    for name, days in ages.items():
        (usual_folder() / name).touch()
        os.utime(usual_folder() / name, (0, time.time() - days * 86_400))
    Transcript.start("run", tmp_path)
    left = [name for name in ages if (usual_folder() / name).exists()]
    assert left == [name for name in ages if not (setting and name.startswith("old"))]


def test_a_project_cannot_set_what_is_the_users_alone(tmp_path):
    (tmp_path / "suture.toml").write_text("transcript_days = 1")
    with pytest.raises(SutureError, match="a project can't set `transcript_days`"):
        settings.load(tmp_path)
