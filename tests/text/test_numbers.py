from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from balance.text import numbers

TINY = Fraction(1, 6**500)


@pytest.mark.parametrize(
    ("chance", "text", "one_in"),
    [
        (0, "0%", "never"),
        (1, "100%", "always"),
        (0.5, "50.0%", "1 in 2"),
        (0.1, "10.0%", "1 in 10"),
        (Fraction(244, 495), "49.3%", "1 in 2.03"),
        (Fraction(1, 216), "0.46%", "1 in 216"),
        (Fraction(1, 7776), "0.013%", "1 in 7,776"),
        (0.9996, "99.960%", "nearly always"),
        (TINY, "<0.000001%", "1 in over a trillion"),
        (1 - TINY, ">99.999999%", "nearly always"),
    ],
)
def test_chances_in_words(chance, text, one_in):
    assert (numbers.percent(chance), numbers.one_in(chance)) == (text, one_in)


@given(st.floats(0, 1, exclude_min=True, exclude_max=True), st.integers(0, 3))
def test_only_never_is_0_and_only_always_is_100(chance, places):
    shown = float(numbers.percent(chance, places).strip("<>%"))
    assert 0 < shown < 100
    assert shown == pytest.approx(chance * 100, abs=0.5001 * 10**-places)


@given(st.floats(0, 1e15, exclude_min=True))
def test_a_small_amount_is_not_nothing(number):
    assert float(numbers.decimal(number).lstrip("<").replace(",", "")) > 0


def test_a_huge_fraction_gives_its_size():
    assert numbers.fraction("347897/7558272") == "347897/7558272"
    assert numbers.fraction("1/" + "7" * 5000) == "(5,000 digits)"


def test_long_lists_are_cut_short():
    assert numbers.listed("abc") == "a, b and c"
    assert numbers.listed("abcdefg") == "a, b, c and 4 more"


@pytest.mark.parametrize(
    ("low", "high", "text"),
    [(0.988, 0.991, "98.80-99.10%"), (0.0091, 0.012, "0.91-1.20%"), (0, 0.0038, "0-0.38%")],
)
def test_both_ends_of_an_interval_have_the_same_places(low, high, text):
    assert numbers.span(low, high) == text


def test_a_list_takes_any_items_and_may_stay_whole():
    assert numbers.listed(range(1, 7)) == "1, 2, 3 and 3 more"
    assert numbers.listed(range(1, 7), "or", most=None) == "1, 2, 3, 4, 5 or 6"


def test_a_rough_percent_claims_no_more_than_a_tenth_of_a_point():
    said = [numbers.rough_percent(p) for p in (0.00001, 0.256, 0.99999)]
    assert said == ["<0.1%", "25.6%", ">99.9%"]


def test_a_tiny_end_of_a_span_lends_the_other_no_false_digits():
    assert numbers.span(8e-7, 0.62745113) == "0.000080-62.75%"
