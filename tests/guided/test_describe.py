from suture.guided import describe

BANNER = "#" * 70


def test_a_banner_comment_at_the_top_of_a_body_is_passed_over():
    plain = f"def f():\n    {BANNER}\n    return 1"
    assert describe.without_docs(plain) == plain
    assert describe.summary(f'def f():  # why\n    {BANNER}\n    """Do it."""') == "Do it."
