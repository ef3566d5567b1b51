"""Which of a model's inputs the network reads, and in which direction each must act."""

from collections.abc import Collection

import numpy as np

from scorewright.compiled import Floats
from scorewright.document.inputs import Input, NumberInput, is_known
from scorewright.learning.summary import Note
from scorewright.model import Model

_OPPOSITE = {"safer": "riskier", "riskier": "safer"}
_PROBED_ROWS = 2_000  # A formula's direction shows in far fewer.


def network_inputs(
    model: Model, values: Floats, excluded: Collection[str]
) -> tuple[dict[str, Input], list[Note]]:
    """A declared direction holds only if every formula over that input keeps to it too."""
    inputs: dict[str, Input] = {}
    notes = []
    inherited = _inherited_directions(model, values[:, :_PROBED_ROWS])
    for name, spec in model.document.inputs.items():
        if name in excluded or spec.type == "date":
            continue
        directions = inherited.get(name, set())
        if len(directions) > 1:
            message = f"the network does without `{name}`, which could undo a declared direction"
            notes.append(Note("formula_not_read", name, message))
        else:
            update = {"monotone": directions.pop()} if directions else {}
            inputs[name] = spec.model_copy(update=update)
    return inputs, notes


def _inherited_directions(model: Model, values: Floats) -> dict[str, set[str]]:
    """Raise each declared input a little, and see which way the formulas move."""
    inputs = model.document.inputs
    found: dict[str, set[str]] = {name: set() for name in model.document.formulas}
    for position, (name, spec) in enumerate(inputs.items()):
        if not (found and isinstance(spec, NumberInput) and spec.monotone):
            continue
        if spec.formula:
            found[name].add(spec.monotone)
            continue
        raised, known = values.copy(), is_known(spec, values[position])
        raised[position, known] += 1e-6 * (1 + np.abs(raised[position, known]))
        for formula, moves in zip(inputs, model.admit(raised).values - values, strict=True):
            if formula in found:
                found[formula] |= {spec.monotone} if (moves > 0).any() else set()
                found[formula] |= {_OPPOSITE[spec.monotone]} if (moves < 0).any() else set()
    return found
