from suture.source.python import facts

BANNER = "#" * 70


def test_a_banner_comment_at_the_top_of_a_body_is_passed_over():
    plain = f"def f():\n    {BANNER}\n    return 1"
    assert facts.without_docs(plain) == plain
    assert facts.summary(f'def f():  # why\n    {BANNER}\n    """Do it."""') == "Do it."
