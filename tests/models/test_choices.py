from hypothesis import given
from hypothesis import strategies as st

from suture.models.embedded.backend import telling_starts


@given(st.lists(st.text("ab ", min_size=1, max_size=6), min_size=1, max_size=8, unique=True))
def test_writing_a_choice_can_stop_only_at_its_own_start(choices):
    for start, meant in telling_starts(choices):
        found = [(it, it.find(start), it.rfind(start)) for it in choices if start in it]
        assert found == [(meant, 0, 0)]
