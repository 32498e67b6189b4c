"""The growth of strips."""

import math

import pytest
import tilecount as tc


def test_a_growth_is_that_of_the_recurrence() -> None:
    found = tc.growth(5, tiles="domino")
    assert found.lower < found.growth < found.upper
    assert found.growth == pytest.approx(tc.recurrence(5, tiles="domino").growth, rel=1e-12)
    assert found.entropy == pytest.approx(math.log(found.growth) / 5, rel=1e-12)
    assert (found.cols, found.rows, found.period) == (5, None, 2)


def test_several_widths_give_a_list() -> None:
    assert [found.period for found in tc.growth(range(2, 5), squares=2)] == [2, 0, 2]
    assert [found.cols for found in tc.growth(range(2, 7, 2), squares=2)] == [2, 4, 6]
    assert [(found.rows, found.cols) for found in tc.growth([(1, 2)], tiles="1x1x2")] == [(1, 2)]
    assert tc.growth((2, 2), tiles="1x1x2").growth == pytest.approx(2 + math.sqrt(3), rel=1e-12)


def test_a_weight_may_be_any_positive_number() -> None:
    found = tc.growth(1, tiles="monomino,domino", weight={"monomino": 2, "domino": 0.21})
    assert found.lower <= 2.1 <= found.upper
    with pytest.raises(ValueError, match="`weight`"):
        tc.growth(1, tiles="domino", weight={"domino": -0.5})
