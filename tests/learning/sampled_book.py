"""A book in which one loan in fifteen defaults, and a sample with a tenth of its good loans."""

import numpy as np
import polars as pl

_ROWS = 12_000
_random = np.random.default_rng(1)
_income, _amount = _random.lognormal(8, 0.5, _ROWS), _random.lognormal(9, 0.6, _ROWS)
LOG_ODDS = -3 - 1.6 * (np.log(_income) - 8) + 0.8 * (np.log(_amount) - 9)
BOOK = pl.DataFrame(
    {
        "income": _income.round(),
        "amount": _amount.round(),
        "bad": (_random.random(_ROWS) < 1 / (1 + np.exp(-LOG_ODDS))).astype(int),
    }
)
RATE = BOOK["bad"].mean()
THIN = BOOK.filter(pl.col("bad") == 1).vstack(BOOK.filter(pl.col("bad") == 0)[::10])
THIN = THIN.with_columns(w=10 - 9 * pl.col("bad"))


def mean_pd(model, frame=BOOK):
    return model.score_table(frame, reasons=False)["probability_of_default"].mean()
