"""LightGBM with monotone constraints: directed_lightgbm.py FOLD.npz PREDICTIONS.npy"""

import sys

import lightgbm
import numpy as np

fold = np.load(sys.argv[1])
features, bad = fold["features"], fold["bad"]
settings = {
    "objective": "binary",
    "learning_rate": 0.03,
    "num_leaves": 31 if len(fold["fit"]) >= 2000 else 8,
    "feature_fraction": 0.6,
    "bagging_fraction": 0.8,
    "bagging_freq": 1,
    "lambda_l2": 1.0,
    "monotone_constraints": fold["directions"].tolist(),
    "num_threads": 1,
    "seed": 0,
    "verbosity": -1,
}
fit, stop = (
    lightgbm.Dataset(features[rows], bad[rows], categorical_feature=fold["categories"].tolist())
    for rows in (fold["fit"], fold["stop"])
)
stopping = lightgbm.early_stopping(50, verbose=False)
booster = lightgbm.train(settings, fit, 2000, [stop], callbacks=[stopping])
np.save(sys.argv[2], booster.predict(features[fold["test"]], num_threads=1))
