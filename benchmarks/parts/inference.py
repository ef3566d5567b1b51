"""`model.infer` beside ferrifuzz at resolution 100, one thread each, on the same random rows.

A file given with --rules must have bounded number inputs, triangles and trapezoids.
"""

from functools import partial

import numpy as np

import scorewright
from benchmarks.bench import Bench
from benchmarks.peers.jobs import seconds_each
from benchmarks.report import Line, Lines, Peer
from benchmarks.rule_bases import TERMS, random_conditions, rule_base
from benchmarks.timing import in_turns, peer_jobs

ROWS = 1_000_000
# Inputs, rules, conditions a rule, and rows.
GENERATED = (3, 12, 2, ROWS), (8, 60, 3, ROWS), (25, 500, 3, ROWS // 10)


def run(bench: Bench) -> Lines:
    random = np.random.default_rng(0)
    # A row that fires no rule would need no centroid.
    cover = [f"x0 IS t{term}" for term in range(TERMS)]
    for inputs, rules, length, rows in GENERATED:
        conditions = cover + random_conditions(random, inputs, rules - TERMS, length)
        yield from _compare(bench, rule_base(random, inputs, conditions), rows)
    for path in bench.options.rules:
        yield from _compare(bench, scorewright.load(path), ROWS)


def _compare(bench: Bench, model: scorewright.Model, full_rows: int) -> Lines:
    inputs, rules = model.document.inputs, model.document.rules
    yield f"{model.name}, {len(inputs)} inputs and {len(rules)} rules, one thread each."
    random, folder = np.random.default_rng(0), bench.folder()
    rows, calls = bench.size(full_rows, 1000), bench.size(2000, 10)
    columns = {name: random.uniform(spec.min, spec.max, rows) for name, spec in inputs.items()}
    row = {name: float(column[0]) for name, column in columns.items()}
    model.save(folder / "model.json")
    np.savez(folder / "inputs.npz", **columns)
    outputs = model.infer(columns).fuzzy_output

    with peer_jobs("ferrifuzz", "ferrifuzz_inference.py", folder, RAYON_NUM_THREADS="1") as peer:
        many = partial(seconds_each, model.infer, [columns]), partial(peer, "many")
        ours, theirs = (rows / seconds for seconds in in_turns(bench.size(3, 1), *many))
        yield Line(f"{rows:,} rows, rows/s", ours, Peer("ferrifuzz", theirs), more_is_better=True)
        one = partial(seconds_each, model.infer, [row] * calls), partial(peer, "one", calls)
        ours, theirs = in_turns(bench.size(9, 1), *one)
        yield Line("One row, µs", ours * 1e6, Peer("ferrifuzz", theirs * 1e6))
    difference = np.nanmax(np.abs(np.load(folder / "outputs.npy") - outputs))
    yield Line("Largest difference between the two engines' outputs", difference)
