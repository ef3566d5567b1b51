"""From a score, the crisp rules and the warnings to a decision. Any warning refers."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from scorewright.compiled import Floats, Records, inlined, kernel
from scorewright.document import Document
from scorewright.document.syntax import is_on
from scorewright.fuzzy.compiler import UNKNOWN, Compiler
from scorewright.fuzzy.kernel import Program
from scorewright.fuzzy.registers import Register, greatest
from scorewright.scoring.result import DECISIONS, PolicyWarning, Reason
from scorewright.scoring.warnings import input_warnings

APPROVE, REFER, DECLINE = map(DECISIONS.index, ("approve", "refer", "decline"))

_GENERAL_WARNINGS = (
    PolicyWarning("suspended", None, "the model is suspended, and refers every application"),
    PolicyWarning("no_policy", None, "the model has no policy, so no score can approve"),
    PolicyWarning("no_score", None, "the rules give no output for this application"),
    PolicyWarning("low_match", None, "the rules speak too weakly to this application"),
)
_SUSPENDED, _NO_POLICY, _NO_SCORE, _LOW_MATCH, _FIRST_SPECIFIC = range(len(_GENERAL_WARNINGS) + 1)

_POLICY = np.dtype(
    [(name, np.float64) for name in ("approve_from", "decline_below", "min_match")]
    + [(name, np.int64) for name in ("declines", "crisp", "offers")]  # How many there are of each.
)


class Decider:
    """`warnings` lists every warning that this model can give; `crisp_reasons`, its crisp rules."""

    def __init__(self, document: Document, stress_warnings: Sequence[PolicyWarning]) -> None:
        compiler = Compiler(document.variables)
        declines: list[tuple[Reason, Register]] = []
        refers: list[tuple[Reason, Register]] = []
        warnings: list[tuple[PolicyWarning, Register]] = []
        for name, rule in document.crisp_rules.items():
            truth = compiler.degree(rule.condition, UNKNOWN)
            holds, is_unknown = (truth - UNKNOWN).at_least(0), truth.at_most(1 - truth)
            reason = Reason(name, rule.because or str(rule.condition), None, "rule")
            if rule.action == "DECLINE":
                declines.append((reason, holds))
            else:
                refers.append((reason, holds))
                warnings.append(
                    (PolicyWarning("refer_rule", None, f"rule `{name}` refers this"), holds)
                )
            message = f"rule `{name}` cannot be decided, because a value that it needs is missing"
            warnings.append((PolicyWarning("undecided_rule", None, message), is_unknown))
        warnings += input_warnings(document, compiler)
        for name in document.offers:  # They come last among the signs.
            message = f"the offer `{name}` cannot be worked out for this application"
            warnings.append((PolicyWarning("no_offer", None, message), compiler.is_absent(name)))
        for _, register in (*declines, *refers, *warnings):
            compiler.assembler.rule([register])
        self._program = compiler.assembler.program()
        self.crisp_reasons = tuple(reason for reason, _ in (*declines, *refers))
        self.warnings = (
            *_GENERAL_WARNINGS,
            *(warning for warning, _ in warnings),
            *stress_warnings,
        )
        counts = len(declines), len(self.crisp_reasons), len(document.offers)
        self._policy = np.array([(*_cut_offs(document), *counts)], _POLICY)
        self._uncut = _uncut_rules(document)

    def decide(
        self,
        variables: Floats,
        score: Floats,
        match: Floats,
        stressed: NDArray[np.bool_],
        suspended: bool,
    ) -> tuple[NDArray[np.uint8], NDArray[np.bool_], Floats]:
        """The decisions, the raised `warnings`, and signs whose first rows are the crisp rules'.

        `stressed` [rows, stress warnings] has the stress test's failures.
        """
        signs = self._program.strengths(variables)
        if self._uncut:
            match = self._uncut.strengths(variables).min(axis=0)
        decision = np.empty(len(score), np.uint8)
        raised = np.empty((len(score), len(self.warnings)), np.bool_)
        _decide(self._policy, signs, score, match, stressed, bool(suspended), decision, raised)
        return decision, raised, signs


def _cut_offs(document: Document) -> tuple[float, float, float]:
    if (policy := document.policy) is None:
        return math.inf, -math.inf, 0.0
    floor = -math.inf if policy.decline_below is None else policy.decline_below
    # The match index is taken before the α-cut, which may leave ALWAYS to score alone, or
    # silence one factor among several.
    has_always = any(is_on(rule) and not rule.condition for rule in document.fuzzy_rules.values())
    alpha_cut = document.inference.alpha_cut if has_always or document.factors else 0.0
    return policy.approve_from, floor, max(policy.min_match, alpha_cut)


def _uncut_rules(document: Document) -> Program | None:
    """The rules that can reach the score, if the cuts remove any: those must not lift the match."""
    blocks = [block for block in document.blocks.values() if block.is_concluded]
    if not any(each.inference.removes(r.term) for each in blocks for r in each.rules.values()):
        return None
    compiler = Compiler(document.inputs, document.inference)
    for block in blocks:
        strengths = [
            compiler.degree(rule.condition, 0.0) * rule.weight
            for rule in block.rules.values()
            if rule.condition and not block.inference.removes(rule.term)
        ]
        compiler.assembler.rule([greatest([compiler.assembler.constant(0.0), *strengths])])
    return compiler.assembler.program()


@kernel
def _decide(
    policies: Records,
    signs: Floats,
    score: Floats,
    match: Floats,
    stressed: NDArray[np.bool_],
    suspended: bool,
    decisions: NDArray[np.uint8],
    raised: NDArray[np.bool_],
) -> None:
    """`signs` is above 0 where a DECLINE rule holds; then a REFER rule; then a warning."""
    policy, rows, warnings = policies[0], len(score), raised.shape[1]
    first_stress = warnings - stressed.shape[1]
    for row in range(rows):
        raised[row, _SUSPENDED] = suspended
        raised[row, _NO_POLICY] = policy.approve_from == math.inf
        raised[row, _NO_SCORE] = not math.isfinite(score[row])
        raised[row, _LOW_MATCH] = match[row] == 0 or match[row] < policy.min_match
        declined = warned = False
        for rule in range(policy.declines):
            declined |= signs[rule, row] > 0
        for warning in range(first_stress - _FIRST_SPECIFIC):
            raised[row, _FIRST_SPECIFIC + warning] = signs[policy.crisp + warning, row] > 0
        for test in range(stressed.shape[1]):
            raised[row, first_stress + test] = stressed[row, test]
        for warning in range(warnings):
            warned |= raised[row, warning]
        decisions[row] = _first_that_applies(policy, suspended, declined, score[row], warned)
        for offer in range(policy.offers if decisions[row] == DECLINE else 0):
            raised[row, first_stress - 1 - offer] = False  # A decline needs no offer.


@inlined
def _first_that_applies(
    policy: Any, suspended: bool, declined: bool, score: float, warned: bool
) -> int:
    if suspended:
        return REFER
    if declined or score < policy.decline_below:
        return DECLINE
    if score >= policy.approve_from and not warned:
        return APPROVE
    return REFER
