"""Rules that another hides: of those that share a conclusion, only the strongest counts."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from scorewright.analysis.checks.findings import Finding, inputs_of
from scorewright.analysis.checks.match_index import LEAST_ROWS
from scorewright.analysis.probing.applicants import Applicants
from scorewright.compiled import Floats
from scorewright.model import Model

_SYNTHETIC_ROWS = 2_000
_TRIAL_ROWS = 100  # Enough to pick a rule's main rival, so that a large rule base stays quick.
_MOST_FINDINGS = 10  # They share one remedy.


def hidden_rules(model: Model, data: Floats, duplicates: list[list[str]]) -> list[Finding]:
    """Judged on the data [inputs, rows], or on synthetic applicants if it has too few rows."""
    document = model.document
    if document.inference.aggregation != "max":  # Otherwise every rule adds its own set.
        return []
    values, whom = data, "rows"
    if data.shape[1] < LEAST_ROWS:
        values, whom = Applicants(document).like_training(_SYNTHETIC_ROWS), "synthetic applicants"
    findings: list[Finding] = []
    reported = [set(names) for names in duplicates]
    for share, name, rival in sorted(_hidden(model, values), key=lambda found: -found[0]):
        if len(findings) == _MOST_FINDINGS or any({name, rival} <= names for names in reported):
            continue
        reported.append({name, rival})
        rule = document.fuzzy_rules[name]
        message = (
            f"Rule `{name}` is hidden by `{rival}` for {share:.0%} of the {whom} that fire it: "
            f"both conclude that `{rule.output}` is `{rule.term}`, and only the stronger counts."
        )
        advice = "Move it to a factor of its own, where its points always count, or delete it."
        findings.append(
            Finding("hidden_rule", "warning", message, advice, [name, rival], inputs_of(rule))
        )
    return findings


def _hidden(model: Model, values: Floats) -> Iterator[tuple[float, str, str]]:
    """The share of its applicants for whom a rule adds nothing, the rule, and its rival."""
    document, rules = model.document, model.document.fuzzy_rules
    strengths = dict(zip(rules, model.rules.strengths(np.ascontiguousarray(values)), strict=True))
    groups: dict[tuple[str, str], list[str]] = defaultdict(list)
    for name, rule in rules.items():
        groups[rule.output, rule.term].append(name)
    for (output, term), names in groups.items():
        inference = document.blocks[output].inference
        heights = np.minimum([strengths[name] for name in names], inference.ceiling(term))
        heights[heights < inference.alpha_cut] = 0
        for at, name in enumerate(names):
            fired = np.flatnonzero(heights[at])
            if len(names) == 1 or len(fired) < LEAST_ROWS or rules[name].condition is None:
                continue
            own = heights[at, fired]
            wins = (heights[:, fired[:_TRIAL_ROWS]] >= own[:_TRIAL_ROWS]).sum(axis=1)
            wins[at] = -1
            rival = int(wins.argmax())
            hidden = heights[rival, fired] >= own
            # Rules on one input take turns along its range, which loses nothing of that input.
            take_turns = len({*inputs_of(rules[name]), *inputs_of(rules[names[rival]])}) == 1
            # Weighed by strength too, since a rule that hardly fires is meant to give way.
            mostly = min(hidden.mean(), np.average(hidden, weights=own)) > 0.5
            if hidden.all() if take_turns else mostly:
                yield float(hidden.mean()), name, names[rival]
