"""The scripts that a user of LightGBM would write. The model lies in FOLDER.

lightgbm_cli.py FOLDER DATA.csv                                    trains, with the defaults
lightgbm_cli.py FOLDER DATA.csv -o OUTPUT [--no-reasons]           scores
"""

import argparse
import pickle
from pathlib import Path

import lightgbm
import numpy as np
import polars as pl

WRITERS = {".csv": "write_csv", ".parquet": "write_parquet", ".xlsx": "write_excel"}


def features(frame: pl.DataFrame, labels: dict[str, list[str]]) -> np.ndarray:
    codes = [pl.col(name).cast(pl.Enum(values)).to_physical() for name, values in labels.items()]
    return frame.drop("bad").with_columns(codes).cast(float).to_numpy()


def train(data: Path, model: Path) -> None:
    frame = pl.read_csv(data, infer_schema_length=None)
    labels = {c.name: c.drop_nulls().unique().to_list() for c in frame if c.dtype == pl.String}
    categories = [frame.drop("bad").columns.index(name) for name in labels]
    rows = lightgbm.Dataset(
        features(frame, labels), frame["bad"].to_numpy(), categorical_feature=categories
    )
    booster = lightgbm.train({"objective": "binary", "verbosity": -1}, rows)
    model.write_bytes(pickle.dumps((booster, labels, frame.schema)))


def score(data: Path, model: Path, output: Path, reasons: bool) -> None:
    booster, labels, schema = pickle.loads(model.read_bytes())
    frame = pl.read_csv(data, schema=schema)
    rows = features(frame, labels)
    added = {"probability_of_default": booster.predict(rows)}
    if reasons:
        names = pl.Series(frame.drop("bad").columns)
        costliest = np.argsort(-booster.predict(rows, pred_contrib=True)[:, :-1])[:, :4]
        added |= {f"reason_{k}": names.gather(column) for k, column in enumerate(costliest.T, 1)}
    getattr(frame.with_columns(**added), WRITERS[output.suffix])(output)


parser = argparse.ArgumentParser()
for argument in "folder", "data", "-o":
    parser.add_argument(argument, type=Path)
parser.add_argument("--no-reasons", action="store_true")
options = parser.parse_args()
if options.o:
    score(options.data, options.folder / "lightgbm.pickle", options.o, not options.no_reasons)
else:
    train(options.data, options.folder / "lightgbm.pickle")
