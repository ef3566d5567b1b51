"""Choosing the value that stands in for a blank, when the policy asks whether to approve.

Points follow the data, in which a blank may be a good sign. That holds only until applicants
learn of it, so an approval must also stand with the input at its worst.
"""

import re
from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np

from scorewright.analysis.statistics.sample import Sample
from scorewright.analysis.strategy import MOST_REFERRED
from scorewright.compiled import Floats
from scorewright.document import Document
from scorewright.document.decision import Policy
from scorewright.document.inputs import CategoryInput, Input, is_known
from scorewright.document.shapes import all_corners
from scorewright.learning.summary import Note
from scorewright.model import Model
from scorewright.scoring.stress_test import StressTest
from scorewright.scoring.warnings import ENOUGH_CASES

# Where the worst values would refer more than this share, milder ones are taken: those that are
# better than so many of the stated values.
_MOST_REFERRED = 0.75 * MOST_REFERRED
_LEVELS = (0, 0.005, 0.01, 0.02, 0.05, 0.1, 0.15, 0.25, 0.5, 1)
# These codes say that there is nothing to report, and hide nothing.
_BUREAU_CODES = range(-9, 21)
_NOTHING = re.compile(r"-|no|nil|zero|none|nie|keine?|jamais|aucun|nunca|mai|never\b.*")
_PROBED_ROWS, _ROWS, _MOST_VALUES = 100, 10_000, 100


class _Choice(NamedTuple):
    spec: Input  # With its stress value.
    worse: float  # The share of the stated values that score less.


def with_stress_values(
    document: Document, sample: Sample, policy_of: Callable[[Document], Policy]
) -> tuple[Document, list[Note]]:
    """For each scored input that is blank often enough to be approved so."""
    model, part = Model(document), sample[np.arange(0, len(sample), 1 + len(sample) // _ROWS)]
    blanks, choices = {}, {}
    for position, (name, spec) in enumerate(document.inputs.items()):
        codes = {
            n: code
            for n, code in spec.special.items()
            if code not in _BUREAU_CODES and not _NOTHING.fullmatch(n)
        }
        column = sample.values[position]
        blanks[name] = np.count_nonzero(np.isnan(column) | np.isin(column, [*codes.values()]))
        is_asked = not spec.formula and spec.type != "date" and is_known(spec, column).any()
        if is_asked and name in document.scored_inputs and blanks[name] >= ENOUGH_CASES:
            coded = spec.model_copy(update={"stress_codes": tuple(codes)}) if codes else spec
            choices[name] = _choices(model, part, name, coded)
    if not choices:
        return document, []
    score, approve_from = model.trial_scores(part.values), policy_of(document).approve_from

    def inputs_at(levels: Mapping[str, int]) -> dict[str, Input]:
        return {**document.inputs, **{name: choices[name][at].spec for name, at in levels.items()}}

    def is_bearable(levels: Mapping[str, int]) -> bool:
        test = StressTest(inputs_at(levels), model.trial_scores)
        failed = test.failures(part.values, score, approve_from).any(axis=1)
        return part.mean(failed) <= _MOST_REFERRED

    mildest = len(_LEVELS) - 1
    common = next((at for at in range(mildest) if is_bearable(dict.fromkeys(choices, at))), mildest)
    levels = dict.fromkeys(choices, common)
    for name in sorted(choices, key=blanks.__getitem__):  # Rare blanks cost least to test fully.
        levels[name] = next(
            (at for at in range(common) if is_bearable(levels | {name: at})), common
        )
    notes = [
        _note(name, choices[name][at]) for name, at in levels.items() if choices[name][at].worse
    ]
    return document.replace(inputs=inputs_at(levels)), notes


def _choices(model: Model, sample: Sample, name: str, spec: Input) -> list[_Choice]:
    """One for each of `_LEVELS`, from what some applicants would score with each value."""
    position = list(model.document.inputs).index(name)
    stated = sample.values[position, is_known(spec, sample.values[position])]
    values = _telling_values(model.document, name, stated)
    people = sample.values[:, :: 1 + len(sample) // _PROBED_ROWS]
    trials = np.repeat(people, len(values), axis=1)
    trials[position] = np.tile(values, people.shape[1])
    scores = np.nansum(model.trial_scores(trials).reshape(-1, len(values)), axis=0)
    order, own = np.argsort(scores, kind="stable"), np.interp(stated, values, scores)
    worse = np.searchsorted(np.sort(own), scores[order]) / max(len(own), 1)
    chosen = [0, *(np.searchsorted(worse, _LEVELS[1:], "right") - 1)]
    return [
        _Choice(
            spec.model_copy(update={"stress_value": spec.value_of(values[order[at]])}), worse[at]
        )
        for at in chosen
    ]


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


def _note(name: str, choice: _Choice) -> Note:
    value = choice.spec.stress_value
    message = (
        f"a blank `{name}` is approved only if it would be at "
        f"{value if isinstance(value, str) else format(value, ',.10g')}, though "
        f"{max(choice.worse, 0.001):.1%} of its values are worse, as more would be referred than "
        f"{_MOST_REFERRED:.1%}; if applicants can withhold it, set a worse `stress_value`, or "
        "make it required"
    )
    return Note("mild_stress_value", name, message)
