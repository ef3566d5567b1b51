"""Our engine beside scikit-fuzzy: how far they differ, and what that leaves unchecked."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np

from scorewright.analysis.checks.findings import listed
from scorewright.analysis.verification.firing import Fired, fire
from scorewright.analysis.verification.output_set import OutputSet
from scorewright.compiled import Floats
from scorewright.document import Document
from scorewright.document.blocks import RuleBlock
from scorewright.document.syntax import Comparison, Is, Relation, atoms, is_on
from scorewright.model import Model
from scorewright.scoring.batch import Batch

OUTPUT_TOLERANCE = 1e-4  # Of the output range: what our engine promises for curved terms.
DEGREE_TOLERANCE = 1e-6  # A root can turn a rounding error of 1e-16 into 1e-8 or more.
_FAINT = 1e-9  # Under this, rounding alone can decide whether and how a rule fires.
_MOST_NAMED = 10


@dataclass(frozen=True)
class Verification:
    """`differences` has an entry a row, in output units; infinite if only one engine has one.

    It and `output_range` are those of the rule block in which the engines differ most.
    """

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
    strengths = dict(zip(document.fuzzy_rules, model.rules.strengths(values), strict=True))
    if document.offer_blocks:
        values = model.decide(Batch(values, {}), reasons=False).variables
        strengths |= model.offering.strengths(values)
    inferred = [each.infer_blocks(values) for each in (model.rules, *model.offering.rules.values())]
    ours, blocks = np.concatenate(inferred, axis=1), document.blocks | document.offer_blocks
    variables = dict(islice(document.variables.items(), len(values)))
    outputs, strength_gaps, match_gaps, idle, faint = [], [0.0], [], [], set[int]()
    for block, output, match_index in zip(blocks.values(), *ours, strict=True):
        theirs, width = fire(variables, block, values), float(np.ptp(block.output.range))
        strongest = np.zeros(len(output))
        for (id, rule), strength in zip(block.rules.items(), theirs.strengths, strict=True):
            strength_gaps.append(np.abs(strengths[id] - strength).max())
            strongest = np.fmax.reduce([strongest, strengths[id], strength])
            idle += [id] if is_on(rule) and not strength.any() else []
        differences = _differences(block, output, theirs)
        excused = (strongest > 0) & (strongest < _FAINT) & (differences > OUTPUT_TOLERANCE * width)
        faint.update(np.flatnonzero(excused).tolist())
        outputs.append((np.where(excused, 0, differences), width))
        match_gaps.append(np.abs(match_index - theirs.match_index).max())
    differences, width = max(outputs, key=lambda pair: pair[0].max() / pair[1])
    gaps = float(np.max(strength_gaps)), float(np.max(match_gaps))
    unchecked = list(_unchecked(document, idle, len(faint)))
    by_formula = dict.fromkeys(each for b in blocks.values() for each in _by_formula(document, b))
    return Verification(differences, width, *gaps, list(by_formula), unchecked)


def _differences(block: RuleBlock, ours: Floats, theirs: Fired) -> Floats:
    """scikit-fuzzy is slow, so rows that fire alike are defuzzified once."""
    cases = np.vstack([theirs.levels, np.nan_to_num(ours)])
    _, firsts, kinds = np.unique(cases, axis=1, return_index=True, return_inverse=True)
    sets = ((OutputSet(block, theirs.terms, theirs.levels[:, row]), ours[row]) for row in firsts)
    outputs = np.array([output_set.defuzzify(near) for output_set, near in sets])[kinds.ravel()]
    differences = np.nan_to_num(np.abs(ours - outputs), nan=np.inf, posinf=np.inf)
    return np.where(np.isnan(ours) & np.isnan(outputs), 0, differences)


def _by_formula(document: Document, block: RuleBlock) -> Iterator[str]:
    """What a block uses and scikit-fuzzy lacks, which is checked by its plain formula."""
    inference = block.inference
    conditions = [atom for rule in block.rules.values() for atom in atoms(rule.condition)]
    read = [document.inputs[atom.input] for atom in conditions if atom.input in document.inputs]
    shapes = block.output.terms.values()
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
        "comparisons": any(isinstance(atom, Comparison | Relation) for atom in conditions),
        "categories": any(spec.type == "category" for spec in read),
        "missing values": any(spec.optional or spec.formula or spec.codes for spec in read),
    }
    return (feature for feature, is_used in used.items() if is_used)


def _unchecked(document: Document, idle_rules: list[str], faint_rows: int) -> Iterator[str]:
    if formulas := document.formulas:
        yield f"the arithmetic of the formula inputs: {listed(formulas, _MOST_NAMED)}"
    if crisp := document.crisp_rules:
        yield f"the crisp DECLINE and REFER rules: {listed(crisp, _MOST_NAMED)}"
    if others := [name for name in document.offers if name not in document.offer_blocks]:
        yield f"the offers by formula or by table: {listed(others, _MOST_NAMED)}"
    if document.network_limit:
        yield "the network, and its adjustment of the score"
    elif document.network:
        yield "the network, and its blend with the rules"
    if document.factors:
        yield "the sum of the factors' points, each of which is checked on its own"
    yield "what follows the fuzzy output: calibration, points, policy and reasons"
    if idle_rules:
        yield f"the conclusions of rules that no row fired: {listed(idle_rules, _MOST_NAMED)}"
    if faint_rows:
        yield f"the output of {faint_rows:,} rows whose rules all fire under {_FAINT:g}"
