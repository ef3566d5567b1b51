import numpy as np

from scorewright.document.inputs import NumberInput
from scorewright.neural.segments import find_segments, kohonen_map, oja_axes


def test_ojas_rule_finds_the_principal_axes():
    random = np.random.default_rng(0)
    axes = np.linalg.qr(random.normal(size=(6, 6)))[0]
    features = 10 + random.normal(size=(2000, 6)) * [5, 3, 1, 1, 1, 1] @ axes
    assert np.abs((oja_axes(features, 2, random) * axes[:2]).sum(axis=1)).min() > 0.98


def test_a_kohonen_chain_spreads_along_the_data_in_order():
    random = np.random.default_rng(0)
    along = random.random(1000)
    units = kohonen_map(np.column_stack([along, along**2 / 3]), (5, 1), random)
    steps = np.diff(units[:, 0])
    assert (steps * np.sign(steps[0]) > 0.12).all()


def test_no_segment_mixes_groups_that_lie_apart():
    random = np.random.default_rng(0)
    group = random.integers(0, 3, 1500)
    values = random.normal(size=(6, 1500)) + 20 * np.tile(np.eye(3), (2, 1))[:, group]
    inputs = {f"x{n}": NumberInput(type="number") for n in range(6)}
    segments = find_segments(inputs, values)
    assert all(len(set(group[segments == segment])) == 1 for segment in set(segments))
