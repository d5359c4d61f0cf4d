"""JSON over HTTP, with one deadline a call. It uses `http.client`, which is quick to import,
follows no redirect and goes through no proxy: code reaches only the address that was chosen."""

import http.client
import json
import re
import time
from collections.abc import Generator, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlsplit

from suture.models.base import ModelError, Overflow, Timeout

CONNECT_SECONDS = 10.0
MAX_LINE = 16_000_000

_OVERFLOW = re.compile(
    r"exceed.{0,40}context|context.{0,40}exceed|maximum context|too long|too many tokens", re.I
)


class Unreachable(ModelError):
    """Nothing answers at the address."""


class Rejected(ModelError):
    """The server answered with an error."""


@dataclass(frozen=True)
class Deadline:
    seconds: float
    start: float = field(default_factory=time.monotonic)

    def left(self) -> float:
        left = self.start + self.seconds - time.monotonic()
        if left <= 0:
            raise timed_out(self.seconds)
        return left


def timed_out(seconds: float | None) -> Timeout:
    limit = f"{seconds:g} s" if seconds else "time"
    return Timeout(
        f"The model did not finish in {limit}. Allow more seconds with SUTURE_TIMEOUT or "
        "`timeout` in suture.toml, or choose a smaller model."
    )


def overflow(detail: str) -> Overflow:
    return Overflow(
        f"The prompt doesn't fit the model's window ({detail}). Ask for a smaller change, or "
        "raise SUTURE_WINDOW or `window` in suture.toml if the model allows it."
    )


def unreachable(url: str, reason: object, advice: str) -> Unreachable:
    return Unreachable(f"No model server answers at {url} ({reason}). {advice}")


def rejection(url: str, status: int, detail: str, if_missing: str) -> ModelError:
    """The error for a server's refusal."""
    detail = " ".join(detail.split())[:300].rstrip(".")
    if _OVERFLOW.search(detail):
        return overflow(detail)
    advice = "See the server's log."
    if status == 404:
        advice = if_missing
    elif status in (401, 403):
        advice = "Set OPENAI_API_KEY to a key that it accepts."
    elif 300 <= status < 400:
        advice = "suture follows no redirects: give the final address with --url."
    elif "does not support tools" in detail:
        advice = "Choose a model that can call tools, or use `suture edit`, which needs none."
    return Rejected(f"The model server at {url} answered {status}: {detail}. {advice}")


def checked_url(url: str) -> str:
    try:
        parts = urlsplit(url)
        usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        usable = False
    if "@" in url:  # not repeated, since it holds a password
        raise ModelError("A server's URL can't hold a password. Set OPENAI_API_KEY instead.")
    if not usable or not re.fullmatch(r"[!-~]+", url):
        raise ModelError(f"{url!r} isn't a URL. Write it like http://127.0.0.1:8080/v1.")
    return url.rstrip("/")


@dataclass(frozen=True)
class Server:
    url: str
    key: str | None = field(default=None, repr=False)
    if_down: str = "Start it, or give the right address with --url."
    if_missing: str = "Check the model's name, and the URL, which usually ends in /v1."

    def call(self, path: str, body: Mapping[str, Any] | None, deadline: Deadline) -> Any:
        """POST the body or, without one, GET."""
        with self._lines(path, body, deadline) as lines:
            return self._decode(b"".join(lines))

    def stream(
        self, path: str, body: Mapping[str, Any], deadline: Deadline
    ) -> Generator[Any, None, None]:
        """The objects of an event stream or of JSON lines. It just ends if the connection breaks,
        so the caller must look for a last object. Closing it cancels the request."""
        with self._lines(path, body, deadline) as lines:
            for line in lines:
                data = line.removeprefix(b"data:").strip()
                if data == b"[DONE]" or not (line.endswith(b"\n") or data.endswith(b"}")):
                    return
                if data and not line.startswith((b":", b"event:", b"id:", b"retry:")):
                    yield self._decode(data)

    @contextmanager
    def _lines(
        self, path: str, body: Mapping[str, Any] | None, deadline: Deadline
    ) -> Iterator[Iterator[bytes]]:
        connection = self._connect(deadline)
        socket = connection.sock
        headers = {"Content-Type": "application/json"}
        if self.key:
            headers["Authorization"] = f"Bearer {self.key}"
        # A lone surrogate, from a file that isn't UTF-8, would make the JSON invalid.
        data = json.dumps(body, ensure_ascii=False).encode(errors="replace") if body else None
        try:
            socket.settimeout(deadline.left())
            connection.request(
                "POST" if body else "GET", urlsplit(self.url).path + path, data, headers
            )
            response = connection.getresponse()
        except (OSError, http.client.HTTPException) as error:
            connection.close()
            if isinstance(error, TimeoutError):
                raise timed_out(deadline.seconds) from None
            raise unreachable(self.url, error, self.if_down) from None
        except BaseException:
            connection.close()
            raise

        def lines() -> Iterator[bytes]:
            try:
                while not response.isclosed():
                    socket.settimeout(deadline.left())
                    if not (line := response.readline(MAX_LINE)):
                        return
                    yield line
            except TimeoutError:
                raise timed_out(deadline.seconds) from None
            except (OSError, http.client.HTTPException):
                return

        try:
            if response.status != 200:
                detail = error_text(b"".join(lines()).decode(errors="replace")) or response.reason
                raise rejection(self.url, response.status, detail, self.if_missing)
            yield lines()
        finally:
            response.close()
            connection.close()

    def _connect(self, deadline: Deadline) -> http.client.HTTPConnection:
        parts = urlsplit(self.url)
        secure = parts.scheme == "https"
        kind = http.client.HTTPSConnection if secure else http.client.HTTPConnection
        connection = kind(parts.netloc, timeout=min(CONNECT_SECONDS, deadline.left()))
        try:
            connection.connect()
        except OSError as error:
            connection.close()
            raise unreachable(self.url, error.strerror or error, self.if_down) from None
        return connection

    def _decode(self, data: bytes) -> Any:
        text = data.decode(errors="replace")
        try:
            value = json.loads(text)
        except (ValueError, RecursionError):
            value = None
        if not isinstance(value, dict):
            raise ModelError(
                f"{self.url} doesn't answer like a model server: {text[:80]!r}. Check the URL."
            )
        if value.get("error"):
            raise rejection(self.url, 500, error_text(text), self.if_missing)
        return value


def error_text(body: str) -> str:
    """The message in an error's body, wherever this kind of server puts it."""
    try:
        value = json.loads(body)
    except (ValueError, RecursionError):
        return body
    for key in ("error", "message"):
        if isinstance(value, dict):
            value = value.get(key, value)
    return str(value)
