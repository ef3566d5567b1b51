"""What follows the score, tried on synthetic applicants: offers, and rules that read results."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from scorewright.analysis.checks.decision_tables import table_findings
from scorewright.analysis.checks.findings import Finding, listed
from scorewright.analysis.probing.applicants import Applicants, application_of
from scorewright.analysis.probing.ranges import rounded
from scorewright.analysis.statistics.metrics import probability_of
from scorewright.compiled import Floats
from scorewright.document import Document
from scorewright.document.syntax import is_on
from scorewright.fuzzy.compiler import compile_conditions
from scorewright.model import Model
from scorewright.scoring.policy import DECLINE
from scorewright.scoring.scores import Scores

_TRIES = 8_192
_ROUNDING = 1e-9
# Which way an offer is better for the applicant, where it does not say, by the words of its name.
_BETTER = {"limit", "line", "amount", "term", "tenor", "ltv", "discount", "cashback"}
_WORSE = {"rate", "apr", "interest", "price", "margin", "spread", "fee", "deposit", "downpayment"}


def offer_findings(model: Model) -> Iterator[Finding]:
    document = model.document
    if not document.offers and len(document.rules_on_inputs) == len(document.rules):
        return
    yield from table_findings(document)
    yield from _repeats(document)
    applicants = Applicants(document)
    values = _spread(applicants)
    scores = model.decide(model.admit(values), reasons=False)
    if document.offers:
        yield from _block_gaps(document, values, scores)
        yield from _inversions(model, values, scores)
    patchy = applicants.only_accepted(applicants.derived(applicants.with_missing(values.copy())))
    others = model.decide(model.admit(patchy), reasons=False)
    yield from _idle_rules(model, np.hstack([scores.variables, others.variables]))


def _spread(applicants: Applicants) -> Floats:
    """Complete applicants, of whom half lie between and beyond the model's own landmarks."""
    values = applicants.draw(applicants.complete, _TRIES)
    for spec, column in zip(applicants.document.inputs.values(), values, strict=True):
        if spec.type == "number":
            stretch = applicants.random.lognormal(size=_TRIES // 2)
            column[::2] = rounded(column[::2] * stretch, 2).clip(*spec.limits)
    return applicants.only_accepted(applicants.derived(values))


def _repeats(document: Document) -> Iterator[Finding]:
    alike = defaultdict(list)
    for id, rule in document.offer_rules.items():
        if rule.condition and is_on(rule):
            alike[rule.output, rule.condition].append(id)
    for ids in (ids for ids in alike.values() if len(ids) > 1):
        start, advice = f"Rules {listed(ids)} have the same conditions and", "Keep one of them."
        if len({document.offer_rules[id].term for id in ids}) > 1:
            yield Finding("conflict", "error", f"{start} different conclusions.", advice, ids)
        else:
            yield Finding("duplicate_rule", "warning", f"{start} the same conclusion.", advice, ids)


def _block_gaps(document: Document, values: Floats, scores: Scores) -> Iterator[Finding]:
    is_due = (scores.decision != DECLINE) & ~np.isnan(scores.score)
    if document.grades:
        is_due &= scores.grade >= 0
    for name, offers in zip(document.offers, scores.offers.T, strict=True):
        if name in document.offer_blocks and (rows := is_due & np.isnan(offers)).any():
            yield Finding(
                "offer_gap",
                "warning",
                f"The rules of `{name}` have a gap: for some applications, none fires.",
                "Add a rule, or an ALWAYS rule. As it is, such applications are referred.",
                example=application_of(document, values[:, rows.argmax()]),
            )


def _inversions(model: Model, values: Floats, scores: Scores) -> Iterator[Finding]:
    """Give the same applicants each grade's lowest score in turn, and change nothing else."""
    document, rows = model.document, values.shape[1]
    floor = document.policy.decline_below if document.policy else None
    ends = pairwise([math.inf, *document.grades.values()])
    lowest = [low for high, low in ends if floor is None or high > floor]
    if len(lowest) < 2 or not rows:
        return
    outputs = scores.factor_points.T if document.factors else scores.fuzzy_output[None]
    by_grade = []
    for points in lowest:
        score = np.full(rows, points)
        probability = probability_of(document.scale.log_odds(score))
        found = model.offering.variables(values, score, probability, model.grade_of(score), outputs)
        by_grade.append(found[len(found) - len(document.offers) :].copy())
    grades = list(document.grades)
    for name, offers in zip(document.offers, np.stack(by_grade, axis=1), strict=True):
        gains = np.nan_to_num(offers[:-1] - offers[1:])  # Of each grade over the next.
        gains *= _direction(document, name) or np.sign(gains.sum()) or 1
        losses = gains < -_ROUNDING * np.nan_to_num(np.abs(offers[1:]))
        for grade in np.flatnonzero(losses.any(axis=1)).tolist():
            better, worse = offers[grade : grade + 2, losses[grade].argmax()]
            yield Finding(
                "offer_inversion",
                "warning",
                f"The better grade `{grades[grade]}` gets a worse `{name}` than grade "
                f"`{grades[grade + 1]}`, all else equal: {better:,.10g} against {worse:,.10g}.",
                "Correct the offer; or, if it is meant to run the other way, set its `higher_is`.",
            )


def _direction(document: Document, name: str) -> int:
    if given := document.offers[name].higher_is:
        return 1 if given == "better" else -1
    words = set(re.findall("[a-z]+", name.lower()))
    return bool(words & _BETTER) - bool(words & _WORSE)


def _idle_rules(model: Model, variables: Floats) -> Iterator[Finding]:
    document = model.document
    crisp = {id: r for id, r in document.crisp_rules.items() if id not in document.rules_on_inputs}
    program = compile_conditions(document.variables, (rule.condition for rule in crisp.values()))
    strengths = dict(zip(crisp, program.strengths(variables), strict=True))
    strengths |= model.offering.strengths(variables)
    for id, found in strengths.items():
        if not found.any() and is_on(document.parsed_rules[id]):
            message = f"Rule `{id}` fired for none of {len(found):,} synthetic applications."
            advice = "See whether the score, the grades and the offers can ever meet it."
            yield Finding("dead_rule", "info", message, advice, [id])
