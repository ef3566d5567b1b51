"""Our engine beside scikit-fuzzy: how far they differ, and what that leaves unchecked."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from scorewright.analysis.verification.firing import fire
from scorewright.analysis.verification.output_set import OutputSet
from scorewright.compiled import Floats
from scorewright.document import Document
from scorewright.document.syntax import Is, atoms, is_on
from scorewright.model import Model

OUTPUT_TOLERANCE = 1e-4  # Of the output range: what our engine promises for curved terms.
DEGREE_TOLERANCE = 1e-6  # A root can turn a rounding error of 1e-16 into 1e-8 or more.
_FAINT = 1e-9  # Under this, rounding alone can decide whether and how a rule fires.
_RULES_NAMED = 10


@dataclass(frozen=True)
class Verification:
    """`differences` has an entry a row, in output units; infinite if one engine alone is silent."""

    differences: Floats
    output_range: float
    strength_difference: float
    match_difference: float
    by_formula: list[str]
    unchecked: list[str]

    @property
    def agrees(self) -> bool:
        degrees = np.array([self.strength_difference, self.match_difference])
        outputs = self.differences / self.output_range
        return bool((outputs <= OUTPUT_TOLERANCE).all() and (degrees <= DEGREE_TOLERANCE).all())


def verify(model: Model, values: Floats) -> Verification:
    """Rescore admitted values [inputs, rows] with scikit-fuzzy."""
    document, values = model.document, np.ascontiguousarray(values)
    ours, theirs = model.rules.infer(values), fire(document, values)
    cases = np.vstack([theirs.levels, np.nan_to_num(ours.fuzzy_output)])
    _, firsts, kinds = np.unique(cases, axis=1, return_index=True, return_inverse=True)
    outputs = np.array(
        [
            OutputSet(document, theirs.terms, theirs.levels[:, row]).defuzzify(
                ours.fuzzy_output[row]
            )
            for row in firsts
        ]
    )[kinds.ravel()]
    differences = np.nan_to_num(np.abs(ours.fuzzy_output - outputs), nan=np.inf, posinf=np.inf)
    differences[np.isnan(ours.fuzzy_output) & np.isnan(outputs)] = 0
    strengths, width = model.rules.strengths(values), float(np.ptp(document.output.range))
    strongest = np.fmax(strengths, theirs.strengths).max(axis=0, initial=0)
    faint = (strongest > 0) & (strongest < _FAINT) & (differences > OUTPUT_TOLERANCE * width)
    differences[faint] = 0
    unchecked = [*_beyond_the_rules(document), *_idle_rules(document, theirs.strengths)]
    if faint.any():
        unchecked.append(
            f"the output of {faint.sum():,} rows whose rules all fire under {_FAINT:g}"
        )
    return Verification(
        differences,
        width,
        float(np.abs(strengths - theirs.strengths).max(initial=0)),
        float(np.abs(ours.match_index - theirs.match_index).max()),
        [*_by_formula(document)],
        unchecked,
    )


def _by_formula(document: Document) -> Iterator[str]:
    """What the model uses and scikit-fuzzy lacks, which is checked by its plain formula."""
    inference, rules = document.inference, document.fuzzy_rules.values()
    conditions = [atom for rule in rules for atom in atoms(rule.condition)]
    read = [document.inputs[atom.input] for atom in conditions]
    shapes = document.output.terms.values()
    used = {
        f"the AND `{inference.and_.name}`": inference.and_.name != "min",
        f"the OR `{inference.disjunction.name}`": inference.disjunction.name != "max",
        f"the implication `{inference.implication}`": inference.implication != "min",
        f"the aggregation `{inference.aggregation}`": inference.aggregation != "max",
        "`lambda_cut`": inference.lambda_cut != 1,
        "`alpha_cut`": inference.alpha_cut > 0,
        "`samples`": inference.samples is not None,
        "singleton outputs": any(shape.spike is not None for shape in shapes),
        "hedges": any(isinstance(atom, Is) and atom.hedges for atom in conditions),
        "categories": any(spec.type == "category" for spec in read),
        "missing values": any(spec.optional or spec.formula or spec.codes for spec in read),
    }
    return (feature for feature, is_used in used.items() if is_used)


def _beyond_the_rules(document: Document) -> Iterator[str]:
    if document.formulas:
        yield f"the arithmetic of the formula inputs: {_listed(list(document.formulas))}"
    if document.crisp_rules:
        yield f"the crisp DECLINE and REFER rules: {_listed(list(document.crisp_rules))}"
    if document.network:
        yield "the network, and its blend with the rules"
    yield "what follows the fuzzy output: calibration, points, policy and reasons"


def _idle_rules(document: Document, strengths: Floats) -> Iterator[str]:
    pairs = zip(document.fuzzy_rules.items(), map(np.any, strengths), strict=True)
    if idle := [id for (id, rule), fired in pairs if is_on(rule) and not fired]:
        yield f"the conclusions of rules that no row fired: {_listed(idle)}"


def _listed(names: list[str]) -> str:
    more = f" and {len(names) - _RULES_NAMED:,} more" if len(names) > _RULES_NAMED else ""
    return ", ".join(f"`{name}`" for name in names[:_RULES_NAMED]) + more
