"""Our spelling of points is that of Polars."""

import numpy as np
import polars as pl

from scorewright.tables.hundredths import joined_hundredths


def written(columns):
    return pl.DataFrame(columns).write_csv(include_header=False, quote_style="never")


def test_every_number_of_hundredths_is_spelled_as_polars_spells_it():
    numbers = np.append(np.arange(-99_999, 100_000) / 100, -0.0)
    columns = [pl.Series("up", numbers), pl.Series("down", numbers[::-1])]
    [joined] = joined_hundredths(columns)
    assert written([joined]) == written(columns)


def test_other_columns_keep_their_places():
    others = [1000.0, -1000.0, 0.125, 1e-9, 1e308, np.inf, np.nan, None, 3, "text"]
    cells = [cell for other in others for cell in (-1.5, 20.25, other)]
    columns = [pl.Series(str(at), [cell]) for at, cell in enumerate(cells)]
    joined = list(joined_hundredths(columns))
    assert len(joined) == 2 * len(others)
    assert written(joined) == written(columns)
