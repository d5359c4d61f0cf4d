import os
import sqlite3
import threading

import pytest
from support.agent_logs import Claude, Codex, Pi, audit, pick, save

from suture import folders
from suture.audit import cache, collect
from suture.audit.corpus import Filters, moment
from suture.errors import SutureError
from suture.transcripts.readers import claude

DAY = 86_400


@pytest.fixture
def folder(tmp_path):
    later = [Claude.user(time=2 * DAY), *Claude.shell("ls", time=2 * DAY, model="haiku")]
    save(tmp_path / "logs/a.jsonl", Claude.user(), Claude.shell("make"), later)
    save(tmp_path / "logs/deep/B.JSONL", Pi.header(), Pi.user(), Pi.assistant("a", "b", "c"))
    return tmp_path / "logs"


def database():
    return next((folders.cache() / "audit").glob("*.sqlite"))


@pytest.mark.parametrize(
    ("filters", "expected"),
    [
        (Filters(), (2, 3, 5, 9)),
        (Filters(agent="pi"), (1, 1, 3, 3)),
        (Filters(project="SHOP"), (1, 2, 2, 6)),
        (Filters(project="/work/shop/"), (1, 2, 2, 6)),
        (Filters(project="/work/sh"), (0, 0, 0, 0)),
        (Filters(model="Haiku"), (1, 1, 1, 3)),
        (Filters(since=moment("2026-03-11T12:00Z", "")), (1, 1, 1, 3)),
        (Filters(until=moment("2026-03-11T12:00Z", "")), (2, 2, 4, 6)),
    ],
)
def test_a_filter_applies_to_turns_and_not_only_to_files(folder, filters, expected):
    found = audit(folder, filters=filters)
    assert pick(found, "conversations", "user_turns", "tool_calls", "events") == expected


def test_until_includes_its_day():
    assert moment("2026-03-10", "", end_of_day=True) == moment("2026-03-11", "")


def test_with_no_path_each_agents_usual_folder_is_read(home, tmp_path, monkeypatch):
    with pytest.raises(SutureError, match=r"\.codex"):
        audit()
    save(home / ".claude/projects/p/a.jsonl", Claude.user())
    save(home / ".config/claude/projects/p/b.jsonl", Claude.user())
    save(home / ".pi/agent/sessions/p/a.jsonl", Pi.header(), Pi.user())
    save(tmp_path / "archived_sessions/a.jsonl", Codex.meta(), Codex.user())
    monkeypatch.setenv("CODEX_HOME", str(tmp_path))
    assert audit()["formats"] == {"pi": 1, "claude": 2, "codex": 1}


def test_other_files_in_a_folder_are_listed_and_stop_nothing(folder):
    save(folder / "other.jsonl", {"a": 1})
    (folder / "gone.jsonl").symlink_to("nowhere")
    os.mkfifo(folder / "pipe.jsonl")
    found = audit(folder)
    assert (found["tool_calls"], len(found["skipped_files"])) == (5, 3)


def test_a_file_reached_twice_is_read_once(folder):
    (folder / "link.jsonl").symlink_to("a.jsonl")
    assert pick(audit(folder, folder / "a.jsonl"), "tool_calls", "copied_turns") == (5, 0)


def test_a_pipe_can_be_named(folder, tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    content = (folder / "a.jsonl").read_bytes()
    threading.Thread(target=pipe.write_bytes, args=[content], daemon=True).start()
    assert audit(pipe, cached=True)["tool_calls"] == 2


def test_several_processes_give_the_same_report_as_one(folder, monkeypatch):
    alone = audit(folder)
    monkeypatch.setattr(collect, "BYTES_A_WORKER", 1)
    monkeypatch.setattr(collect, "_cores", lambda: 2)
    assert audit(folder) == alone


def test_a_repeated_audit_reads_only_the_file_that_grew(folder, monkeypatch):
    first, read, digest = audit(folder, cached=True), [], collect.digest
    monkeypatch.setattr(collect, "digest", lambda *job: read.append(job[0].name) or digest(*job))
    assert (audit(folder, cached=True), read) == (first, [])
    with (folder / "a.jsonl").open("a") as file:
        file.write('{"type": "assis')
    assert (audit(folder, cached=True)["bad_lines"], read) == (1, ["a.jsonl"])


def test_a_rewrite_that_keeps_the_size_and_date_is_noticed(folder):
    path = folder / "a.jsonl"
    audit(path, cached=True)
    status = path.stat()
    path.write_text(path.read_text().replace("Bash", "Exec"))
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert audit(path, cached=True)["calls_per_tool"] == {"Exec": 2}


def test_a_damaged_busy_or_unwritable_cache_changes_nothing(folder, monkeypatch):
    first = audit(folder, cached=True)
    database().write_bytes(b"damaged" * 100)
    assert audit(folder, cached=True) == audit(folder, cached=True) == first
    other = sqlite3.connect(database())
    other.execute("BEGIN EXCLUSIVE")
    assert audit(folder, cached=True) == first
    other.close()
    monkeypatch.setenv("SUTURE_HOME", str(folder / "a.jsonl"))
    assert audit(folder, cached=True) == first


def test_the_cache_holds_no_transcript_text_and_forgets_deleted_files(folder):
    secret = save(folder / "c.jsonl", Claude.shell("login hunter2", "hunter2"))
    audit(folder, cached=True)
    assert b"hunter2" not in database().read_bytes()
    secret.rename(folder / "d.jsonl")
    audit(folder, cached=True)
    other = sqlite3.connect(database())
    assert other.execute("SELECT count(*) FROM digests").fetchone() == (3,)
    other.close()


def test_what_other_readers_cached_is_not_used(tmp_path, monkeypatch):
    path = save(tmp_path / "a.jsonl", Claude.user(), Claude.shell("make"))
    (readers := tmp_path / "transcripts" / "readers").mkdir(parents=True)
    monkeypatch.setattr(cache, "_PACKAGE", tmp_path)
    (readers / "claude.py").write_text("old")
    with monkeypatch.context() as old:
        old.setattr(claude._Reader, "assistant", lambda *_: [])
        audit(path, cached=True)
    assert audit(path, cached=True)["tool_calls"] == 0
    (readers / "claude.py").write_text("new")
    assert audit(path, cached=True)["tool_calls"] == 1
