import os
import signal
from pathlib import Path

import pytest
from hypothesis import settings

from suture.models.embedded.process import shared_place

settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=60)
settings.load_profile("seeded")

# A shell's background job ignores Ctrl-C, and so would the commands that tests send it to.
signal.signal(signal.SIGINT, signal.default_int_handler)

USER_SETTINGS = ("SUTURE_", "XDG_", "OLLAMA_", "OPENAI_", "CLAUDE_", "CODEX_", "PI_CODING_")


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """An empty home folder, and none of the user's settings."""
    folder = tmp_path_factory.mktemp("home")
    for name in list(os.environ):
        if name.startswith(USER_SETTINGS) and not name.startswith("SUTURE_TEST_"):
            monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(folder))
    monkeypatch.setenv("USERPROFILE", str(folder))
    monkeypatch.setenv("SUTURE_HOME", str(folder / "suture"))
    monkeypatch.setenv("SUTURE_CHECKERS", "0")  # compilers are slow; their own tests turn them on
    return folder


@pytest.fixture
def saved_prompts(home, tmp_path_factory):
    """Share the examples that the default model has read, which take over a minute on two cores."""
    usual = tmp_path_factory.getbasetemp() / "prompts"
    (kept := Path(os.environ.get("SUTURE_TEST_PROMPTS") or usual)).mkdir(exist_ok=True)
    place = shared_place()
    place.folder.mkdir()
    place.states.symlink_to(kept, target_is_directory=True)
    yield
    place.stop()
