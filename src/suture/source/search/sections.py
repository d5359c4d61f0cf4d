"""The parts of a text: a document's sections, a changelog's entries, a settings file's keys.

Lines count from 0 here.
"""

import re
from collections.abc import Sequence
from pathlib import Path

DATE = re.compile(r"\d{4}-\d\d-\d\d")
_PROSE = ("", ".md", ".markdown", ".mdx", ".rst", ".txt")
_NO_PROSE = re.compile(r"\..*|\w+file|(?:requirements|constraints|cmakelists).*", re.IGNORECASE)
_CHANGELOG = re.compile(r"change[-_]?(?:log|s)|history|news|release(?:s|[-_]?notes)", re.IGNORECASE)
_UNDERLINE = re.compile(r"""([-=~^"'*+#])\1{2,}\s*""")
_LINK = re.compile(r"\[[^]^]+\]: |\.\. [_|]")
_KEYS = {
    **dict.fromkeys((".toml", ".ini", ".cfg"), re.compile(r"\[")),
    **dict.fromkeys((".yml", ".yaml"), re.compile(r"[\w\"'.].*:(?:\s|$)")),
}


def is_prose(path: Path) -> bool:
    return path.suffix.lower() in _PROSE and not _NO_PROSE.fullmatch(path.name)


def in_code_blocks(path: Path, lines: Sequence[str]) -> set[int]:
    """The lines after an opening fence, as far as its closing one."""
    marks = "`" if path.suffix.lower() in ("", ".rst", ".txt") else "`~"
    inside, fence = set(), ""
    for number, line in enumerate(map(str.strip, lines)):
        if fence:
            inside.add(number)
            fence = "" if line.startswith(fence) and not line.strip(fence[0]) else fence
        elif opening := re.fullmatch(rf"(([{marks}])\2{{2,}})[^`]*", line):
            fence = opening[1]
    return inside


def headings(path: Path, lines: Sequence[str]) -> list[int]:
    """The lines that name a section, a table or an outermost key."""
    if not is_prose(path):
        key = _KEYS.get(path.suffix.lower())
        return [number for number, line in enumerate(lines) if key and key.match(line)]
    code, padded = in_code_blocks(path, lines), [*lines, ""]
    return [
        number
        for number, line in enumerate(lines)
        if number not in code and re.search(r"\w", line)
        if re.match(r"#{1,6} ", line) or _UNDERLINE.fullmatch(padded[number + 1])
    ]


def keys(path: Path, lines: Sequence[str]) -> set[str]:
    """Those that some lines of a settings file set."""
    is_settings = path.suffix.lower() in (*_KEYS, ".json", ".jsonc")
    found = (re.match(r"""\s*["']?([^\W\d][\w./-]*)["']?\s*[=:]""", line) for line in lines)
    return {each[1] for each in found if each and is_settings}


def starts(path: Path, lines: Sequence[str]) -> list[int]:
    """Where each section begins: at its heading's overline, or the comments above its key."""
    above = _UNDERLINE if is_prose(path) else re.compile(r"[#;].*")
    found: list[int] = []
    titles = headings(path, lines)
    for before, number in zip([-2, *titles], titles, strict=False):
        while number > before + 2 and above.fullmatch(lines[number - 1]):
            number -= 1
        found.append(number)
    return found


def named(path: Path, lines: Sequence[str], request: str) -> range | None:
    """The one section of a document, with its subsections, whose heading a request spells."""
    titles = headings(path, lines) if is_prose(path) else []
    words = {n: re.escape(lines[n].strip("#` \t")) for n in titles[1:]}  # the first names it all
    for flags in (0, re.IGNORECASE):
        found = [n for n, it in words.items() if re.search(rf"(?<!\w){it}(?!\w)", request, flags)]
        if len(found) == 1:
            return extents(path, lines)[found[0]]
    return None


def extents(path: Path, lines: Sequence[str]) -> dict[int, range]:
    """For each heading of a document, its section with the subsections."""
    titles, ends = headings(path, lines), {}
    ranks = list(dict.fromkeys(mark(lines, n) for n in titles))
    ranks = sorted(ranks, key=len) if all(it.endswith(" ") for it in ranks) else ranks
    around: list[tuple[int, int]] = []
    for title, start in zip(titles, starts(path, lines), strict=True):
        rank = ranks.index(mark(lines, title))
        while around and around[-1][1] >= rank:
            ends[around.pop()[0]] = start
        around.append((title, rank))
    return {title: range(title, ends.get(title, len(lines))) for title in titles}


def inside(path: Path, lines: Sequence[str], section: range) -> list[int]:
    """The headings of a section's own subsections, and not of theirs."""
    inner = [it for title, it in extents(path, lines).items() if title in section[1:]]
    return [it.start for it in inner if not any(it.start in other[1:] for other in inner)]


def title_at(path: Path, lines: Sequence[str], start: int) -> int:
    """The heading of the section that starts on this line, which may be its overline."""
    return next(number for number in headings(path, lines) if number >= start)


def below_title(path: Path, section: list[str]) -> list[str]:
    title = title_at(path, section, 0)
    return section[title + 1 + (not mark(section, title).endswith(" ")) :]


def retitled(path: Path, section: list[str], lines: Sequence[str], like: int) -> list[str]:
    """A section, with its heading marked as that on line `like` is."""
    words, marks = section[title_at(path, section, 0)].lstrip("# "), mark(lines, like)
    rest = below_title(path, section)
    if marks.endswith(" "):
        return [marks + words, *rest]
    rule = marks * max(len(words), 3)
    return [*[rule] * (like not in starts(path, lines)), words, rule, *rest]


def end_of_text(path: Path, lines: Sequence[str], end: int) -> int:
    """Where some lines end, less the blank ones and the definitions of links that close them."""
    last, is_link = 0, False
    for number, line in enumerate(lines[:end], 1):
        if line.strip():
            is_link = is_prose(path) and bool(_LINK.match(line) or (is_link and line[0] == " "))
            last = last if is_link else number
    return last or end


def mark(lines: Sequence[str], title: int) -> str:
    """What shows a heading's rank. A document brings its marks in from the highest down."""
    hashes = re.match(r"#+ ", lines[title])
    return hashes[0] if hashes else lines[title + 1][0]


def repeats(path: Path, lines: Sequence[str]) -> int:
    """How many of a document's lines say again, word for word, what an earlier one says."""
    code = in_code_blocks(path, lines)
    said = [it for n, it in enumerate(lines) if n not in code and len(re.findall(r"\w+", it)) > 4]
    return len(said) - len(set(said)) if is_prose(path) else 0


def is_changelog(path: Path) -> bool:
    return is_prose(path) and bool(_CHANGELOG.fullmatch(path.stem))


def entries(path: Path, lines: Sequence[str]) -> dict[int, list[int]]:
    """Where each entry of a changelog starts, with its version or date, if it has one yet."""
    return {
        start: [int(part) for part in re.findall(r"\d{1,9}", found[0])]
        for start, title in zip(starts(path, lines), headings(path, lines), strict=True)
        if (found := re.search(r"(?i)\d+(?:[.-]\d+)+|unreleased", lines[title]))
    }


def newest_entry(path: Path, lines: Sequence[str]) -> range | None:
    """The first entry of a changelog whose versions show that it grows at the top."""
    found = entries(path, lines) if is_changelog(path) else {}
    versions = list(found.values())
    if not found or (versions[0] and versions[0] <= versions[-1]):
        return None
    return range(*[*found, len(lines)][:2])
