from hypothesis import given
from hypothesis import strategies as st
from lsprotocol.converters import get_converter
from pygls.workspace import PositionCodec
from support.lsp_client import edited

from suture.lsp_server import hunks
from suture.source.hunks import Hunk, applied, between, split_lines

TEXTS = st.lists(st.sampled_from(["a", "😀", "\t", "\f", "\u2028", "\n", "\n", "\r\n"])).map(
    "".join
)
CONVERTER = get_converter()


@given(TEXTS, TEXTS)
def test_an_editor_that_applies_the_edits_has_the_new_text(old, new):
    lines = split_lines(old)
    found = between(lines, split_lines(new))
    edits = [hunks.text_edit(hunk, lines, PositionCodec().client_num_units) for hunk in found]
    assert edited(old, CONVERTER.unstructure(edits)) == new


@st.composite
def changes(draw, mark):
    start = draw(st.integers(0, 12))
    added = tuple(f"{mark}{n}\n" for n in range(draw(st.integers(0, 2))))
    return Hunk(start, min(start + draw(st.integers(0 if added else 1, 2)), 12), added)


@given(changes("model"), changes("user"))
def test_a_rebased_edit_keeps_both_changes_and_a_distant_one_is_never_dropped(model, user):
    old = [f"{n}\n" for n in range(12)]
    now = applied(old, [user])
    moved = hunks.rebased([model], old, now)
    if moved is None:
        assert user.start <= model.stop + 1 and model.start <= user.stop + 1
    else:
        both = sorted([model, user], key=lambda hunk: (hunk.start, hunk.stop))
        either = applied(old, both), applied(old, both[::-1])
        assert applied(now, moved) in either[: 2 if model.start == user.start else 1]


@given(st.integers(0, 5), st.integers(0, 5), st.booleans())
def test_an_edit_never_lands_in_a_copy_of_its_block(changed, altered, copy_is_first):
    old = ["top\n", *(f"line {n}\n" for n in range(6))]
    original = [f"altered {it}" if n == altered else it for n, it in enumerate(old[1:])]
    first, second = (old[1:], original) if copy_is_first else (original, old[1:])
    edit = Hunk(1 + changed, 2 + changed, ("edited\n",))
    moved = hunks.rebased([edit], old, ["top\n", *first, *second])
    assert moved is None or moved[0].start == edit.start + 6 * copy_is_first
