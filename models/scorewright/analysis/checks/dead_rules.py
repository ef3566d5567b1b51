"""Rules that never fire, and terms that no rule uses."""

import re
from collections.abc import Iterator
from itertools import islice

from scorewright.analysis.checks.findings import Finding, Severity, inputs_of, listed
from scorewright.analysis.probing.applicants import Applicants, Application, Flags, application_of
from scorewright.analysis.probing.conditions import AT_ALL
from scorewright.analysis.probing.search import RULE_BUDGET, Search
from scorewright.analysis.probing.witnesses import witnesses
from scorewright.compiled import Floats
from scorewright.document import Document
from scorewright.document.shapes import Shape
from scorewright.document.syntax import CrispRule, FuzzyRule, Is, Rule, atoms, is_on
from scorewright.fuzzy.compiler import Compiler
from scorewright.model import Model

_BOXES, _TRIES = 4, 512  # For a rule that is hard to fire, as formulas can make it.
_LEVEL = re.compile(r"((very|fairly|extremely)_)?(low|high)|medium")


class Liveness:
    """Finds an `example` that fires each rule. The `impossible` ones are proved never to fire."""

    def __init__(self, model: Model, applicants: Applicants) -> None:
        self._document, self._applicants = model.document, applicants
        self._found = {witness.rule: witness.values for witness in witnesses(model)}
        self.impossible: set[str] = set()
        self.findings = [
            finding
            for name, rule in model.document.rules_on_inputs.items()
            if (finding := self._judge(name, rule))
        ]

    def example(self, name: str) -> Application | None:
        return application_of(self._document, self._found[name]) if name in self._found else None

    def _judge(self, name: str, rule: Rule) -> Finding | None:
        def dead(why: str, advice: str, severity: Severity = "warning") -> Finding:
            return Finding("dead_rule", severity, f"Rule `{name}` {why}.", advice, [name], inputs)

        inputs = inputs_of(rule)
        if not is_on(rule):
            self.impossible.add(name)
            return dead("is turned off", "Delete it, or turn it on.", "info")
        if isinstance(rule, FuzzyRule):
            inference = self._document.blocks[rule.output].inference
            height = min(rule.weight, inference.ceiling(rule.term))
            if height < max(inference.alpha_cut, AT_ALL):
                self.impossible.add(name)
                why = f"never counts: its weight and the λ-cut hold it to {height:g}"
                why += f", under the α-cut of {inference.alpha_cut:g}" if height else ""
                return dead(why, "Raise its weight or `lambda_cut`, or lower `alpha_cut`.")
        if name in self._found or rule.condition is None or self._find(name, rule):
            return None
        if name in self.impossible:
            why = f"can never fire: no value of {listed(inputs)} that is accepted meets it"
            return dead(why, "Look for an AND that should be OR, and at `min` and `max`.")
        why = "fired for no application that was tried, though its conditions can hold one by one"
        return dead(why, "See whether formulas, operator and α-cut let them hold together.")

    def _find(self, name: str, rule: Rule) -> bool:
        assert rule.condition is not None
        document, applicants = self._document, self._applicants
        if isinstance(rule, CrispRule):
            compiler, least = Compiler(document.inputs), 1.0
        else:
            compiler = Compiler(document.inputs, document.inference)
            least = max(document.inference.alpha_cut / rule.weight, AT_ALL)
        compiler.rule(rule.condition, 0.0)
        program, search = compiler.assembler.program(), Search(RULE_BUDGET)

        def fires(values: Floats) -> Flags:
            return program.strengths(values).ravel() >= least

        wanted = [applicants.conditions.can_fire(rule)]
        boxes = list(islice(search.boxes(wanted, applicants.everything), _BOXES))
        if not boxes and not search.gave_up:
            self.impossible.add(name)
        for box in boxes:
            if (values := applicants.plainest(applicants.draw(box, _TRIES), fires)) is not None:
                self._found[name] = values
                return True
        return False


def unused_terms(document: Document) -> Iterator[Finding]:
    rules = list(filter(is_on, (document.fuzzy_rules | document.offer_rules).values()))
    named = (atom for rule in rules for atom in atoms(rule.condition) if isinstance(atom, Is))
    used = {(atom.input, atom.term) for atom in named}
    advice = "Write a rule that uses it, or delete it."
    for name, spec in document.inputs.items():
        for term, definition in spec.terms.items():
            if (name, term) not in used and not _is_learned(document, term, definition):
                message = f"No rule uses the term `{term}` of `{name}`."
                yield Finding("unused_term", "info", message, advice, inputs=[name], terms=[term])
    concluded = {(rule.output, rule.term) for rule in rules}
    for name, block in (document.blocks | document.offer_blocks).items():
        for term, shape in block.output.terms.items():
            is_learned = name not in document.offers and _is_learned(document, term, shape)
            if (name, term) not in concluded and not is_learned:
                message = f"No rule concludes that `{name}` is `{term}`."
                yield Finding("unused_term", "info", message, advice, terms=[term])


def _is_learned(document: Document, term: str, definition: object) -> bool:
    """A file does not say who made a term, so this goes by the kinds that training makes."""
    if document.training is None:
        return False
    if isinstance(definition, Shape):
        return bool(_LEVEL.fullmatch(term) or (document.factors and definition.spike is not None))
    return "_or_" in term or term.endswith("_risk")  # A group of a category's values.
