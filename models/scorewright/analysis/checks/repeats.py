"""Rules that say the same thing twice, or opposite things of the same applicants."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator
from itertools import combinations
from typing import TypeAlias

from scorewright.analysis.and_only import branches, count_branches, is_min_max
from scorewright.analysis.checks.dead_rules import Liveness
from scorewright.analysis.checks.findings import Finding, Severity, inputs_of, listed
from scorewright.analysis.probing.conditions import Conditions
from scorewright.document import Document
from scorewright.document.syntax import And, Condition, CrispRule, Not, Or, Rule

_MOST_BRANCHES = 64  # A rule with more is compared as it is written.
_MOST_CONDITIONS = 8  # A branch has 2ⁿ parts to look up; a longer one is only compared whole.

# A rule holds as far as its best branch does, and a branch as far as its worst condition.
_Branch: TypeAlias = frozenset[Hashable]
_Holders: TypeAlias = dict[tuple[str | None, _Branch], list[str]]  # Rules, by block and branch.


class Repeats:
    """Compares rules by meaning: order, brackets and other names for one shape do not count."""

    def __init__(self, document: Document, conditions: Conditions, liveness: Liveness) -> None:
        self._document, self._conditions, self._liveness = document, conditions, liveness
        self._rules = {
            name: rule
            for name, rule in document.rules_on_inputs.items()
            if name not in liveness.impossible
        }
        self._meanings = {name: self._meaning(rule) for name, rule in self._rules.items()}

    def findings(self) -> Iterator[Finding]:
        alike: dict[Hashable, list[str]] = defaultdict(list)
        for name, meaning in self._meanings.items():
            alike[self._block(name), meaning].append(name)
        for names in alike.values():
            yield from self._same_conditions(names)
        distinct = {(self._block(n), m, self._conclusion(n)): n for n, m in self._meanings.items()}
        holders: _Holders = defaultdict(list)
        for (block, meaning, _), name in distinct.items():
            for branch in meaning:
                holders[block, branch].append(name)
        yield from self._shared_branches(list(holders.values()))
        if self._document.inference.aggregation == "max":
            yield from self._covered(list(distinct.values()), holders)

    def _same_conditions(self, names: list[str]) -> Iterator[Finding]:
        by_conclusion = defaultdict(list)
        for name in names:
            by_conclusion[self._conclusion(name)].append(name)
        if len(by_conclusion) > 1:
            # Several ALWAYS rules spread the baseline, and contradict each other about nobody.
            severity: Severity = "error" if self._rules[names[0]].condition else "warning"
            message = f"Rules {listed(names)} have the same conditions and different conclusions."
            advice = "Keep one of them, or add the condition that tells them apart."
            yield self._finding("conflict", severity, message, advice, names)
        for same in by_conclusion.values():
            if len(same) > 1:
                message = f"Rules {listed(same)} have the same conditions and the same conclusion."
                yield self._finding("duplicate_rule", "warning", message, "Keep one of them.", same)

    def _shared_branches(self, groups: list[list[str]]) -> Iterator[Finding]:
        for names in sorted({tuple(group) for group in groups}):
            conclusions, meanings = map(self._conclusion, names), map(self._meanings.get, names)
            if len(set(conclusions)) > 1 and len(set(meanings)) > 1:
                message = (
                    f"Rules {listed(names)} share a branch of an OR, and conclude differently."
                )
                advice = "Take that branch out of one of them. The AND-only form shows it plainly."
                inputs = inputs_of(self._rules[names[0]])
                yield Finding("conflict", "warning", message, advice, list(names), inputs)

    def _covered(self, names: list[str], holders: _Holders) -> Iterator[Finding]:
        """Fuzzy rules for which another of the same conclusion is always at least as strong."""
        rules = self._document.fuzzy_rules
        for name in filter(rules.__contains__, names):
            rule = rules[name]
            wider = [
                {other for part in _parts(branch) for other in holders.get((rule.output, part), ())}
                for branch in self._meanings[name]
            ]
            if common := [
                other
                for other in set.intersection(*wider)
                if self._meanings[other] != self._meanings[name]
                and self._conclusion(other) == self._conclusion(name)
                and rules[other].weight >= rule.weight
            ]:
                other = min(common)
                message = (
                    f"Rule `{name}` never changes a score: `{other}` concludes the same, "
                    "and is always at least as strong."
                )
                advice = f"Delete it, or give it more weight than `{other}`."
                yield self._finding("duplicate_rule", "info", message, advice, [name, other])

    def _finding(
        self, code: str, severity: Severity, message: str, advice: str, names: list[str]
    ) -> Finding:
        inputs, example = inputs_of(self._rules[names[0]]), self._liveness.example(names[0])
        return Finding(code, severity, message, advice, names, inputs, example=example)

    def _block(self, name: str) -> str | None:
        """Rules are compared within a block, and the crisp ones among themselves."""
        rule = self._rules[name]
        return None if isinstance(rule, CrispRule) else rule.output

    def _conclusion(self, name: str) -> Hashable:
        rule = self._rules[name]
        if isinstance(rule, CrispRule):
            return rule.action
        return self._document.blocks[rule.output].output.terms[rule.term]

    def _meaning(self, rule: Rule) -> frozenset[_Branch]:
        if rule.condition is None:
            return frozenset([frozenset()])
        splits = isinstance(rule, CrispRule) or is_min_max(self._document.inference)
        if not splits or count_branches(rule.condition) > _MOST_BRANCHES:
            return frozenset([frozenset([self._structure(rule.condition)])])
        found = {
            frozenset(map(self._conditions.profile, part)) for part in branches(rule.condition)
        }
        return frozenset(branch for branch in found if not any(other < branch for other in found))

    def _structure(self, condition: Condition) -> Hashable:
        """Compensatory operators are neither associative nor idempotent, so only order is free."""
        match condition:
            case And(operands) | Or(operands):
                parts = Counter(map(self._structure, operands))
                return isinstance(condition, And), frozenset(parts.items())
            case Not(And() | Or() | Not() as operand):
                return "NOT", self._structure(operand)
        return self._conditions.profile(condition)


def _parts(branch: _Branch) -> Iterator[_Branch]:
    sizes = range(len(branch)) if len(branch) <= _MOST_CONDITIONS else (0,)
    yield branch
    yield from (frozenset(part) for size in sizes for part in combinations(branch, size))
