"""Small transcripts in each agent's format, and the audit of them."""

import itertools
import json
from datetime import UTC, datetime, timedelta

import pytest

from suture.audit import report, rows
from suture.audit.corpus import Filters

START = datetime(2026, 3, 10, 12, tzinfo=UTC)
LONG = "a line of output that is long enough to be worth a pointer\n" * 8
_numbers = itertools.count()


def fresh(prefix):
    return f"{prefix}{next(_numbers)}"


def at(seconds=0.0):
    return (START + timedelta(seconds=seconds)).isoformat().replace("+00:00", "Z")


def save(path, *records):
    """Write records, or lists of them, one a line."""
    flat = [one for item in records for one in (item if isinstance(item, list) else [item])]
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(json.dumps(record) + "\n" for record in flat))
    return path


def audit(*paths, **options):
    return audited(*paths, **options).as_json()


def audited(*paths, filters=None, **options):
    options.setdefault("cached", False)
    return report.audit(report.Request(paths, filters or Filters(), **options))[0]


def call_rows(*paths, text=False):
    return list(rows.rows(report.audit(report.Request(paths, cached=False))[1], text))


def pick(found, *keys):
    return tuple(found[key] for key in keys)


class Claude:
    @staticmethod
    def record(kind, time=0, **fields):
        common = {"uuid": fresh("u"), "sessionId": "s", "cwd": "/work/shop", "timestamp": at(time)}
        return {"type": kind, **common, **fields}

    @staticmethod
    def user(content="Fix it.", **fields):
        return Claude.record("user", message={"role": "user", "content": content}, **fields)

    @staticmethod
    def assistant(block=None, id=None, usage=(10, 5, 100, 20), model="opus", **fields):
        names = ("input", "output", "cache_read_input", "cache_creation_input")
        message = {
            "id": id or fresh("msg"),
            "model": model,
            "content": [block or {"type": "text", "text": "Done."}],
            "usage": {f"{name}_tokens": count for name, count in zip(names, usage, strict=True)},
        }
        return Claude.record("assistant", message=message, **fields)

    @staticmethod
    def use(id, name="Bash", /, **arguments):
        return {"type": "tool_use", "id": id, "name": name, "input": arguments}

    @staticmethod
    def result(id, content="ok", error=False, **fields):
        block = {"type": "tool_result", "tool_use_id": id, "content": content, "is_error": error}
        return Claude.user([block], **fields)

    @staticmethod
    def turn(name="Bash", arguments=None, output="ok", error=False, time=0, takes=1, **fields):
        """One call and its result."""
        id = fresh("toolu")
        return [
            Claude.assistant(Claude.use(id, name, **(arguments or {})), time=time, **fields),
            Claude.result(id, output, error, time=time + takes),
        ]

    @staticmethod
    def shell(command, output="ok", **fields):
        return Claude.turn("Bash", {"command": command}, output, **fields)

    @staticmethod
    def read(path, output="x = 1", **span):
        return Claude.turn("Read", {"file_path": path, **span}, output)

    @staticmethod
    def write(path, content="x = 1\n"):
        return Claude.turn("Write", {"file_path": path, "content": content})

    @staticmethod
    def edit(path, old="x = 1", new="x = 2", error=None):
        arguments = {"file_path": path, "old_string": old, "new_string": new}
        return Claude.turn("Edit", arguments, error or "Updated.", bool(error))

    @staticmethod
    def miss(path, old="y = 9"):
        return Claude.edit(path, old, error="String to replace not found in file.")


class Pi:
    @staticmethod
    def header(**fields):
        return {"type": "session", "id": fresh("s"), "timestamp": at(), "cwd": "/work/pi", **fields}

    @staticmethod
    def entry(role, time=0, link=None, **message):
        tree = {"id": link[0], "parentId": link[1]} if link else {}
        message = {"role": role, "timestamp": next(_numbers) + 1, **message}
        return {"type": "message", "timestamp": at(time), "message": message, **tree}

    @staticmethod
    def user(text="Fix it.", **fields):
        return Pi.entry("user", content=[{"type": "text", "text": text}], **fields)

    @staticmethod
    def usage(*counts):
        return dict(zip(("input", "output", "cacheRead", "cacheWrite"), counts, strict=True))

    @staticmethod
    def assistant(*ids, name="bash", arguments=None, usage=(10, 5, 100, 0), **fields):
        calls = [
            {"type": "toolCall", "id": id, "name": name, "arguments": arguments or {}} for id in ids
        ]
        fields.setdefault("content", calls or [{"type": "text", "text": "Done."}])
        return Pi.entry("assistant", model="glm", usage=Pi.usage(*usage), **fields)

    @staticmethod
    def result(id, text="ok", error=False, **fields):
        content = [{"type": "text", "text": text}]
        return Pi.entry("toolResult", toolCallId=id, content=content, isError=error, **fields)


class Codex:
    @staticmethod
    def record(kind, time=0, **payload):
        return {"timestamp": at(time), "type": kind, "payload": payload}

    @staticmethod
    def meta(id="thread", **fields):
        return Codex.record("session_meta", id=id, cwd="/work/codex", **fields)

    @staticmethod
    def context(**fields):
        return Codex.record("turn_context", model="gpt-5", **fields)

    @staticmethod
    def item(type, **fields):
        return Codex.record("response_item", type=type, **fields)

    @staticmethod
    def event(type, **fields):
        return Codex.record("event_msg", type=type, **fields)

    @staticmethod
    def message(role, text, **fields):
        return Codex.item("message", role=role, content=[{"type": "text", "text": text}], **fields)

    @staticmethod
    def user(text="Fix it."):
        return [Codex.message("user", text), Codex.event("user_message", message=text)]

    @staticmethod
    def call(id, command="make", name="shell", **fields):
        arguments = json.dumps({"command": command})
        return Codex.item("function_call", name=name, call_id=id, arguments=arguments, **fields)

    @staticmethod
    def output(id, output="Exit code: 0\nOutput:\nok", **fields):
        return Codex.item("function_call_output", call_id=id, output=output, **fields)

    @staticmethod
    def usage(input=100, cached=60, output=10):
        counts = {"input_tokens": input, "cached_input_tokens": cached, "output_tokens": output}
        return counts | {"reasoning_output_tokens": 4}

    @staticmethod
    def tokens(requests_so_far, **last):
        total = {name: count * requests_so_far for name, count in Codex.usage().items()}
        info = {"total_token_usage": total, "last_token_usage": Codex.usage(**last)}
        return Codex.event("token_count", info=info)


@pytest.fixture
def log(tmp_path):
    """Audit one transcript made of these records."""
    return lambda *records, **options: audit(save(tmp_path / "log.jsonl", *records), **options)
