"""A model's tokens and chat template, used as llama.cpp uses them."""

import json
import re
import time
from collections.abc import Mapping
from typing import Any

import llguidance
import msgspec
from jinja2.sandbox import ImmutableSandboxedEnvironment

NORMAL, CONTROL, ADDED = 1, 3, 4
"""GGUF's kinds of token."""
ENDS = ("<|im_end|>", "<|endoftext|>", "<|end_of_text|>", "<|eot_id|>", "<|eom_id|>")

_LLAMA_WORDS = (
    r"(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}{1,3}"
    r"| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+"
)
WORDS = {
    "llama-bpe": _LLAMA_WORDS,
    "smaug-bpe": _LLAMA_WORDS,  # its name in the published file of SmolLM3
    "smollm": r"'s|'t|'re|'ve|'m|'ll|'d| ?\p{L}+|\p{N}| ?[^\s\p{L}\p{N}]+|\s+(?![^\s\p{N}])|\s+",
}
"""How text is cut up before it is tokenised, by the name that a GGUF file gives to the rule."""

# A token's text spells each byte that can't be seen as a letter from U+0100 on.
_UNSEEN = [*range(33), *range(127, 161), 173]
_TO_BYTES = {256 + index: byte for index, byte in enumerate(_UNSEEN)}


class Tokens(msgspec.Struct, frozen=True):
    texts: list[str]
    kinds: list[int]
    end: int
    words: str
    template: str


class Vocabulary:
    def __init__(self, tokens: Tokens) -> None:
        listed = list(enumerate(zip(tokens.texts, tokens.kinds, strict=True)))
        self.pieces = [
            text.translate(_TO_BYTES).encode("latin-1") if kind == NORMAL else text.encode()
            for _, (text, kind) in listed
        ]
        self._marks = {text: at for at, (text, kind) in listed if kind != NORMAL}
        self.controls = {at for at in self._marks.values() if tokens.kinds[at] != ADDED}
        self.ends = sorted({tokens.end, *(self._marks[it] for it in ENDS if it in self._marks)})
        ranks = {self.pieces[at]: at for at, (_, kind) in listed if kind == NORMAL}
        # SmolLM2 has no token for some bytes. They get numbers past the end, and are left out.
        lacking = [it for it in (bytes([byte]) for byte in range(256)) if it not in ranks]
        ranks |= {piece: len(listed) + at for at, piece in enumerate(lacking)}
        self.tokeniser = llguidance.LLTokenizer.from_tiktoken(  # type: ignore[attr-defined]
            encoder=ranks,
            special_tokens=self._marks,
            pattern=WORDS[tokens.words],
            eos_token=self.ends,
            slices=[],
        )
        jinja = ImmutableSandboxedEnvironment(trim_blocks=True, lstrip_blocks=True)
        jinja.filters["tojson"] = lambda value: json.dumps(value, ensure_ascii=False)
        # These two tags only mark, for training, what the assistant wrote.
        source = re.sub(r"(\{%-? *)generation\b", r"\1if true", tokens.template)
        source = re.sub(r"(\{%-? *)endgeneration\b", r"\1endif", source)
        self._template = jinja.from_string(source, {"strftime_now": time.strftime})

    def tokenise(self, text: str, parse_special: bool) -> list[int]:
        """Without `parse_special`, a control token's name is plain text."""
        marks = [
            re.escape(name)
            for name, token in self._marks.items()
            if name in text and (parse_special or token not in self.controls)
        ]
        tokens: list[int] = []
        for at, part in enumerate(re.split(f"({'|'.join(marks)})", text) if marks else [text]):
            tokens += [self._marks[part]] if at % 2 else self.tokeniser.tokenize_str(part)
        return [it for it in tokens if it < len(self.pieces)]

    def apply_template(self, request: Mapping[str, Any]) -> str:
        given = {key: request[key] for key in ("messages", "tools") if key in request}
        options = request["chat_template_kwargs"]
        return self._template.render(add_generation_prompt=True, **given, **options)
