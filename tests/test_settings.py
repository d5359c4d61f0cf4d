import subprocess
import sys

import pytest

from suture import settings
from suture.errors import SutureError


def write_user(text):
    settings.user_file().parent.mkdir(parents=True, exist_ok=True)
    settings.user_file().write_text(text)


@pytest.fixture
def project(tmp_path):
    return tmp_path / "suture.toml"


def test_flags_beat_the_environment_then_the_project_then_the_user(project, monkeypatch):
    root = project.parent
    assert settings.load(root).model is None
    write_user('model = "ollama:user"\nwindow = 1000\ntimeout = 5')
    assert settings.load(root).model == "ollama:user"
    project.write_text('format = 1\nmodel = "ollama:project"\nwindow = 2000')
    assert settings.load(root).model == "ollama:project"
    monkeypatch.setenv("SUTURE_MODEL", "ollama:environment")
    monkeypatch.setenv("SUTURE_THREADS", "3")
    assert settings.load(root).model == "ollama:environment"
    chosen = settings.load(root, model="ollama:flag")
    assert (chosen.model, chosen.window, chosen.timeout) == ("ollama:flag", 2000, 5)
    assert (chosen.threads, chosen.model_from) == (3, "--model")


def test_the_agent_tables_are_kept_apart(project):
    write_user("[agent]\nsteps = 1")
    project.write_text("[agent]\nsteps = 2")
    chosen = settings.load(project.parent)
    assert (chosen.user_agent, chosen.project_agent) == ({"steps": 1}, {"steps": 2})


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b'modle = "x"', "`modle` isn't a setting"),
        (b'window = "big"', "`window` is 'big'"),
        (b"window = true", "`window` is True"),
        (b"timeout = nan", "`timeout` is nan"),
        (b"format = 2", "upgrade suture"),
        (b"model = ", "isn't valid TOML"),
        (b"a = " + b"[" * 5000, "isn't valid TOML"),
        ('model = "x"'.encode("utf-16"), "Save it as UTF-8"),
        (b"#" * 1_000_001, "too big"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_wrong_file_gets_a_message_that_names_the_cause(project, data, message):
    project.write_bytes(data)
    with pytest.raises(SutureError, match=message) as caught:
        settings.load(project.parent)
    assert str(project) in str(caught.value)


def test_a_wrong_variable_is_named(tmp_path, monkeypatch):
    monkeypatch.setenv("SUTURE_WINDOW", "8k")
    with pytest.raises(SutureError, match="SUTURE_WINDOW is '8k'"):
        settings.load(tmp_path)


def test_a_file_saved_on_windows_reads_the_same(project):
    project.write_bytes(b'\xef\xbb\xbfmodel = "ollama:x"\r\n\r\nwindow = 512\r\n')
    chosen = settings.load(project.parent)
    assert (chosen.model, chosen.window) == ("ollama:x", 512)


def test_a_model_path_is_relative_to_the_file_that_names_it(project):
    project.write_text('model = "models/m.gguf"')
    assert settings.load(project.parent).model == str(project.parent / "models/m.gguf")


@pytest.mark.parametrize(
    "url",
    [
        "https://example.invalid/v1",
        "http://localhost.example.invalid",
        "http://127.0.0.1@example.invalid",
        "http://example.invalid\\@127.0.0.1",
        "http://127.0.0.1:80.example.invalid",
    ],
)
def test_a_project_cannot_choose_another_machine_but_the_user_can(project, url):
    project.write_text(f"url = '{url}'")
    with pytest.raises(SutureError, match="would send your code"):
        settings.load(project.parent, model="openai:m")
    assert settings.load(project.parent, model="openai:m", url=url).url == url
    write_user(f"url = '{url}'")
    assert settings.load(project.parent, model="openai:m").url == url


def test_a_project_may_name_a_server_on_this_machine(project):
    project.write_text('model = "openai:m"\nurl = "http://localhost:8080/v1"')
    assert settings.load(project.parent).url == "http://localhost:8080/v1"


def test_a_project_cannot_choose_a_model_that_ollama_runs_elsewhere(project):
    project.write_text('model = "ollama:big:120b-cloud"')
    with pytest.raises(SutureError, match="its own servers"):
        settings.load(project.parent)


def test_a_url_written_for_one_kind_of_server_is_not_used_for_another(tmp_path):
    write_user('model = "openai:m"\nurl = "https://example.invalid/v1"')
    assert settings.load(tmp_path, model="ollama:m").url is None
    assert settings.load(tmp_path, model="openai:other").url == "https://example.invalid/v1"
    with pytest.raises(SutureError, match="--url needs"):
        settings.load(tmp_path, model="m.gguf", url="http://localhost:1")


def test_remembering_a_model_keeps_the_rest_of_the_file(tmp_path):
    write_user("# mine\n[agent]\nsteps = 1\n")
    settings.remember_model('ollama:a"b')
    chosen = settings.load(tmp_path)
    assert (chosen.model, chosen.user_agent) == ('ollama:a"b', {"steps": 1})
    assert "# mine" in settings.user_file().read_text()


def test_opening_the_default_model_imports_nothing_heavy(tmp_path):
    code = (
        "import sys, pathlib; from suture import settings;"
        "from suture.cli.model_choice import OnDemand;"
        "OnDemand(settings.load(pathlib.Path()), transcript=None, assume_yes=True);"
        "print(*{name.split('.')[0] for name in sys.modules})"
    )
    loaded = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, text=True).split()
    heavy = {"pydantic", "langchain_core", "huggingface_hub", "xllamacpp", "numpy", "httpx"}
    assert "suture" in loaded
    assert heavy.isdisjoint(loaded)
