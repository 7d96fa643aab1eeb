from hypothesis import given, settings
from hypothesis import strategies as st

from tracker.render.shortening import shortened
from tracker.render.text import in_order, width


def test_namesakes_keep_what_tells_them_apart():
    names = ["Carl Anderson", "Chloe Anderson", "Ada", "Maria Lindqvist", "Maria Lundqvist"]
    assert shortened(names, 12) == ["Carl A.", "Chloe A.", "Ada", "M. Lindqvist", "M. Lundqvist"]
    assert shortened(["pokerfanatic1987", "pokerfanatic2001"], 10) == ["poke…1987", "poke…2001"]


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(st.text("ab1 田\uffff", min_size=1, max_size=14), max_size=8), st.integers(5, 12))
def test_names_that_differ_still_do_and_all_fit(names, most):
    short = shortened(names, most)
    assert len(set(short)) == len(set(names)) == len(set(zip(names, short, strict=True)))
    assert all(width(each) <= most for each in short)


def test_only_a_line_with_right_to_left_letters_is_marked():
    assert in_order("Ada -125") == "Ada -125"
    assert in_order("عمر خان -125") == "\u200eعمر خان\u200e -125"
