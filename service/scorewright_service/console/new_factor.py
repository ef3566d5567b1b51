"""A new factor on one input: a flat curve at 0 points, for an editor to give its shape."""

from collections.abc import Collection
from typing import Any

import numpy as np

from scorewright.analysis.probing.ranges import range_of, rounded, statistics_of
from scorewright.document import Document
from scorewright.document.base import unused_name
from scorewright.document.inputs import CategoryInput, NumberInput
from scorewright.document.syntax import Condition, FuzzyRule, Is, IsMissing
from scorewright_service.console.edit_forms import refusal
from scorewright_service.console.sweeps import MOST_CATEGORIES, input_of
from scorewright_service.governance.edits import PartChange


def new_factor(document: Document, input: str, label: str) -> tuple[str, list[PartChange]]:
    """Its name, and the changes that add it with a rule for each term, and one for a blank."""
    spec, changes = input_of(document, input), list[PartChange]()
    terms: Collection[str] = spec.terms
    if isinstance(spec, CategoryInput):
        terms = _covering_terms(spec)
    elif not terms:
        terms = shapes = _three_terms(document, input, spec)
        changes += [PartChange(("inputs", input, "terms", t), None, s) for t, s in shapes.items()]
    conditions: dict[str, Condition] = {term: Is(input, term) for term in terms}
    if not spec.is_required or spec.special:
        conditions[unused_name("not_stated", conditions, "_")] = IsMissing(input)
    name = unused_name(f"{input}_points", document.inputs | document.factors | document.offers, "_")
    factor = {"label": label, "terms": {term: {"singleton": 0} for term in conditions}}
    changes.append(PartChange(("factors", name), None, factor))
    taken = set(document.rules)
    for term, condition in conditions.items():
        taken.add(id := unused_name(f"{input}-{term}".replace("_", "-"), taken, "_"))
        changes.append(PartChange(("rules", id), None, str(FuzzyRule(condition, name, term))))
    return name, changes


def _covering_terms(spec: CategoryInput) -> list[str]:
    """Each value, or if there are many, the groups and each value that is in none."""
    if len(spec.values) <= MOST_CATEGORIES:
        return list(spec.values)
    degrees = np.reshape([spec.degrees_of(term) for term in spec.terms], (-1, len(spec.values)))
    alone = np.array(spec.values)[~degrees.any(axis=0)].tolist()
    if len(alone) > MOST_CATEGORIES:
        raise refusal("this input has too many categories for a rule each; group them under Terms")
    return [*spec.terms, *alone]


def _three_terms(document: Document, name: str, spec: NumberInput) -> dict[str, Any]:
    """At the second, fifth and eighth deciles of training, or else evenly over its range."""
    bins, usual = statistics_of(document, name).bins, range_of(document, name, spec)
    corners = np.linspace(usual.low, usual.high, 5)[1:-1]
    if bins and bins.edges:
        deciles = np.quantile(bins.edges, [0.125, 0.5, 0.875])
        corners = deciles if len(set(rounded(deciles, 2))) == len(corners) else corners
    is_apart = len(set(rounded(corners, 2))) == len(corners)
    low, middle, high = rounded(corners, 2 if is_apart else 12).tolist()
    return {
        "low": {"falling": [low, middle]},
        "medium": {"triangle": [low, middle, high]},
        "high": {"rising": [middle, high]},
    }
