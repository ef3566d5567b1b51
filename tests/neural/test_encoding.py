import numpy as np
import pytest

from scorewright.document.inputs import CategoryInput, NumberInput
from scorewright.document.network import CategoryEncoding, NumberEncoding
from scorewright.neural.encoding import encode, make_encoder

# Short lists of keys are counted, and long ones halved first.
LENGTHS = [2, 32, 33, 34, 500]


@pytest.mark.parametrize("length", LENGTHS)
def test_a_number_falls_between_its_two_corners(length):
    corners = np.cumsum(np.random.default_rng(0).uniform(0.1, 1, length))
    encoding = NumberEncoding(type="number", corners=corners.tolist())
    encoder = make_encoder({"x": encoding}, {"x": NumberInput(type="number")})
    values = np.concatenate([corners, np.linspace(-1, corners[-1] + 1, 2000)])
    rows, fractions = encode(encoder, values[None])
    expected = np.interp(values, corners, np.arange(1, length + 1))
    assert (rows + fractions.astype(float)).ravel() == pytest.approx(expected, abs=1e-6)
    assert encode(encoder, np.array([[np.nan]])).rows.item() == 0


@pytest.mark.parametrize("length", LENGTHS)
def test_a_category_finds_its_own_row_and_any_other_counts_as_missing(length):
    declared = CategoryInput(type="category", values=[f"v{n}" for n in range(2 * length)])
    encoding = CategoryEncoding(type="category", values=declared.values[::2])
    encoder = make_encoder({"x": encoding}, {"x": declared})
    rows = encode(encoder, np.arange(2.0 * length)[None]).rows.ravel()
    assert rows[::2].tolist() == list(range(1, length + 1))
    assert not rows[1::2].any()
