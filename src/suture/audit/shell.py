"""What a shell command runs and reads. Rough on purpose: it serves counts, never decisions."""

import re
import shlex

from suture.transcripts.events import Read, Shell

_LONGEST = 4000
_DATA = re.compile(
    r"""<<-? *["']?(\w+)["']?.*?(?:\n\s*\1\b|\Z)|"(?:[^"\\]|\\.)*+"|'[^']*'|\d?>&\d|\\\n""",
    re.DOTALL,
)
_COMMAND = re.compile(
    r"[|;&(\n] *+(?:(?:\w+=[^\s|;&(]*+|sudo|time|nice|xargs|then|do|if|timeout \d+\w?) ++)*+"
    r"(?:[\w.~-]*+/)*+([A-Za-z][\w.+-]*+(?: [a-z-][\w:.-]*+(?![/=])){0,3})"
)


def commands(command: str) -> list[str]:
    """Each program in it with its next few plain words, such as `npm run check`."""
    found = _COMMAND.findall(_DATA.sub(" '' ", "\n" + command[:_LONGEST]))
    return ["echo" if words.startswith("echo ") else words for words in found]


def reading(shell: Shell) -> Read | None:
    """The file and part that a command such as `cat` or `sed -n` prints, if there is just one."""
    folder = shell.folder
    try:
        words = shlex.split(shell.command.replace("\\", "/").replace("2>/dev/null", ""))
    except ValueError:
        return None
    if words[:1] == ["cd"] and words[2:3] == ["&&"]:
        folder, words = joined(folder, words[1]), words[3:]
    end = words.index("|") if "|" in words else len(words)
    if end < 2:
        return None
    program, *options, path = words[:end]
    operands = [word for word in options if not word.startswith("-") and not word.isdigit()]
    if len(operands) > (program == "sed") or path.startswith("-") or "*" in path:
        return None
    whole = program.lower() in ("cat", "nl", "type", "get-content", "gc") and end == len(words)
    span = "" if whole else " ".join([program, *options, *words[end:]])
    return Read(joined(folder, path), span)


def joined(folder: str, path: str) -> str:
    """A path as seen from a folder, on whichever system the transcript was written."""
    absolute = path.startswith(("/", "\\", "~")) or path[1:2] == ":"
    return path if absolute or not folder else f"{folder}/{path}"
