"""The clock of library calls, for us and the peers alike, and a peer's end of `peer_jobs`."""

import json
import sys
import time
from collections.abc import Callable, Sequence

import numpy as np


def seconds_each(call: Callable, arguments: Sequence) -> float:
    started = time.perf_counter()
    for argument in arguments:
        call(argument)
    return (time.perf_counter() - started) / len(arguments)


def matrix_jobs(features: np.ndarray, one: Callable, many: Callable) -> Callable:
    """A job that times `calls` calls of `rows` rows each, taking the features in turn."""

    def job(calls: int, rows: int) -> float:
        pieces = list(np.resize(features, (calls, rows, features.shape[1])))
        return seconds_each(one if rows == 1 else many, pieces)

    return job


def serve(**jobs: Callable[..., float]) -> None:
    """Each line of input is a job's name and its arguments, and is answered with its seconds."""
    print("ready", flush=True)
    for line in sys.stdin:
        name, *arguments = json.loads(line)
        print(jobs[name](*arguments), flush=True)
