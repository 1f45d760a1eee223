import pytest
from hypothesis import given
from hypothesis import strategies as st

from tieout.numbers.grammar import Notation, find_numbers, notation_of
from tieout.numbers.rounding import rounds_to


def values(text, notation=Notation.POINT):
    return [written.quantity.value for written in find_numbers(text, notation)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("−3.2 and +0.4", [-3.2, 0.4]),
        ("1,234.5", [1234.5]),
        ("r = .82", [0.82]),
        ("3e-4", [3e-4]),
        ("3 × 10^{-4}", [3e-4]),
        ("3·10⁻⁴", [3e-4]),
        ("6.9k, 2.64M, 7B", [6900, 2.64e6, 7e9]),
        ("1.2 million", [1.2e6]),
        ("共1.2万条，3亿个", [12000, 3e8]),
        ("准确率为８７．３％", [87.3]),
        ("87.3 ± 0.2", [87.3, 0.2]),
        ("10-15%", [10, 15]),
        ("17/24", [17, 24]),
        ("3.2× faster", [3.2]),
    ],
)
def test_written_forms(text, expected):
    assert values(text) == pytest.approx(expected)


@pytest.mark.parametrize(
    "text", ["2026-01-15", "09:30:12", "1.26.4", "ResNet50", "0x1F", "3fa85f64", "https://example.org/12"]
)
def test_digits_that_are_no_number(text):
    assert values(text) == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [("87,3 und 91,25 von 1.234", [87.3, 91.25, 1234]), ("87.3 and 91.25 of 1,234", [87.3, 91.25, 1234])],
)
def test_unambiguous_numbers_settle_the_ambiguous_ones(text, expected):
    assert values(text, notation_of(text)) == expected


@given(st.floats(0.001, 1e6), st.integers(1, 5), st.sampled_from(["f", "e"]))
def test_a_value_backs_its_rounding_and_not_two_steps_away(value, digits, form):
    text = f"{value:.{digits}{form}}"
    (written,) = find_numbers(text)
    step = 10.0 ** (int(text.partition("e")[2] or 0) - digits)
    assert rounds_to(value, written.quantity)
    assert not rounds_to(value + 2 * step, written.quantity)


@given(st.text("0123456789.,-+eE×^{}% k万−", max_size=30), st.sampled_from(Notation))
def test_numbers_never_overlap(text, notation):
    edges = [edge for written in find_numbers(text, notation) for edge in (written.start, written.end)]
    assert edges == sorted(edges)
    assert all(0 <= edge <= len(text) for edge in edges)
