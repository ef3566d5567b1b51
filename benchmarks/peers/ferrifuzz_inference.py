"""ferrifuzz at resolution 100, on the model.json and inputs.npz in a folder."""

import json
import sys
from pathlib import Path

import ferrifuzz
import numpy as np
from jobs import seconds_each, serve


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
serve(
    many=lambda: seconds_each(system.compute_batch, [columns]),
    one=lambda calls: seconds_each(system, [row] * calls),
)
