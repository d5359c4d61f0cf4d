import hashlib
import io
from contextlib import ExitStack, contextmanager

import huggingface_hub
import pytest
from support.servers import Answer, as_json, ollama_says, serving

from suture import settings
from suture.cli import model_choice
from suture.errors import Refused
from suture.models import DEFAULT_MODEL, hub
from suture.models.base import Message, ModelError, Prompt
from suture.models.hub import download
from suture.models.names import parse

DATA = b"GGUF" + bytes(range(256)) * 8
COMMIT = "a" * 40
PUBLISHED = parse(DEFAULT_MODEL).target


class Hub:
    def __init__(self):
        self.listings = {PUBLISHED: ["m-f16.gguf", "m-Q4_K_M.gguf", "README.md"]}
        self.served, self.gated = DATA, False

    def respond(self, request):
        if request.path.startswith("/api/models/"):
            repository = request.path.removeprefix("/api/models/").partition("?")[0]
            if repository not in self.listings:
                return Answer(status=403)
            files = [{"rfilename": name} for name in self.listings[repository]]
            return as_json({"id": repository, "sha": COMMIT, "siblings": files})
        if "/resolve/" not in request.path:
            return Answer(status=404)
        if self.gated:
            return Answer(status=401, headers={"X-Error-Code": "GatedRepo"})
        start = int(request.headers.get("Range", "bytes=0-")[6:-1])
        headers = {"Content-Length": str(len(DATA) - start), "X-Repo-Commit": COMMIT}
        headers["ETag"] = hashlib.sha256(DATA).hexdigest()
        return Answer(self.served[start:], 206 if start else 200, headers)

    def downloads(self):
        return [it for it in self.server.requests if it.method == "GET" and "/resolve/" in it.path]


@pytest.fixture
def fake_hub(monkeypatch, tmp_path):
    fake = Hub()
    with serving(respond=fake.respond) as fake.server:
        constants = huggingface_hub.constants
        template = fake.server.url + "/{repo_id}/resolve/{revision}/{filename}"
        monkeypatch.setattr(constants, "ENDPOINT", fake.server.url)
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
        monkeypatch.setattr(constants, "HF_TOKEN_PATH", str(tmp_path / "token"))
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
        monkeypatch.setattr(constants, "HF_HUB_DISABLE_TELEMETRY", True)
        yield fake


@pytest.fixture
def typing(monkeypatch):
    """Puts a user at a terminal, with an Ollama that has one model."""

    class Terminal(io.StringIO):
        def isatty(self):
            return True

    def respond(request):
        tags = as_json({"models": [{"name": "mine:3b"}, {"name": "some-embed"}]})
        return tags if request.path == "/api/tags" else ollama_says("hello")

    def start(keys):
        monkeypatch.setenv("OLLAMA_HOST", stack.enter_context(serving(respond=respond)).url)
        monkeypatch.setattr("sys.stdin", Terminal(keys))
        monkeypatch.setattr("sys.stderr", screen := Terminal())
        return screen

    with ExitStack() as stack:
        yield start


def test_the_published_file_is_downloaded_once(fake_hub):
    assert hub.obtain(parse(DEFAULT_MODEL)).read_bytes() == DATA
    hub.obtain(parse(DEFAULT_MODEL))
    assert [it.path.rpartition("/")[2] for it in fake_hub.downloads()] == ["m-Q4_K_M.gguf"]


def test_the_makers_weights_are_planned_when_the_published_file_is_refused(fake_hub):
    maker = download.MAKERS[PUBLISHED]
    fake_hub.listings = {maker: ["config.json", "model.safetensors", "onnx/model.safetensors"]}
    plan = download.plan(parse(DEFAULT_MODEL))
    assert (plan.repository, plan.convert, plan.size) == (maker, True, 2 * len(DATA))


def test_an_interrupted_download_continues_where_it_stopped(fake_hub):
    fake_hub.served = DATA[:1000]
    with pytest.raises(ModelError, match="again to continue"):
        hub.obtain(parse(DEFAULT_MODEL))
    assert not hub.local_path(parse(DEFAULT_MODEL)).exists()
    fake_hub.served = DATA
    assert hub.obtain(parse(DEFAULT_MODEL)).read_bytes() == DATA
    assert fake_hub.downloads()[-1].headers["Range"] == "bytes=1000-"


def test_a_damaged_download_is_never_used(fake_hub):
    fake_hub.served = DATA[::-1]
    with pytest.raises(ModelError, match="damaged"):
        hub.obtain(parse(DEFAULT_MODEL))
    fake_hub.served = DATA
    assert hub.obtain(parse(DEFAULT_MODEL)).read_bytes() == DATA


def test_a_file_that_is_not_there_gets_the_names_that_are(fake_hub):
    with pytest.raises(ModelError, match=r"m-f16\.gguf, m-Q4_K_M\.gguf"):
        hub.obtain(parse(f"{DEFAULT_MODEL}:Q2_K"))


@pytest.mark.parametrize(
    ("ending", "picked"), [("", "big-model-Q4_0.gguf"), (":F16", "big-model-F16.gguf")]
)
def test_a_draft_head_or_another_type_is_not_taken_for_the_model(fake_hub, ending, picked):
    others = ["mtp-Q4_0.gguf", "x/eagle3-Q4_0.gguf", "mmproj-F16.gguf", "m-BF16.gguf"]
    fake_hub.listings["a/b"] = [*others, "big-model-Q4_0.gguf", "big-model-F16.gguf"]
    assert [it.name for it in download.plan(parse(f"hf:a/b{ending}")).files] == [picked]


def test_a_split_model_is_kept_under_the_names_that_llama_cpp_looks_for(fake_hub):
    parts = [f"m-Q4_0-0000{it}-of-00002.gguf" for it in (1, 2)]
    fake_hub.listings["a/b"] = [*(f"Q4_0/{it}" for it in parts), "m-Q8_0.gguf"]
    first = hub.obtain(parse("hf:a/b"))
    assert (first.name, sorted(it.name for it in first.parent.iterdir())) == (parts[0], parts)
    assert hub.local_path(parse("hf:a/b")) == first


def test_a_gated_repository_is_named_as_such(fake_hub):
    fake_hub.listings["a/b"], fake_hub.gated = ["m.gguf"], True
    with pytest.raises(ModelError, match=r"gated.*HF_TOKEN"):
        hub.obtain(parse("hf:a/b"))


@pytest.mark.parametrize("offline", [False, True])
def test_a_file_in_the_hubs_cache_is_not_downloaded_again(fake_hub, monkeypatch, tmp_path, offline):
    huggingface_hub.hf_hub_download(PUBLISHED, "m-Q4_K_M.gguf")
    fake_hub.server.requests.clear()
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_OFFLINE", offline)
    assert hub.obtain(parse(DEFAULT_MODEL)).read_bytes() == DATA
    assert fake_hub.downloads() == []


def test_without_a_terminal_the_download_goes_on_after_a_notice(fake_hub, tmp_path, capsys):
    chosen = model_choice.choose(tmp_path, model=None, url=None, assume_yes=False)
    assert hub.local_path(parse(chosen.model)).read_bytes() == DATA
    shown = capsys.readouterr()
    assert (shown.out, PUBLISHED in shown.err, "MB" in shown.err) == ("", True, True)


@pytest.mark.parametrize("keys", ["n\n", "what\nNo\n", ""])
def test_in_a_terminal_nothing_is_downloaded_without_consent(fake_hub, typing, tmp_path, keys):
    typing(keys)
    with pytest.raises(Refused):
        model_choice.choose(tmp_path, model=None, url=None, assume_yes=False)
    assert fake_hub.downloads() == []


def test_an_ollama_model_is_offered_at_the_first_question_and_remembered(
    fake_hub, typing, tmp_path
):
    screen = typing("1\n")

    @contextmanager
    def pause():
        screen.write("(paused)")
        yield

    model = model_choice.OnDemand(settings.load(tmp_path), None, assume_yes=False, pause=pause)
    assert (screen.getvalue(), fake_hub.server.requests) == ("", [])
    assert model.ask(Prompt("test", (Message("user", "Hi"),), 5)).text == "hello"
    assert model.name == settings.load(tmp_path).model == "ollama:mine:3b"
    assert screen.getvalue().startswith("(paused)")
    assert "embed" not in screen.getvalue()
    assert fake_hub.downloads() == []
