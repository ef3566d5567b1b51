"""Made-up loans whose true risk is known, and a written rule base for them."""

import numpy as np
import polars as pl

import scorewright
from scorewright.analysis.statistics.metrics import auc
from scorewright.analysis.statistics.sample import Sample
from scorewright.neural.options import NetworkOptions, Stopping

QUICK = NetworkOptions(hidden=(16,), folds=3, stopping=Stopping(max_epochs=12))


def loans(rows, seed=0):
    random = np.random.default_rng(seed)
    income = random.lognormal(4.7, 0.5, rows).round()
    amount = random.lognormal(6.8, 0.5, rows).round()
    arrears = random.poisson(0.4, rows)
    home = random.choice(["owner", "rent", "parents"], rows, p=[0.5, 0.35, 0.15])
    unstated = random.random(rows) < 0.1
    log_odds = -1.8 + np.log(amount / 900) + 0.8 * arrears + 0.9 * (home == "rent")
    log_odds += np.where(unstated, 1.0, -1.6 * np.log(income / 110))
    return pl.DataFrame(
        {
            "income": pl.Series(np.where(unstated, np.nan, income)).fill_nan(None),
            "amount": amount,
            "arrears": arrears,
            "home": home,
            "noise": random.normal(size=rows).round(2),
            "bad": (random.random(rows) < 1 / (1 + np.exp(-log_odds))).astype(int),
        }
    )


def written(**sections):
    """Its weights and corners are poor on purpose, so that tuning has work to do."""
    document = {
        "format": 1,
        "name": "written",
        "inputs": {
            "income": {
                "type": "number",
                "min": 0,
                "optional": True,
                "terms": {"low": {"falling": [30, 70]}, "high": {"rising": [70, 300]}},
            },
            "amount": {"type": "number", "min": 0, "terms": {"large": {"rising": [800, 3000]}}},
            "burden": {"type": "number", "formula": "amount / income"},
            "arrears": {"type": "number", "terms": {"some": {"rising": [0, 2]}}},
            "home": {"type": "category", "values": ["owner", "rent", "parents"]},
            "noise": {"type": "number", "terms": {"loud": {"rising": [0, 1]}}},
        },
        "output": {
            "name": "risk",
            "range": [0, 100],
            "terms": {
                name: {"triangle": [20 * place, 20 * place + 10, 20 * place + 20]}
                for place, name in enumerate(["tiny", "low", "medium", "high", "huge"])
            },
        },
        "rules": RULES,
    }
    return scorewright.load(document | sections)


RULES = {
    "baseline": "ALWAYS risk IS medium WITH 0.5",
    "poor": "IF income IS low THEN risk IS huge WITH 0.4",
    "rich": "IF income IS high THEN risk IS tiny WITH 0.3",
    "large": "if amount is large then risk is high with 0.5",
    "late": "IF arrears IS some THEN risk IS huge WITH 0.2",
    "owns": "IF home IS owner THEN risk IS low WITH 0.2",
    "superstition": "IF noise IS loud THEN risk IS high",
    "limit": 'IF amount  >  4000 THEN DECLINE BECAUSE "Too much"',
}


def auc_on(model, frame, column="score"):
    scores = model.score_table(frame, reasons=False)[column].to_numpy()
    return auc(-scores, Sample.of(frame["bad"])).value
