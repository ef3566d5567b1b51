"""How often the demo's first reason is the input that exact Shapley values put first.

Usage: python benchmarks/reasons.py

It looks at the worst-scoring fifth of the 4,454 applications, and tries every coalition for each.
"""

import sys
from pathlib import Path

import polars as pl

from scorewright_service.demo import example

sys.path.insert(0, str(Path(__file__).parents[1]))
from tests.scoring.shapley import first_reason_agreement

if __name__ == "__main__":
    agrees = first_reason_agreement(example.train_example(), pl.read_csv(example.DATA))
    print(f"{agrees.sum()} of {len(agrees)} first reasons agree: {agrees.mean():.1%}")
