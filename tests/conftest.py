import os
import signal

import pytest
from hypothesis import settings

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
