"""The example's data and model."""

from pathlib import Path

import polars as pl

import scorewright
from scorewright import Model

RULES = Path(__file__).with_name("consumer-loan.yaml")
DATA = Path(__file__).with_name("credit_data.csv")
OUTCOME = "status"
PROTECTED = ("age", "marital")

# Made up, and near the cut-off, so that its answer shows rules on both sides and some reasons.
APPLICATION = {
    "seniority": 3,
    "job": "fixed",
    "home": "rent",
    "records": "no",
    "income": 105,
    "expenses": 60,
    "assets": 1000,
    "debt": 0,
    "amount": 1100,
    "price": 1350,
    "time": 48,
}


def split_applications() -> tuple[pl.DataFrame, pl.DataFrame]:
    """The rows to train on, and every fifth row, which training never sees."""
    frame = pl.read_csv(DATA)
    held_out = pl.int_range(pl.len()) % 5 == 4
    return frame.filter(~held_out), frame.filter(held_out)


def train_example() -> Model:
    training, _ = split_applications()
    return scorewright.train(training, OUTCOME, base=scorewright.load(RULES), protected=PROTECTED)
