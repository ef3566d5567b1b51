"""Other people's models, against what their own engines give."""

import re

import numpy as np
import polars as pl
import pytest

from scorewright import Model
from scorewright.formats.importers.files import READERS, convert_file


def columns(path):
    table = np.genfromtxt(path, delimiter=",", names=True)
    return lambda name: table[re.sub(r"\W", "", name)]


def test_every_output_is_within_a_ten_thousandth_of_its_range(shared):
    paths = [path for suffix in READERS for path in (shared / "fuzzy").glob(f"*/*{suffix}")]
    assert paths
    for path in paths:
        column = columns(path.with_suffix(".expected.csv"))
        (system,) = READERS[path.suffix](path.read_text("utf-8-sig"))
        for output in system.outputs:
            document = convert_file(path, output.name).document
            inferred = Model(document).infer({name: column(name) for name in document.inputs})
            expected = pytest.approx(column(output.name), abs=1e-4 * np.ptp(document.output.range))
            assert inferred.fuzzy_output == expected, path.name
            assert len(document.offers) == len(system.outputs) - 1
            for name, offer in document.offers.items():
                table = pl.DataFrame({name: column(name) for name in document.inputs})
                offered = Model(document).score_table(table, reasons=False)[f"offer_{name}"]
                tolerance = 0.005 + 1e-4 * np.ptp(offer.range)
                assert offered.to_numpy() == pytest.approx(column(name), abs=tolerance), path.name


def test_the_tipper_at_101_samples_gives_matlab_s_published_values(shared):
    document = convert_file(shared / "fuzzy/matlab/tipper.fis").document
    column = columns(shared / "fuzzy/matlab/tipper.mathworks.csv")
    model = Model(document.replace(inference={"samples": 101}))
    inferred = model.infer({name: column(name) for name in document.inputs})
    assert inferred.fuzzy_output == pytest.approx(column("tip"), abs=5e-5)
