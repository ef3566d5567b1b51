"""LightGBM's default 100 trees, on the features of an .npz file."""

import sys
from collections.abc import Callable
from functools import partial

import lightgbm
import numpy as np
from jobs import matrix_jobs, serve

encoded = dict(np.load(sys.argv[1]))
data = lightgbm.Dataset(encoded["features"], encoded["target"])
booster = lightgbm.train({"objective": "binary", "verbosity": -1}, data)


def job(predict: Callable) -> Callable:
    # One row gains nothing from more threads, and would pay for waking them.
    return matrix_jobs(encoded["features"], partial(predict, num_threads=1), predict)


serve(predict=job(booster.predict), pred_contrib=job(partial(booster.predict, pred_contrib=True)))
