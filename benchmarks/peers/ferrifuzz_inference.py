"""Times ferrifuzz for `inference.py`, on the model.json and inputs.npz in a folder."""

import json
import sys
import timeit
from pathlib import Path

import ferrifuzz
import numpy as np


def variable(name: str, low: float, high: float, terms: dict) -> ferrifuzz.Variable:
    made = ferrifuzz.Variable(name, low, high)
    for term, shape in terms.items():
        ((kind, corners),) = shape.items()
        made[term] = getattr(ferrifuzz.mf, kind)(*corners)
    return made


folder = Path(sys.argv[1])
model = json.loads((folder / "model.json").read_text())
system = ferrifuzz.FuzzySystem(resolution=100)
for name, spec in model["inputs"].items():
    system.add_input(variable(name, spec["min"], spec["max"], spec["terms"]))
output = model["output"]
system.add_output(variable(output["name"], *output["range"], output["terms"]))
for rule in model["rules"].values():
    system += rule

columns = dict(np.load(folder / "inputs.npz"))
row = {name: float(column[0]) for name, column in columns.items()}
np.save(folder / "outputs.npy", system.compute_batch(columns)[output["name"]])
batch = min(timeit.repeat(lambda: system.compute_batch(columns), number=1, repeat=3))
one = min(timeit.repeat(lambda: system(row), number=2_000, repeat=5)) / 2_000
print(json.dumps([batch, one]))
