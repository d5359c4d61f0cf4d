"""One reply in the making: choose each token, and say when the reply is over."""

import codecs
from queue import SimpleQueue
from typing import Any

import llguidance
import msgspec
import numpy as np

from suture.models.embedded.openvino.vocabulary import Vocabulary

_JSON: Any = {"whitespace_pattern": r"[ \n][ ]{0,20}", "lenient": True}


class Request(msgspec.Struct, frozen=True):
    """The fields of llama.cpp's `/completion`, and three of our own."""

    prompt: list[int]
    n_predict: int
    temperature: float = 0.0
    top_k: int = 40
    top_p: float = 1.0
    seed: int = 0
    stop: tuple[str, ...] = ()
    preserved_tokens: tuple[str, ...] = ()
    n_probs: int = 0
    json_schema: dict[str, Any] | None = None
    one_of: tuple[str, ...] = ()
    starts: str = ""
    """These two say what `grammar` says to llama.cpp."""
    state: tuple[str, int] | None = None
    """A file that holds the start of the prompt, or is to, and how many tokens that is."""


class Writer:
    def __init__(self, request: Request, vocabulary: Vocabulary) -> None:
        self.request, self._vocabulary = request, vocabulary
        self.events: SimpleQueue[dict[str, Any]] = SimpleQueue()
        self.is_wanted = True
        self.count = 0
        self.ending: dict[str, str] | None = None
        self._held = ""
        self._decoder = codecs.getincrementaldecoder("utf-8")("replace")
        self._random = np.random.default_rng(request.seed % 2**32)
        self._due = len(request.starts.encode())
        rules = _rules(request)
        self._matcher = llguidance.LLMatcher(vocabulary.tokeniser, rules) if rules else None

    def write(self, scores: np.ndarray) -> int:
        """Add the token that follows from these scores."""
        token, words, stops = self._choose(scores), self._vocabulary, self.request.stop
        piece = words.pieces[token]
        is_hidden = token in words.controls and piece.decode() not in self.request.preserved_tokens
        text = self._held + self._decoder.decode(b"" if is_hidden else piece)
        self.count, self._due = self.count + 1, self._due - len(piece)
        if self.request.starts and self._due <= 0:
            self._matcher = None
        if found := [(text.find(stop), stop) for stop in stops if stop in text]:
            shown, word = min(found)
            self.ending = {"stop_type": "word", "stopping_word": word}
        elif token in words.ends or self.count >= self.request.n_predict:
            kind, shown = "eos" if token in words.ends else "limit", len(text)
            self.ending = {"stop_type": kind, "stopping_word": ""}
        else:
            begun = (at for at in range(len(text)) if any(s.startswith(text[at:]) for s in stops))
            shown = next(begun, len(text))
        self._held = text[shown:]
        scored = [self._scored(token, scores)] if self.request.n_probs else []
        self.events.put({"content": text[:shown], "completion_probabilities": scored})
        return token

    def _choose(self, scores: np.ndarray) -> int:
        request = self.request
        if self._matcher:
            allowed = np.frombuffer(self._matcher.compute_logit_bias(), np.uint8)[: len(scores)]
            if self._matcher.is_error():
                raise ValueError(self._matcher.get_error().partition("\n")[0])
            scores = np.where(allowed, scores, -np.inf)
        token = int(scores.argmax())
        if request.temperature > 0:
            best = _likeliest(scores, request.top_k)
            odds = np.exp(scores[best] - scores[token], dtype=np.float64)
            odds = odds[: np.searchsorted(odds.cumsum(), request.top_p * odds.sum()) + 1]
            odds **= 1 / request.temperature
            token = int(best[self._random.choice(len(odds), p=odds / odds.sum())])
        if self._matcher:
            self._matcher.consume_token(token)
        return token

    def _scored(self, token: int, scores: np.ndarray) -> dict[str, Any]:
        total = scores.max() + np.log(np.exp(scores - scores.max()).sum())

        def entry(token: int) -> dict[str, Any]:
            text = self._vocabulary.pieces[token].decode(errors="replace")
            return {"token": text, "logprob": float(scores[token] - total)}

        rivals = _likeliest(scores, self.request.n_probs)
        return {**entry(token), "top_logprobs": [entry(it) for it in rivals]}


def _rules(request: Request) -> str | None:
    if request.json_schema is not None:
        return llguidance.LLMatcher.grammar_from_json_schema(request.json_schema, _JSON)
    if request.one_of:
        return llguidance.grammar_from("regex", "|".join(map(_escaped, request.one_of)))
    if request.starts:
        return llguidance.grammar_from("regex", f"{_escaped(request.starts)}(?s:.*)")
    return None


def _escaped(text: str) -> str:
    return "".join(f"\\x{{{ord(char):x}}}" for char in text)


def _likeliest(scores: np.ndarray, count: int) -> np.ndarray:
    best = np.argpartition(scores, -count)[-count:]
    return best[np.argsort(-scores[best])]
