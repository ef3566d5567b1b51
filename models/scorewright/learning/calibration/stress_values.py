"""Choosing the value that stands in for a blank, when the policy asks whether to approve.

Points follow the data, in which a blank may be a good sign. That holds only until applicants
learn of it, so an approval must also stand with the input at its worst.
"""

import re

import numpy as np

from scorewright.analysis.statistics.sample import Sample
from scorewright.analysis.strategy import MOST_REFERRED
from scorewright.compiled import Floats
from scorewright.document import Document
from scorewright.document.inputs import CategoryInput, is_known
from scorewright.document.shapes import all_corners
from scorewright.learning.summary import Note
from scorewright.model import Model
from scorewright.scoring.warnings import ENOUGH_CASES

# These codes say that there is nothing to report, and hide nothing.
_BUREAU_CODES = range(-9, 21)
_NOTHING = re.compile(r"-|no|nil|zero|none|nie|keine?|jamais|aucun|nunca|mai|never\b.*")
_PROBED_ROWS, _MOST_VALUES = 100, 100


def with_stress_values(document: Document, sample: Sample) -> Document:
    """For each scored input that is blank often enough to be approved so."""
    model, inputs = Model(document), dict(document.inputs)
    for position, (name, spec) in enumerate(document.inputs.items()):
        codes = {
            n: code
            for n, code in spec.special.items()
            if code not in _BUREAU_CODES and not _NOTHING.fullmatch(n)
        }
        column = sample.values[position]
        blanks = np.count_nonzero(np.isnan(column) | np.isin(column, [*codes.values()]))
        is_asked = not spec.formula and spec.type != "date" and is_known(spec, column).any()
        if is_asked and name in document.scored_inputs and blanks >= ENOUGH_CASES:
            worst = {"stress_value": spec.value_of(_worst_value(model, sample, name))}
            coded = {"stress_codes": tuple(codes)} if codes else {}
            inputs[name] = spec.model_copy(update=worst | coded)
    return document if inputs == document.inputs else document.replace(inputs=inputs)


def notes_on_blanks(model: Model, sample: Sample, approve_from: float) -> list[Note]:
    """If blanks alone refer more applicants than a proposed policy would, say which."""
    score = model.trial_scores(sample.values)
    failed = model.stress_test.failures(sample.values, score, approve_from)
    if (referred := sample.mean(failed.any(axis=1))) <= MOST_REFERRED:
        return []
    commonest = np.argsort(-failed.sum(axis=0), kind="stable")[:3]
    names = [f"`{model.stress_test.warnings[at].field}`" for at in commonest if failed[:, at].any()]
    message = (
        f"{referred:.1%} of applicants are referred since a blank could hide a bad value, most "
        f"often in {', '.join(names)}; if applicants cannot withhold such an input, or its blank "
        "means none, remove its `stress_value`"
    )
    return [Note("many_blanks_referred", None, message)]


def _worst_value(model: Model, sample: Sample, name: str) -> float:
    """By what some applicants would score with each value."""
    spec, position = model.document.inputs[name], list(model.document.inputs).index(name)
    stated = sample.values[position, is_known(spec, sample.values[position])]
    values = _telling_values(model.document, name, stated)
    people = sample.values[:, :: 1 + len(sample) // _PROBED_ROWS]
    trials = np.repeat(people, len(values), axis=1)
    trials[position] = np.tile(values, people.shape[1])
    scores = np.nansum(model.trial_scores(trials).reshape(-1, len(values)), axis=0)
    return float(values[scores.argmin()])


def _telling_values(document: Document, name: str, stated: Floats) -> Floats:
    """A category's commonest values, or the corners between which the points run straight."""
    spec = document.inputs[name]
    if isinstance(spec, CategoryInput):
        counts = np.bincount(stated.astype(np.int64), minlength=len(spec.values))
        return np.sort(np.argsort(-counts, kind="stable")[:_MOST_VALUES]).astype(float)
    encoding = document.network.inputs.get(name) if document.network else None
    corners = [*all_corners(spec.terms.values()), *getattr(encoding, "corners", ())]
    values = np.setdiff1d(np.clip(corners, *spec.limits), spec.codes)
    return values if len(values) else np.clip([0.0], *spec.limits)
