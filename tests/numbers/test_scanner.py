import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tieout.numbers.scanner import PADDING, Block, Watchlist, scan

FLOATS = st.floats(-1e12, 1e12).filter(lambda value: value == 0 or abs(value) > 1e-200)
NUMBERS = st.one_of(
    st.integers(-(10**20), 10**20).map(str),
    st.integers(0, 10**14).map("{:,}".format),
    st.builds(format, FLOATS, st.sampled_from([".1f", ".4f", ".9f", ".2e", ".10E", ",.2f"])),
)


@given(st.lists(st.tuples(st.sampled_from([" ", "\n", " loss=", ", ", ": ", " ["]), NUMBERS), max_size=20))
def test_agrees_with_float(pairs):
    text = "".join(gap + number for gap, number in pairs)
    found = scan(Block(text.encode()))
    spans = zip(found.starts - PADDING, found.ends - PADDING, strict=True)
    assert [text[start:end] for start, end in spans] == [number for _, number in pairs]
    assert found.values.tolist() == pytest.approx(
        [float(n.replace(",", "")) for _, n in pairs], rel=1e-7, abs=0
    )


@given(st.binary(max_size=200) | st.text("0123456789.,-+e", max_size=400).map(str.encode))
def test_any_bytes_give_spans_that_end_in_a_digit(data):
    found = scan(Block(data))
    assert bool(len(found.ends)) == any(48 <= byte <= 57 for byte in data)
    assert all(data[end - PADDING - 1 : end - PADDING].isdigit() for end in found.ends)


@given(
    st.sampled_from([1, -1]),
    st.lists(st.tuples(st.floats(0, 9), st.floats(0, 1)), max_size=8),
    st.lists(st.floats(0, 10), max_size=20),
)
def test_watchlist_agrees_with_a_plain_search(sign, spans, values):
    intervals = [(low, low + width) for low, width in spans]
    values = values + [high for _, high in intervals[:2]]
    watchlist = Watchlist(intervals)
    places, zones = watchlist.find(sign * np.array(values, float))
    assert places.tolist() == [at for at, v in enumerate(values) if any(a <= v <= b for a, b in intervals)]
    seen = np.bincount(zones, minlength=watchlist.zones) > 0
    assert watchlist.reached(seen) == [any(a <= v <= b for v in values) for a, b in intervals]
