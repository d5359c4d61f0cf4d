"""Decide what to download for a model, and download it so that an interruption loses little.

`huggingface_hub` supplies the address, the token and the connection. Its own downloads go to a
file with a random name, and so start again from nothing in a new process, which is too much to
lose of six gigabytes. Files in its shared cache are used.
"""

import hashlib
import logging
import re
import shutil
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from fnmatch import fnmatch
from pathlib import Path

import filelock
import httpx2
import huggingface_hub as hf
from huggingface_hub.errors import GatedRepoError, OfflineModeIsEnabled
from huggingface_hub.utils import build_hf_headers  # type: ignore[attr-defined]

from suture.models.base import ModelError
from suture.models.hub.files import PART, size_text
from suture.models.names import DEFAULT_MODEL, Name, parse

MAKERS = {parse(DEFAULT_MODEL).target: "HuggingFaceTB/SmolLM3-3B"}
"""Whose weights to convert when a published GGUF can't be had."""
QUANTISATIONS = ("Q4_0", "Q4_K_M", "Q5_K_M", "Q8_0")
TRIES = 3
WAIT_SECONDS = 60.0

_CONVERTIBLE = re.compile(r"HuggingFaceTB/SmolLM[23]-[\w.-]+", re.I)
_WEIGHTS = ("config.json", "tokenizer*.json", "model*.safetensors", "chat_template.jinja")
_NOT_THE_MODEL = re.compile(r"mmproj|imatrix|(^|/)(mtp|eagle3|dflash|dspark)-", re.I)
_NETWORK = (OSError, httpx2.HTTPError, ImportError)  # the last, for a SOCKS proxy

Progress = Callable[[str, int, int], None]
"""Takes the stage, the bytes done and the bytes in all."""


@dataclass(frozen=True)
class File:
    name: str
    size: int
    sha256: str | None = None
    cached: Path | None = None


@dataclass(frozen=True)
class Plan:
    repository: str
    revision: str
    files: tuple[File, ...]
    convert: bool

    @property
    def size(self) -> int:
        return sum(file.size for file in self.files)

    @property
    def to_fetch(self) -> int:
        return sum(file.size for file in self.files if not file.cached)


def plan(name: Name) -> Plan:
    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
    try:
        return _plan(name.target, name.file)
    except ModelError:
        if name.file or name.target not in MAKERS:
            raise
        return _plan(MAKERS[name.target], None)


def _plan(repository: str, wanted: str | None) -> Plan:
    try:
        about = hf.HfApi().model_info(repository, timeout=WAIT_SECONDS)
        names, convert = _pick(repository, [it.rfilename for it in about.siblings or ()], wanted)
        revision = about.sha or "main"
        files = tuple(_described(repository, revision, name) for name in names)
        return Plan(repository, revision, files, convert)
    except (*_NETWORK, ValueError) as error:
        if found := _from_cache(repository, wanted):
            return found
        advice = "Check the name and the connection"
        if isinstance(error, GatedRepoError):
            advice = "It is gated: accept its terms on its page and set HF_TOKEN"
        elif isinstance(error, OfflineModeIsEnabled):
            advice = "It isn't in the hub's cache: unset HF_HUB_OFFLINE"
        elif isinstance(error, ImportError):
            advice = "For a SOCKS proxy, run `pip install socksio`"
        elif "certificate" in str(error).lower():
            advice = (
                "Set SSL_CERT_FILE to the certificate of the authority that signed the server's"
            )
        raise ModelError(
            f"Couldn't get {repository} from the Hugging Face hub ({_brief(error)}). {advice}, "
            "or pass --model with a .gguf file or ollama:NAME."
        ) from None


def _from_cache(repository: str, wanted: str | None) -> Plan | None:
    with suppress(hf.CacheNotFound):
        ours = (
            it
            for it in hf.scan_cache_dir(hf.constants.HF_HUB_CACHE).repos
            if it.repo_id == repository
        )
        revisions = [revision for it in ours for revision in it.revisions]
        for revision in sorted(revisions, key=lambda it: -it.last_modified):
            paths = {
                it.file_path.relative_to(revision.snapshot_path).as_posix(): it.file_path
                for it in revision.files
            }
            with suppress(ModelError):
                names, convert = _pick(repository, list(paths), wanted)
                files = tuple(File(it, paths[it].stat().st_size, cached=paths[it]) for it in names)
                return Plan(repository, revision.commit_hash, files, convert)
    return None


def _described(repository: str, revision: str, name: str) -> File:
    """Asked file by file: a mirror's listing may lack sizes, or name files that it won't serve."""
    if isinstance(cached := hf.try_to_load_from_cache(repository, name, revision=revision), str):
        return File(name, Path(cached).stat().st_size, cached=Path(cached))
    url = hf.hf_hub_url(repository, name, revision=revision)
    about = hf.get_hf_file_metadata(url, timeout=WAIT_SECONDS)
    if about.size is None:
        raise ValueError(f"it gives no size for {name}")
    is_sha256 = re.fullmatch(r"[0-9a-f]{64}", about.etag or "")  # so it is for every large file
    return File(name, about.size, about.etag if is_sha256 else None)


def _pick(repository: str, names: list[str], wanted: str | None) -> tuple[list[str], bool]:
    """The files to get, and whether they must be converted."""
    models: dict[str, list[str]] = {}
    for name in sorted(names, key=str.lower):
        if name.lower().endswith(".gguf") and not _NOT_THE_MODEL.search(name):
            models.setdefault(PART.sub(".gguf", name), []).append(name)
    for name, parts in list(models.items()):
        if (split := PART.search(parts[0])) and len(parts) != int(split[1][4:9]):
            models[name] = [it for it in parts if it == name]
    models = {name: parts for name, parts in models.items() if parts}
    if not models and not wanted and _CONVERTIBLE.fullmatch(repository):
        found = {p: [it for it in names if "/" not in it and fnmatch(it, p)] for p in _WEIGHTS}
        if found["config.json"] and found["model*.safetensors"]:
            return [name for some in found.values() for name in some], True
    for part in [PART.sub("", wanted)] if wanted else QUANTISATIONS:
        ending = re.escape(part.lower().removesuffix(".gguf"))
        if fitting := [
            it for it in models if re.search(rf"(?<![a-z\d]){ending}\.gguf$", it.lower())
        ]:
            return models[min(fitting, key=len)], False
    if len(models) == 1 and not wanted:
        return models.popitem()[1], False
    if not models:
        raise ModelError(f"{repository} has no model as a .gguf file. Name a repository that has.")
    listed = ", ".join(list(models)[:20])
    raise ModelError(
        f"Name one of the files of {repository}, as hf:{repository}:FILE. It has {listed}."
    )


def carry_out(plan: Plan, target: Path, progress: Progress = lambda *_: None) -> None:
    """Make `target` appear, whole. Running this again continues where it was interrupted."""
    work, parts = target.with_suffix(".partial"), target.with_suffix(".parts")
    target.parent.mkdir(parents=True, exist_ok=True)
    with filelock.FileLock(target.with_suffix(".lock")):
        if target.exists() or parts.exists():  # another command fetched it while this one waited
            return
        folder = work / re.sub(r"\W", "", plan.revision)
        folder.mkdir(parents=True, exist_ok=True)
        _check_space(plan, folder)
        done = 0

        def advance(more: int) -> None:
            progress("Downloading", done + more, plan.size)

        for file in plan.files:
            _fetch(plan, file, folder / Path(file.name).name, advance)
            done += file.size
        result = folder / Path(plan.files[0].name).name
        if plan.convert:
            from suture.models.hub.convert import convert

            result = work / "converted"
            convert(folder, result, lambda count: progress("Converting", count, plan.size))
        elif PART.search(result.name):
            result, target = folder, parts
        result.replace(target)
        shutil.rmtree(work)


def _check_space(plan: Plan, folder: Path) -> None:
    have = sum(path.stat().st_size for path in folder.iterdir())
    needed = plan.to_fetch - have + (plan.size * 2 // 3 if plan.convert else 0)
    if needed > (free := shutil.disk_usage(folder).free):
        raise ModelError(
            f"The model needs {size_text(needed)} free in {folder}, which has {size_text(free)}. "
            "Make room, or set SUTURE_HOME to a folder on another disk."
        )


def _fetch(plan: Plan, file: File, path: Path, advance: Callable[[int], None]) -> None:
    if path.exists():
        return
    if file.cached:
        try:
            path.hardlink_to(file.cached.resolve())
        except OSError:  # another disk
            path.unlink(missing_ok=True)
            path.symlink_to(file.cached)
        return
    part = path.with_name(f"{path.name}.part")
    part.touch()
    url = hf.hf_hub_url(plan.repository, file.name, revision=plan.revision)
    reason = "the connection closed"
    failures = 0
    while (before := part.stat().st_size) < file.size:
        if failures == TRIES:
            raise ModelError(
                f"The download of {file.name} stopped ({reason}). "
                "Run the command again to continue it."
            )
        try:
            _append(url, part, advance)
        except _NETWORK as error:
            reason = _brief(error)
        failures = 0 if part.stat().st_size > before else failures + 1
    with part.open("rb") as written:
        digest = hashlib.file_digest(written, "sha256").hexdigest()
    if part.stat().st_size != file.size or file.sha256 not in (None, digest):
        part.unlink()
        raise ModelError(f"{file.name} arrived damaged and was removed. Run the command again.")
    part.replace(path)


def _append(url: str, part: Path, advance: Callable[[int], None]) -> None:
    have = part.stat().st_size
    headers = {**build_hf_headers(), "Accept-Encoding": "identity"}
    if have:
        headers["Range"] = f"bytes={have}-"
    with hf.get_session().stream(
        "GET", url, headers=headers, follow_redirects=True, timeout=WAIT_SECONDS
    ) as response:
        response.raise_for_status()
        with part.open(
            "ab" if response.status_code == httpx2.codes.PARTIAL_CONTENT else "wb"
        ) as out:
            for chunk in response.iter_bytes():
                out.write(chunk)
                advance(out.tell())


def _brief(error: Exception) -> str:
    if (response := getattr(error, "response", None)) is not None:
        return f"{response.status_code} {response.reason_phrase}"
    return str(error).strip().partition("\n")[0].rstrip(".") or type(error).__name__
