"""`fetch`: a web page as text. Every address is approved, those reached by a redirect too."""

import re
import time
from html.parser import HTMLParser

import httpx2

from suture.agent.approvals import Action
from suture.agent.workspace import Workspace
from suture.errors import Refused, SutureError

MAX_BYTES = 2_000_000
REDIRECTS = 5
SECONDS = 30

_UNSEEN = ("script", "style", "template", "svg")
_BREAKS = re.compile(r"p|div|br|li|tr|h\d|pre|section|article|title|d[td]")
_TEXTUAL = re.compile(r"text/|json|xml|javascript|yaml|toml|^$")


class _Page(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.pieces: list[str] = []
        self._unseen = 0

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self._unseen += tag in _UNSEEN
        self.pieces.append("\n" if _BREAKS.fullmatch(tag) else "")

    def handle_endtag(self, tag: str) -> None:
        self._unseen = max(0, self._unseen - (tag in _UNSEEN))

    def handle_data(self, data: str) -> None:
        self.pieces.append("" if self._unseen else data)


def page_text(html: str) -> str:
    page = _Page()
    page.feed(html)
    page.close()
    return "\n".join(line.rstrip() for line in "".join(page.pieces).splitlines() if line.strip())


def checked(url: str) -> httpx2.URL:
    """Parsed by the library that will connect, so the host approved is the host contacted."""
    try:
        parsed = httpx2.URL(url.strip())
    except httpx2.InvalidURL as error:
        raise Refused(f"That is not a URL: {error}") from None
    if parsed.scheme not in ("http", "https") or not parsed.host or parsed.userinfo:
        raise Refused("Give an http:// or https:// URL with no password in it.")
    return parsed


def _get(space: Workspace, url: httpx2.URL) -> str:
    for _ in range(REDIRECTS + 1):
        space.require(Action("fetch", (url.netloc.decode(),), str(url)))
        # Uncompressed, so that the limit on bytes is also a limit on memory.
        headers = {"Accept-Encoding": "identity", "User-Agent": "suture"}
        with httpx2.stream("GET", url, headers=headers, timeout=SECONDS) as response:
            if response.next_request is None:
                return _text(space, response)
            url = checked(str(response.next_request.url))
    raise SutureError(f"The page redirects more than {REDIRECTS} times.")


def _text(space: Workspace, response: httpx2.Response) -> str:
    kind = response.headers.get("content-type", "").lower()
    if not response.is_success:
        raise SutureError(f"The server answered {response.status_code} {response.reason_phrase}.")
    if not _TEXTUAL.search(kind):
        raise Refused(f"That is not text, but {kind[:80]}.")
    deadline, data = time.monotonic() + SECONDS, bytearray()
    for piece in response.iter_bytes():
        space.check()
        data += piece
        if len(data) > MAX_BYTES or time.monotonic() > deadline:
            raise Refused(f"The page is over {MAX_BYTES:,} bytes, or takes over {SECONDS} s.")
    text = data.decode(response.encoding or "utf-8", errors="replace")
    return page_text(text) if "html" in kind else text


def fetch(space: Workspace, url: str, offset: int = 0) -> str:
    """Get a web page as text."""
    try:
        text = _get(space, checked(url))
    except httpx2.HTTPError as error:
        raise SutureError(f"Could not fetch it: {error or type(error).__name__}") from None
    start = max(int(offset), 0)
    end = start + space.page
    more = f"\n[More: fetch it with offset={end}.]" * (end < len(text))
    return (text[start:end] or "(No text.)") + more
