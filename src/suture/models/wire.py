"""JSON over HTTP, with one deadline a call. It follows no redirect, and goes through no proxy but
SUTURE_PROXY: code reaches only the address that was chosen."""

import json
import os
import re
import socket
import threading
import time
from collections.abc import Callable, Generator, Iterator, Mapping
from contextlib import closing, suppress
from dataclasses import dataclass, field
from functools import cache, partial
from itertools import count
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from suture.models.base import ModelError, Overflow, Timeout, on_connect
from suture.settings import is_loopback

if TYPE_CHECKING:
    import httpx2

CONNECT_SECONDS = 10.0
BUSY = (429, 503)

_OVERFLOW = re.compile(
    r"(exceed|greater than).{0,40}context|context.{0,40}exceed|maximum context|too long"
    r"|too many tokens",
    re.I,
)


class Unreachable(ModelError):
    """Nothing answers at the address."""


class Rejected(ModelError):
    """The server answered with an error."""

    def __init__(self, message: str, status: int, detail: str) -> None:
        super().__init__(message)
        self.status, self.detail = status, detail


@dataclass(frozen=True)
class Deadline:
    seconds: float
    start: float = field(default_factory=time.monotonic)

    def left(self) -> float:
        left = self.start + self.seconds - time.monotonic()
        if left <= 0:
            raise timed_out(self.seconds)
        return left


def timed_out(seconds: float) -> Timeout:
    return Timeout(
        f"The model did not finish in {seconds:g} s. Allow more seconds with SUTURE_TIMEOUT or "
        "`timeout` in suture.toml, or choose a smaller model."
    )


def overflow(detail: str) -> Overflow:
    return Overflow(
        f"The prompt doesn't fit the model's window ({detail}). Ask for a smaller change, or "
        "raise SUTURE_WINDOW or `window` in suture.toml if the model allows it."
    )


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


def api_key(variable: str) -> str | None:
    key = os.environ.get(variable, "").strip()
    if not re.fullmatch(r"[!-~]*", key):
        raise ModelError(f"{variable} holds a space or another character that no key has.")
    return key or None


@dataclass(frozen=True)
class Server:
    url: str
    key: str | None = field(default=None, repr=False)
    if_down: str = "Start it, or give the right address with --url."
    if_missing: str = "Check the model's name, and the URL, which usually ends in /v1."
    if_denied: str = "Set OPENAI_API_KEY to a key that it accepts."
    on_wait: Callable[[str], None] = lambda _: None

    def call(self, path: str, body: Mapping[str, Any] | None, deadline: Deadline) -> Any:
        """POST the body or, without one, GET."""
        return self._decode("".join(self._texts(path, body, deadline)))

    def stream(
        self, path: str, body: Mapping[str, Any], deadline: Deadline
    ) -> Generator[Any, None, None]:
        """The objects of an event stream or of JSON lines. It just ends if the connection breaks,
        so the caller must look for a last object. Closing it cancels the request."""
        with closing(self._texts(path, body, deadline)) as texts:
            yield from (self._decode(it) for it in texts if it.strip() not in ("", "[DONE]"))

    def _texts(
        self, path: str, body: Mapping[str, Any] | None, deadline: Deadline
    ) -> Generator[str, None, None]:
        import httpx2

        for attempt in count():
            response = self._send(path, body, deadline)
            # The library limits each wait, but not their sum.
            alarm = threading.Timer(
                deadline.left(), _hang_up, [response.extensions["network_stream"]]
            )
            alarm.daemon = True
            alarm.start()
            error = ""
            with closing(response), suppress(httpx2.HTTPError):
                try:
                    if response.status_code == 200:
                        yield from _parts(response)
                    else:
                        error = response.read().decode(errors="replace")
                finally:
                    alarm.cancel()
            deadline.left()
            if response.status_code == 200:
                return
            wait = max(_retry_after(response), min(0.25 * 2 ** min(attempt, 6), 10))
            passing = response.status_code in BUSY and "insufficient_quota" not in error
            if not passing or wait >= deadline.left():
                raise self._rejection(response.status_code, error or response.reason_phrase)
            self.on_wait(f"\nThe server is busy. Trying again in {wait:.0f} s.\n")
            time.sleep(wait)

    def _send(
        self, path: str, body: Mapping[str, Any] | None, deadline: Deadline
    ) -> "httpx2.Response":
        import httpx2

        proxy = "" if is_loopback(self.url) else os.environ.get("SUTURE_PROXY", "").strip()
        client = _client(self.url.startswith("https"), proxy)
        headers = {"Content-Type": "application/json", "Connection": "close"}
        if self.key:
            headers["Authorization"] = f"Bearer {self.key}"
        # A lone surrogate, from a file that isn't UTF-8, would make the JSON invalid.
        data = json.dumps(body, ensure_ascii=False).encode(errors="replace") if body else None
        limit = httpx2.Timeout(deadline.left(), connect=min(CONNECT_SECONDS, deadline.left()))
        method, url = "POST" if body else "GET", self.url + path
        try:
            request = client.build_request(
                method,
                url,
                content=data,
                headers=headers,
                timeout=limit,
                extensions={"trace": _trace},
            )
            return client.send(request, stream=True)
        except (httpx2.ReadTimeout, httpx2.WriteTimeout):
            raise timed_out(deadline.seconds) from None
        except (httpx2.HTTPError, httpx2.InvalidURL) as error:
            if "certificate" in str(error).lower():
                raise ModelError(
                    f"The certificate of {self.url} isn't trusted ({error}). If your own "
                    "authority signed it, set SSL_CERT_FILE to that authority's certificate."
                ) from None
            where = f"{self.url}{' through SUTURE_PROXY' if proxy else ''}"
            raise Unreachable(
                f"No model server answers at {where} ({error}). {self.if_down}"
            ) from None

    def _decode(self, text: str) -> Any:
        if not isinstance(value := parsed(text), dict):
            raise ModelError(
                f"{self.url} doesn't answer like a model server: {text[:80]!r}. Check the URL."
            )
        if value.get("error"):
            raise self._rejection(500, text)
        return value

    def _rejection(self, status: int, body: str) -> ModelError:
        said = parsed(body) or body
        for key in ("error", "message"):  # wherever this kind of server puts it
            said = said.get(key, said) if isinstance(said, dict) else said
        detail = " ".join(str(said).split())[:300].rstrip(".")
        advice = "See the server's log."
        if status in BUSY:
            advice = "Try again later, or check your account's limits."
        elif status in (401, 403):
            advice = self.if_denied
        elif _OVERFLOW.search(detail):
            return overflow(detail)
        elif status == 404:
            advice = self.if_missing
        elif 300 <= status < 400:
            advice = "suture follows no redirects: give the final address with --url."
        elif "does not support tools" in detail:
            advice = "Choose a model that can call tools, or use `suture edit`, which needs none."
        message = f"The model server at {self.url} answered {status}: {detail}. {advice}"
        return Rejected(message, status, detail)


def parsed(text: str) -> Any:
    """The JSON value, or `None`. Models put real line ends inside strings."""
    try:
        return json.loads(text, strict=False)
    except (ValueError, RecursionError):
        return None


@cache
def _client(secure: bool, proxy: str) -> "httpx2.Client":
    import httpx2

    try:
        # Loading certificates takes a tenth of a second, and plain HTTP has no use for them.
        verify = httpx2.create_ssl_context() if secure else False
        return httpx2.Client(verify=verify, proxy=proxy or None, trust_env=False)
    except OSError as error:
        raise ModelError(f"SSL_CERT_FILE must name a file of certificates ({error}).") from None
    except (ValueError, ImportError, httpx2.InvalidURL):
        raise ModelError("SUTURE_PROXY must be a URL like http://proxy.example:3128.") from None


def _parts(response: "httpx2.Response") -> Iterator[str]:
    import httpx2

    if response.headers.get("Content-Type", "").lower().startswith("text/event-stream"):
        yield from (event.data for event in httpx2.EventSource(response))
        return
    rest = ""
    for text in response.iter_text():  # `iter_lines` also splits at U+0085, inside strings
        *lines, rest = (rest + text).split("\n")
        yield from lines
    if rest.rstrip().endswith("}") or not rest.startswith("{"):  # else it broke off
        yield rest


def _trace(event: str, about: Mapping[str, Any]) -> None:
    if not (listener := on_connect.get()):
        return
    if event.endswith(("connect_tcp.complete", "start_tls.complete")):
        listener(partial(_hang_up, about["return_value"]))
    elif event.endswith(".failed"):  # a call that was hung up must not pass for a dead server
        listener(lambda: None)


def _hang_up(stream: Any) -> None:
    with suppress(OSError):
        stream.get_extra_info("socket").shutdown(socket.SHUT_RDWR)


def _retry_after(response: "httpx2.Response") -> float:
    from email.utils import parsedate_to_datetime

    value = response.headers.get("Retry-After", "0")
    with suppress(ValueError):
        if value.replace(".", "", 1).isdecimal():
            return float(value)
        return parsedate_to_datetime(value).timestamp() - time.time()
    return 0
