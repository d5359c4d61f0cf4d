"""What each instruction in a prompt costs, and how often what it names came up."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from suture.audit import shell, tables
from suture.audit.corpus import Corpus
from suture.errors import SutureError
from suture.rules import tokens

CAVEAT = (
    "This is evidence, not proof. A name that never came up may be a ban that is working, and one "
    "that came up often may have done so without the instruction."
)
LARGEST_PROMPT = 1_000_000
_ITEM = re.compile(r"\s*(?:[-*+•]|\d+[.)])\s|\s*\|")
_HEADING = re.compile(r"#{1,6}\s")
_FENCE = re.compile(r"\s*(?:```|~~~)\s*(\w*)")
_SHELL_FENCES = {"", "sh", "bash", "zsh", "shell", "console", "powershell", "ps1", "pwsh"}
_QUOTED = re.compile(r"`([^`\n]+)`")
_WORD = re.compile(r"\w+(?:-\w+)*")
_COMMAND_SHAPE = re.compile(r"(?:\w+=\S* +)*(?:[\w.~-]*/)*[a-z][a-z\d+-]*(?:\.sh)?(?: |$)")
_CMDLET = re.compile(r"[A-Z][a-z]+-[A-Z]\w+")
_CALLED_A_TOOL = re.compile(r"\b(\w[\w-]*+)`? tool\b|^\W*(\w+):", re.IGNORECASE)
_PROGRAMS = frozenset(
    "git gh npm npx pnpm yarn pip uv pytest ruff mypy cargo docker kubectl curl wget grep rg sed "
    "awk jq tsc eslint cmake gradle mvn terraform tmux".split()
)


@dataclass(frozen=True)
class Instruction:
    line: int
    text: str


def load(path: Path) -> list[Instruction]:
    with path.open("rb") as file:
        content = file.read(LARGEST_PROMPT + 1)
    if len(content) > LARGEST_PROMPT:
        raise SutureError(f"{path} is over {LARGEST_PROMPT:,} bytes, too large to be a prompt.")
    try:
        text = content.decode("utf-8-sig")
    except UnicodeDecodeError:
        text = "\0"
    if "\0" in text:
        raise SutureError(f"{path} is not UTF-8 text. Save the prompt as UTF-8.")
    if instructions := list(split(text)):
        return instructions
    raise SutureError(f"{path} holds no instructions. Name a system prompt or an AGENTS.md.")


def split(text: str) -> Iterator[Instruction]:
    """Each list item, table row and paragraph, with any block of code that follows it."""
    lines: list[str] = []
    first, fenced, ended = 0, False, True
    for number, line in enumerate(re.split(r"\r\n|\r|\n", text), 1):
        fence = _FENCE.match(line) is not None
        if not fenced and (not line.strip() or _HEADING.match(line)):
            ended = True
            continue
        if not (fenced or fence) and (ended or _ITEM.match(line)) and lines:
            yield Instruction(first, "\n".join(lines))
            lines = []
        if not lines:
            first = number
        lines.append(line.rstrip())
        fenced, ended = fenced != fence, fenced and fence
    if lines:
        yield Instruction(first, "\n".join(lines))


class _Uses:
    """The calls in which each tool or command came up."""

    def __init__(self, corpus: Corpus, offered: Sequence[str]) -> None:
        recorded = (name for file in corpus.files for name in corpus.digests[file].offered or ())
        self.tools = dict.fromkeys(map(str.lower, (*offered, *recorded)), 0)
        for key, calls in corpus.actions.groups("tool").items():
            name = corpus.names[key].lower()
            self.tools[name] = self.tools.get(name, 0) + len(calls)
        self.commands: dict[str, int] = defaultdict(int)
        keys, counts = np.unique(corpus.actions["commands"], return_counts=True)
        for key, count in zip(keys.tolist(), counts.tolist(), strict=True):
            for phrase in set(_phrases(corpus.names[key].lower())):
                self.commands[phrase] += count

    def counts(self, name: str) -> dict[str, int]:
        if name in self.tools and name in self.commands:
            return {f"{name} (tool)": self.tools[name], f"{name} (command)": self.commands[name]}
        return {name: self.tools.get(name, 0) + self.commands.get(name, 0)}


def _phrases(commands: str) -> Iterator[str]:
    """How a command starts, also behind a runner as in `uv run pytest` or `python -m pytest`."""
    for command in commands.split("\n"):
        words = command.split()
        starts = [0] + [
            i + 1 for i, word in enumerate(words) if word in ("run", "exec", "-m", "npx")
        ]
        for start in starts:
            plain = [word for word in words[start:] if not word.startswith("-") or word == "-m"]
            yield from (" ".join(plain[:end]) for end in range(1, len(plain) + 1))


def _names(text: str, uses: _Uses) -> list[str]:
    prose, code = _apart(text)
    found = []
    for quoted in code + _QUOTED.findall(prose):
        quoted = quoted.strip().removeprefix("$ ")
        if quoted.lower() in uses.tools or quoted.startswith("mcp__"):
            found.append(quoted)
        elif _COMMAND_SHAPE.match(quoted) or _CMDLET.match(quoted):
            found += filter(
                None, (_command(words, quoted, uses) for words in shell.commands(quoted))
            )
    prose = _QUOTED.sub("", prose)
    called = {(a or b).lower() for a, b in _CALLED_A_TOOL.findall(prose)}
    for word in _WORD.finditer(prose):
        name = word[0].lower()
        # "Read" and "edit" are ordinary words too: a tool is named only where it is marked as one.
        opens_sentence = not prose[max(word.start() - 3, 0) : word.start()].rstrip()[-1:].isalnum()
        odd = "_" in name or word[0][1:] != name[1:] or (word[0] != name and not opens_sentence)
        if name in _PROGRAMS or (name in uses.tools and (odd or name in called)):
            found.append(name)
    return list(dict.fromkeys(name.lower() for name in found))


def _apart(text: str) -> tuple[str, list[str]]:
    """The prose, and the lines of its shell blocks."""
    prose, code, language = [], [], None
    for line in text.split("\n"):
        if fence := _FENCE.match(line):
            language = fence[1].lower() if language is None else None
        elif language is None:
            prose.append(line)
        elif language in _SHELL_FENCES:
            code.append(line)
    return "\n".join(prose), code


def _command(words: str, quoted: str, uses: _Uses) -> str | None:
    """The program and its subcommands, unless it looks more like a name in code or a folder."""
    program, *rest = words.lower().split()
    known = program in _PROGRAMS or program in uses.commands or _CMDLET.match(quoted)
    runnable = quoted.startswith("./") or (" " in quoted and not re.search(r"[=({;]", quoted))
    if not (known or runnable) or program == "cd":
        return None
    for index, word in enumerate(rest):
        if word != "-m" and not re.fullmatch(r"[a-z][\w:-]*", word):
            rest = rest[:index]
            break
    return " ".join([program, *rest]).removesuffix(" -m")


class MinedInstruction:
    def __init__(self, instruction: Instruction, uses: _Uses, requests: int) -> None:
        self.line = instruction.line
        self.text = instruction.text
        self.tokens = tokens.estimate(instruction.text)
        self.tokens_over_all_requests = self.tokens * requests
        self.names: dict[str, int] = {}
        for name in _names(instruction.text, uses):
            self.names |= uses.counts(name)
        self.uses = sum(self.names.values()) if self.names else None


class MinedPrompt:
    def __init__(
        self, path: Path, instructions: list[Instruction], corpus: Corpus, offered: Sequence[str]
    ) -> None:
        uses, requests = _Uses(corpus, offered), len(corpus.steps.having("kind", tables.TURN))
        mined = [MinedInstruction(instruction, uses, requests) for instruction in instructions]
        self.file = str(path)
        self.tokens = sum(entry.tokens for entry in mined)
        self.requests = requests
        self.unused_tokens = sum(entry.tokens for entry in mined if entry.uses == 0)
        self.instructions = mined
        self.caveat = CAVEAT
