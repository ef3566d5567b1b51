"""Boosted trees that are held to a model's directions, and trained on the same rows."""

import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import polars as pl
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import train_test_split

from benchmarks.bench import OUTCOME
from benchmarks.environments import peer_command
from scorewright import Model
from scorewright.learning.directions import directions_of_data
from scorewright.learning.preparation.sample import read_sample

PEERS = "LightGBM", "CatBoost"
SIGNS = {"riskier": 1, "safer": -1, None: 0}


def directed_aucs(
    model: Model, seen: pl.DataFrame, held: pl.DataFrame, folder: Path
) -> dict[str, float]:
    """Each peer's AUC on `held`. It reads every column, and stops early on 15% of `seen`."""
    inputs, directions = pl.concat([seen, held]), _directions(model, seen)
    bad = inputs.drop_in_place(OUTCOME).to_numpy()
    fit, stop = train_test_split(
        np.arange(len(seen)), test_size=0.15, stratify=bad[: len(seen)], random_state=0
    )
    is_text = np.array([dtype == pl.String for dtype in inputs.dtypes])
    np.savez(
        fold := folder / "fold.npz",
        features=inputs.with_columns(pl.col(pl.String).rank("dense")).cast(float).to_numpy(),
        categories=np.flatnonzero(is_text),
        directions=[SIGNS[directions.get(name)] for name in inputs.columns] * ~is_text,
        bad=bad,
        fit=fit,
        stop=stop,
        test=np.arange(len(seen), len(inputs)),
    )

    def auc(peer: str) -> float:
        output = folder / f"{peer}.npy"
        subprocess.run([*peer_command(peer, f"directed_{peer}.py"), fold, output], check=True)
        return roc_auc_score(held[OUTCOME], np.load(output))

    with ThreadPoolExecutor() as pool:
        return dict(zip(PEERS, pool.map(auc, map(str.lower, PEERS)), strict=True))


def _directions(model: Model, seen: pl.DataFrame) -> dict[str, str | None]:
    """The model's own. An input that it does not read gets the one that training finds for it."""
    document = model.document
    found = directions_of_data(document.inputs, read_sample(model, seen, OUTCOME))
    return found | {name: document.inputs[name].monotone for name in document.scored_inputs}
