"""The script that a user of CatBoost would write: catboost_train.py DATA.csv MODEL [TREES]"""

import sys

import pandas as pd
from catboost import CatBoostClassifier

frame = pd.read_csv(sys.argv[1], low_memory=False)
bad, texts = frame.pop("bad"), list(frame.select_dtypes(exclude="number"))
trees = int(sys.argv[3]) if sys.argv[3:] else None
model = CatBoostClassifier(trees, cat_features=texts, verbose=False, allow_writing_files=False)
model.fit(frame.fillna(dict.fromkeys(texts, "")), bad).save_model(sys.argv[2])
