"""The parts of the OpenVINO engine that need no model."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

pytest.importorskip("llguidance")

from suture.models.embedded.openvino.memory import PAGE, Memory
from suture.models.embedded.openvino.vocabulary import CONTROL, NORMAL, Tokens, Vocabulary
from suture.models.embedded.openvino.weights import quantised
from suture.models.embedded.openvino.writing import Request, Writer

UNSEEN = [*range(33), *range(127, 161), 173]
BYTES = [chr(256 + UNSEEN.index(it) if it in UNSEEN else it) for it in range(256)]
END = 256
WORDS = Vocabulary(Tokens([*BYTES, "<|im_end|>"], [NORMAL] * 256 + [CONTROL], END, "smollm", ""))


def cells(text, count):
    return [(text.pages[at // PAGE], 0, at % PAGE, 0) for at in range(count)]


def read_all(store, text):
    """Stands in for the model: each cell gets a number that depends on all tokens so far."""
    expected = [hash(tuple(text.tokens[: at + 1])) for at in range(len(text.tokens))]
    for cell, value in list(zip(cells(text, len(expected)), expected, strict=True))[text.read :]:
        store[cell] = value
    text.read = len(expected)
    return expected


runs = st.lists(
    st.tuples(st.integers(0, 1), st.sampled_from([1, 20, 32, 45])), min_size=1, max_size=4
)


@given(st.lists(st.tuples(runs, st.booleans()), max_size=25))
def test_texts_that_share_and_take_over_pages_never_see_one_anothers_tokens(steps):
    store = np.zeros((12, 1, PAGE, 1), np.int64)
    memory, held = Memory([store]), []
    for pieces, is_last in steps:
        tokens = [token for token, count in pieces for _ in range(count)]
        if text := memory.open(tokens, len(tokens) + 5, reuse=len(tokens) - 1):
            held.append((text, read_all(store, text)))
        assert held
        for text, expected in held:
            assert [store[it] for it in cells(text, text.read)] == expected
        if is_last:
            memory.close(held.pop(0)[0])


def test_a_saved_start_comes_back_and_holds_nothing_of_what_followed(tmp_path):
    store, other = (np.zeros((4, 1, PAGE, 1), np.int64) for _ in range(2))
    memory, later, tokens = Memory([store]), Memory([other]), list(range(60))
    expected = read_all(store, text := memory.open(tokens, 60, 0))
    memory.save(text, 40, tmp_path / "a.prefix")
    later.restore(again := later.open(tokens, 60, 0), 40, tmp_path / "a.prefix")
    assert [other[it] for it in cells(again, 60)] == expected[:40] + [0] * 20
    assert again.read == 40


def written(wanted, **fields):
    """What a model that wants to write these bytes gets to write, and how it ends."""
    writer = Writer(Request([0], 999, **fields), WORDS)
    for token in [*wanted, *[END] * 999]:
        if not writer.ending:
            writer.write(np.eye(1, 257, token, np.float32)[0])
    events = [writer.events.get() for _ in range(writer.count)]
    return "".join(it["content"] for it in events), writer.ending["stop_type"]


@given(st.text("abé日\n`"), st.text("abé\n`", min_size=1, max_size=3))
def test_a_reply_is_all_before_its_stop_and_no_character_is_split(text, stop):
    ending = "word" if stop in text else "eos"
    assert written(text.encode(), stop=(stop,)) == (text.partition(stop)[0], ending)


@given(st.text(st.characters(codec="utf-8") | st.sampled_from('"\\\n\b\f/#|'), min_size=1))
def test_any_text_can_be_a_choice(text):
    assert written(b"", one_of=(text,)) == (text, "eos")


def test_any_text_may_follow_a_forced_indent():
    assert written("  é\n\nb".encode(), starts="  ") == ("  é\n\nb", "eos")
    assert written(b"abc", starts="  ") == ("  c", "eos")


@given(arrays(np.float32, (3, 8), elements=st.floats(-8, 8, width=32)))
def test_a_weight_moves_by_at_most_half_a_step(rows):
    levels, zeros, scales = (it.astype(np.float64) for it in quantised(rows))
    assert (np.abs((levels - zeros) * scales - rows) <= 0.501 * scales).all()
    assert (scales[:, 0] <= np.abs(rows).max(1) / 126 + 1e-4).all()
