import pytest
from support.scripted_lsp import Script


@pytest.fixture
def root(tmp_path):
    (tmp_path / "project").mkdir()
    return tmp_path / "project"


@pytest.fixture
def script(tmp_path):
    return Script(tmp_path)
