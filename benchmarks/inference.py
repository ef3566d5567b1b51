"""`model.infer` beside ferrifuzz at resolution 100, one thread each, on the same random rows.

Usage: python benchmarks/inference.py RULES.yaml... [--rows N]

A rule base must have bounded number inputs, triangles and trapezoids. Both are timed at their best.
"""

import argparse
import json
import os
import subprocess
import tempfile
import timeit
from pathlib import Path

import numpy as np
from environments import SCRIPTS, peer_python

import scorewright


def measure(path: Path, rows: int) -> None:
    model = scorewright.load(path)
    random = np.random.default_rng(0)
    inputs = model.document.inputs.items()
    columns = {name: random.uniform(spec.min, spec.max, rows) for name, spec in inputs}
    row = {name: float(column[0]) for name, column in columns.items()}

    ours = model.infer(columns).fuzzy_output
    batch = min(timeit.repeat(lambda: model.infer(columns), number=1, repeat=10))
    one = min(timeit.repeat(lambda: model.infer(row), number=2_000, repeat=5)) / 2_000

    with tempfile.TemporaryDirectory() as folder:
        model.save(Path(folder, "model.json"))
        np.savez(Path(folder, "inputs.npz"), **columns)
        python = peer_python("ferrifuzz", "ferrifuzz==0.2.1", "numpy")
        printed = subprocess.check_output(
            [python, SCRIPTS / "ferrifuzz_inference.py", folder],
            env=os.environ | {"RAYON_NUM_THREADS": "1"},
        )
        peer_batch, peer_one = json.loads(printed)
        difference = np.nanmax(np.abs(np.load(Path(folder, "outputs.npy")) - ours))

    print(f"{model.name}: the two engines differ by at most {difference:.2f}")
    print(
        f"  {rows:,} rows: {rows / batch:,.0f} rows/s, ferrifuzz {rows / peer_batch:,.0f}, "
        f"ratio {peer_batch / batch:.1f}"
    )
    print(
        f"  one row: {one * 1e6:.1f} µs, ferrifuzz {peer_one * 1e6:.1f}, ratio {peer_one / one:.2f}"
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", nargs="+", type=Path)
    parser.add_argument("--rows", type=int, default=1_000_000)
    arguments = parser.parse_args()
    for path in arguments.models:
        measure(path, arguments.rows)
