"""CatBoost with monotone constraints: directed_catboost.py FOLD.npz PREDICTIONS.npy"""

import sys

import numpy as np
import pandas as pd
from catboost import CatBoostClassifier

fold = np.load(sys.argv[1])
features, bad, categories = fold["features"], fold["bad"], fold["categories"].tolist()
# CatBoost reads a missing number as the lowest, which a constraint would bind. A flag frees it.
missing = np.isnan(features)
frame = pd.DataFrame(np.hstack([features, missing[:, missing.any(axis=0)]]))
frame[categories] = frame[categories].fillna(-1).astype(int)
model = CatBoostClassifier(
    iterations=600,
    learning_rate=0.08,
    early_stopping_rounds=50,
    cat_features=categories,
    one_hot_max_size=10,
    max_ctr_complexity=1,
    monotone_constraints={at: int(sign) for at, sign in enumerate(fold["directions"]) if sign},
    model_shrink_rate=0,  # Constraints turn shrinking on, which early stopping cannot undo.
    thread_count=1,
    random_seed=0,
    verbose=False,
    allow_writing_files=False,
)
fit, stop = ((frame.iloc[rows], bad[rows]) for rows in (fold["fit"], fold["stop"]))
model.fit(*fit, eval_set=stop)
np.save(sys.argv[2], model.predict_proba(frame.iloc[fold["test"]], thread_count=1)[:, 1])
