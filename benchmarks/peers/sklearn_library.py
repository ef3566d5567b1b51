"""A scaler and a bare 64-32 MLP, on the features of an .npz file."""

import sys

import numpy as np
from jobs import matrix_jobs, serve
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

encoded = dict(np.load(sys.argv[1]))
network = MLPClassifier((64, 32), early_stopping=True, random_state=0)
pipeline = make_pipeline(StandardScaler(), network).fit(encoded["features"], encoded["target"])
serve(predict_proba=matrix_jobs(encoded["features"], *[pipeline.predict_proba] * 2))
