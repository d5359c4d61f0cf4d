"""Findings about what fills the model's context, and about the prompt cache."""

from collections.abc import Iterator

import numpy as np

from suture.audit import metrics
from suture.audit.corpus import Corpus, Example
from suture.audit.figures import Report
from suture.audit.finding import ENOUGH, Finding
from suture.audit.wording import clipped, counted, number, part, percent


def _duplicates(corpus: Corpus, report: Report) -> Iterator[Finding]:
    found = report.replay.context_economy
    reach = metrics.share(found.tokens, report.tokens.payload_tokens) or 0
    if reach >= 0.02 or found.of >= ENOUGH:
        yield Finding(
            id="identical-results",
            verdict="change" if reach >= 0.02 else "not worth doing",
            reach=reach,
            count=found.fired,
            example=corpus.example(corpus.calls.having("duplicate"), "tokens"),
            title=f"{counted(found.fired, 'result')} repeated one still in context: "
            f"{number(found.tokens)} tokens, {percent(reach)} of tool output.",
            change="Send a pointer to the first instead, as context-economy does."
            if reach >= 0.02
            else "context-economy would save next to nothing here.",
        )


def _sieve(corpus: Corpus, report: Report) -> Iterator[Finding]:
    found = report.replay.read_sieve
    reach = metrics.share(found.tokens, report.tokens.payload_tokens) or 0
    if reach >= 0.2 or found.of >= ENOUGH:
        yield Finding(
            id="large-reads",
            verdict="try" if reach >= 0.2 else "not worth doing",
            reach=reach,
            count=found.fired,
            example=corpus.example(corpus.calls.having("sieved"), "tokens"),
            title=f"{part(found.fired, found.of)} reads passed read-sieve's gate: "
            f"{number(found.tokens)} tokens, {percent(reach)} of tool output.",
            change="Offer an outline or ranged reads, or run read-sieve in shadow and read its log."
            if reach >= 0.2
            else "A judge would cost model calls and have little to hide.",
        )


def _context(corpus: Corpus, report: Report) -> Iterator[Finding]:
    if (reach := report.tokens.requests_over_100k_share or 0) >= 0.2:
        requests, large = metrics.requests(corpus), report.tokens.requests_over_100k or 0
        yield Finding(
            id="large-context",
            verdict="try",
            reach=reach,
            count=large,
            example=corpus.example(requests, "context"),
            title=f"{part(large, len(requests))} requests ran over 100k tokens of context, the "
            f"largest at {number(report.tokens.largest_context)}.",
            change="Start afresh between tasks, or compact sooner. Judge it by wall clock and "
            "errors: fewer tokens can take longer.",
        )


def _cache(corpus: Corpus, report: Report) -> Iterator[Finding]:
    requests = metrics.requests(corpus)
    recorded = requests.where(requests["cache_read"] >= 0)
    if len(recorded) < ENOUGH:
        return
    uncached = metrics.prompt_tokens(recorded) - recorded["cache_read"]
    cold = uncached > recorded["cache_read"]
    rate = report.tokens.cache_hit_rate or 0
    if cold.any() and rate < 0.8:
        # A conversation's first request is always cold, so it makes a poor example.
        later = np.diff(corpus.files_of(recorded), prepend=-1) == 0
        worst = recorded.where(np.argmax(uncached * later, keepdims=True))
        yield Finding(
            id="cache-misses",
            verdict="change",
            reach=1 - rate,
            count=int(cold.sum()),
            example=corpus.example(worst),
            title=f"The cache served {percent(rate)} of prompt tokens; "
            f"{counted(int(cold.sum()), 'request')} mostly missed it.",
            change="Keep the start of the prompt byte-identical, with dates and whatever varies "
            "last. Long pauses and changes of model or tools also empty the cache.",
        )
    if report.tokens.cache_read_tokens and report.tokens.cache_write_tokens == 0:
        yield Finding(
            id="cache-writes",
            verdict="try",
            reach=0,
            count=len(recorded),
            example=corpus.example(recorded, "cache_read"),
            title=f"{counted(len(recorded), 'request')} read the cache, and none reports a write.",
            change="The provider probably doesn't report writes: don't take them to be free.",
        )


def _unused(corpus: Corpus, report: Report) -> Iterator[Finding]:
    unused = report.unused_tools
    if unused and report.calls.tool_calls >= ENOUGH:
        reach = len(unused) / (len(unused) + len(report.calls.tools))
        yield Finding(
            id="unused-tools",
            verdict="try",
            reach=reach,
            count=len(unused),
            example=corpus.example(corpus.steps),
            title=f"Offered and never used in {counted(report.calls.tool_calls, 'call')}: "
            f"{clipped(', '.join(unused), 200)}.",
            change="Each is described in every request. Turn it off, or say better when to use it.",
        )


def _instructions(corpus: Corpus, report: Report) -> Iterator[Finding]:
    prompt = report.prompt
    idle = [entry for entry in prompt.instructions if entry.uses == 0] if prompt else []
    if prompt and idle and report.calls.tool_calls >= ENOUGH:
        yield Finding(
            id="idle-instructions",
            verdict="try",
            reach=prompt.unused_tokens / prompt.tokens,
            count=len(idle),
            example=Example(prompt.file, max(idle, key=lambda entry: entry.tokens).line),
            title=f"Nothing named by {counted(len(idle), 'instruction')} ever came up: "
            f"{number(prompt.unused_tokens)} of {number(prompt.tokens)} tokens a request.",
            change="Cut them, or move them to a doc that is sent on first use. This is evidence, "
            "not proof: keep a ban that is being obeyed.",
        )


SOURCES = (_duplicates, _sieve, _context, _cache, _unused, _instructions)
