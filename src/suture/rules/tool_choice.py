"""Which native tool could have done what a shell command or a fetch does.

The rule errs towards the shell: a command that also writes, runs or pipes into anything else is
not a native tool's job.
"""

import re
from collections.abc import Collection
from dataclasses import dataclass
from typing import Literal

Job = Literal["grep", "find", "ls", "read", "fetch", "web_search"]

_PROGRAMS: dict[Job, str] = {
    "grep": "grep egrep fgrep rg ag ack select-string sls findstr",
    "find": "find fd fdfind",
    "ls": "ls dir tree get-childitem gci",
    "read": "cat head tail nl sed type get-content gc",
    "fetch": "curl wget invoke-webrequest invoke-restmethod iwr irm",
}
_JOB = {program: job for job, programs in _PROGRAMS.items() for program in programs.split()}
_OPENERS = {*_JOB, "cd", "git"}
_TRIMMERS = re.compile(
    r"head|tail|sort|uniq|nl|cat|select|select-object|sort-object|format-\w+|out-string"
)
_BEYOND_NATIVE: dict[Job, re.Pattern[str]] = {
    "find": re.compile(
        r"-(exec|ok|delete|fprint|newer|[acm](time|min)|size|perm)\w*|--exec.*|-[xX]"
    ),
    "read": re.compile(r"-[fF]|--follow|-i.*|--in-place.*|-Wait"),
    "fetch": re.compile(
        r"-[a-zA-Z]*[XdFTHuoOI]|-X.+|--(request|data|json|form|upload|header|user|output|post|head).*"
        r"|-(Method|Body|Headers|OutFile)"
    ),
}
_WORD = re.compile(r"""(?:"[^"]*"|'[^']*'|\\.|[^\s"'|&;<>])+|\|\||&&|[|&;<>\n]""")
_HARMLESS_REDIRECT = re.compile(r"2>\s*(?:/dev/null|&1|\$null)")
_SEARCH_PAGE = re.compile(
    r"https?://(?:[\w-]+\.)?(?:(?:google|bing|yandex|yahoo|brave)\.[a-z.]+/search|baidu\.com/s\?"
    r"|duckduckgo\.com/(?:html|lite|\?))",
    re.IGNORECASE,
)
_WEB_SEARCH_TOOL = re.compile(r"(?:web|internet).?search|search.?(?:web|internet)", re.IGNORECASE)
_LONGEST_COMMAND = 2000


@dataclass(frozen=True)
class Redirect:
    job: Job
    tool: str


def is_search_page(url: str) -> bool:
    return _SEARCH_PAGE.search(url, 0, _LONGEST_COMMAND) is not None


def native_job(command: str) -> Job | None:
    """The native tool that could have served this POSIX or PowerShell command, if any."""
    if len(command) > _LONGEST_COMMAND or "$(" in command or "`" in command:
        return None
    first = _WORD.search(command)
    if first is None or _program(first[0]) not in _OPENERS:  # most commands: spare them the parse
        return None
    words = _WORD.findall(_HARMLESS_REDIRECT.sub("", command).strip())
    if words[:1] == ["cd"] and words[2:3] in (["&&"], [";"]):
        words = words[3:]
    stages: list[list[str]] = [[]]
    for word in words:
        if word in ("||", "&&", "&", ";", "<", ">", "\n"):
            return None
        if word == "|":
            stages.append([])
        else:
            stages[-1].append(word)
    job = _pipeline_job(stages) if all(stages) else None
    return "web_search" if job == "fetch" and is_search_page(command) else job


def redirect(tool: str, argument: str, offered: Collection[str]) -> Redirect | None:
    """The tool to use instead of a `shell` command or a `fetch` URL, if one is on offer."""
    job = native_job(argument) if tool == "shell" else None
    if tool == "fetch" and is_search_page(argument):
        job = "web_search"
    if job == "web_search":
        better = next((name for name in offered if _WEB_SEARCH_TOOL.search(name)), None)
        return Redirect(job, better) if better else None
    # Reading and listing through the shell return what the native tools would: not worth a turn.
    return Redirect(job, job) if job in ("grep", "find", "fetch") and job in offered else None


def _pipeline_job(stages: list[list[str]]) -> Job | None:
    job = _stage_job(stages[0])
    for stage in stages[1:]:
        if _stage_job(stage) == "grep" and job in ("read", "grep"):
            job = "grep"
        elif _stage_job(stage) == "grep" and job in ("ls", "find"):
            job = "grep" if stage[0].lower() in ("select-string", "sls") else "find"
        elif not _TRIMMERS.fullmatch(stage[0].lower()):
            return None
    return job


def _stage_job(words: list[str]) -> Job | None:
    if words[:2] == ["git", "grep"]:
        return "grep"
    program = _program(words[0])
    job = _JOB.get(program)
    if job is None or (program == "sed" and "-n" not in words):
        return None
    if job in _BEYOND_NATIVE and any(map(_BEYOND_NATIVE[job].fullmatch, words[1:])):
        return None
    recursive = job == "ls" and any(word.lower() == "-recurse" for word in words)
    return "find" if recursive or (program == "rg" and "--files" in words) else job


def _program(word: str) -> str:
    return word.rpartition("/")[2].lower().removesuffix(".exe")
