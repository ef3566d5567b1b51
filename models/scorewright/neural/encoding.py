"""Where an applicant's values fall among the rows of the first layer's weights."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from scorewright.compiled import Floats, Integers, inlined, kernel
from scorewright.document.inputs import CategoryInput, Input, NumberInput
from scorewright.document.network import CategoryEncoding, Encoding, NumberEncoding, Singles

# The columns of `Encoder.places`. An input's keys run from EXACT through CORNERS to END.
SOURCE, MISSING_ROW, EXACT, CORNERS, END = range(5)

# So many are counted sooner than halved, since each halving is a branch that may be mispredicted.
_FEW_KEYS = 32


class Encoder(NamedTuple):
    places: Integers  # [network inputs, 5]
    keys: Floats  # per input: its special codes or category indices, sorted, then its corners
    key_rows: Integers  # the row of weights for each key


class Encoded(NamedTuple):
    """A value is `1 - fraction` of its row of weights and `fraction` of the next."""

    rows: NDArray[np.int32]  # [applicants, network inputs]
    fractions: Singles


def make_encoder(encodings: Mapping[str, Encoding], inputs: Mapping[str, Input]) -> Encoder:
    sources = {name: index for index, name in enumerate(inputs)}
    places = []
    keyed: list[tuple[float, int]] = []
    first = 0
    for name, encoding in encodings.items():
        exact = sorted(_exact_rows(encoding, inputs[name], first).items())
        corners = encoding.corners if isinstance(encoding, NumberEncoding) else ()
        start, end = len(keyed), first + encoding.rows
        keyed += [*exact, *zip(corners, range(end - len(corners), end), strict=True)]
        places.append((sources[name], first, start, start + len(exact), len(keyed)))
        first = end
    return Encoder(
        np.array(places, np.int64),
        np.array([key for key, _ in keyed], np.float64),
        np.array([row for _, row in keyed], np.int64),
    )


def _exact_rows(encoding: Encoding, declared: Input, missing: int) -> dict[float, int]:
    if isinstance(encoding, CategoryEncoding):
        assert isinstance(declared, CategoryInput)
        codes = map(declared.code_of, encoding.values)
        return {code: row for row, code in enumerate(codes, missing + 1) if code >= 0}
    assert isinstance(declared, NumberInput)
    trained = {code: row for row, code in enumerate(encoding.special, missing + 1)}
    return {code: trained.get(code, missing) for code in declared.special.values()}


@inlined
def _count_up_to(keys: Floats, low: int, high: int, value: float) -> int:
    """The index after the last of the sorted keys[low:high] that is at most `value`."""
    while high - low > _FEW_KEYS:
        middle = (low + high) >> 1
        low, high = (middle + 1, high) if keys[middle] <= value else (low, middle)
    count = low
    for key in range(np.uint64(low), np.uint64(high)):
        count += keys[key] <= value
    return count


@inlined
def locate(encoder: Encoder, index: int, value: float) -> tuple[int, np.float32]:
    places, keys, key_rows = encoder
    exact, corners, end = places[index, EXACT], places[index, CORNERS], places[index, END]
    row, fraction = places[index, MISSING_ROW], 0.0
    key = _count_up_to(keys, exact, corners, value) - 1
    if key >= exact and keys[key] == value:
        row = key_rows[key]
    elif corners < end and not np.isnan(value):
        key = _count_up_to(keys, corners + 1, end, value) - 1
        row = key_rows[key]
        if key + 1 < end and value > keys[key]:
            fraction = (value - keys[key]) / (keys[key + 1] - keys[key])
    return row, np.float32(fraction)


@kernel
def encode(encoder: Encoder, values: Floats) -> Encoded:
    shape = (values.shape[1], len(encoder.places))
    rows, fractions = np.empty(shape, np.int32), np.empty(shape, np.float32)
    for applicant in range(shape[0]):
        for index in range(shape[1]):
            value = values[encoder.places[index, SOURCE], applicant]
            rows[applicant, index], fractions[applicant, index] = locate(encoder, index, value)
    return Encoded(rows, fractions)
