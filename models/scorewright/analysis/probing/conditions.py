"""Rules' conditions as requirements for the search."""

import sys
from collections.abc import Sequence

from scorewright.analysis.probing.axes import Axis, cells_where
from scorewright.analysis.probing.search import Among, Every, Requirement, Some
from scorewright.compiled import Floats
from scorewright.document import Document
from scorewright.document.inference import Inference, Operator
from scorewright.document.syntax import And, Condition, CrispRule, Not, Or, Rule, atoms
from scorewright.fuzzy.compiler import Compiler

AT_ALL = sys.float_info.min  # The level of a condition that holds to any degree.

_MIN_MAX = Inference()


class Conditions:
    def __init__(self, document: Document, axes: Sequence[Axis]) -> None:
        self._inputs, self._inference, self._axes = document.inputs, document.inference, axes
        self._positions = {name: position for position, name in enumerate(document.inputs)}
        self._degrees: dict[tuple[Condition, bool], Floats] = {}

    def reaches(self, condition: Condition, level: float, negated: bool = False) -> Requirement:
        """Exactly where the degree is at least `level`, if AND is min and OR is max."""
        match condition:
            case Not(operand):
                return self.reaches(operand, level, not negated)
            case And(operands) | Or(operands):
                parts = tuple(self.reaches(operand, level, negated) for operand in operands)
                return Every(parts) if isinstance(condition, And) != negated else Some(parts)
        return self._among(Not(condition) if negated else condition, level, _MIN_MAX)

    def can_fire(self, rule: Rule) -> Requirement:
        """Outside this, a rule has no strength, under the model's own operators."""
        if rule.condition is None:
            return Every(())
        if isinstance(rule, CrispRule):
            return self.reaches(rule.condition, 1.0)
        return self._can_hold(rule.condition, False)

    def profile(self, condition: Condition) -> tuple[int, bytes]:
        """The same for two conditions on one input that give the same degrees, however worded."""
        position, degrees = self._along_axis(condition, _MIN_MAX)
        return position, degrees.round(12).tobytes() + (degrees > 0).tobytes()

    def _can_hold(self, condition: Condition, negated: bool) -> Requirement:
        if isinstance(condition, Not):
            return self._can_hold(condition.operand, not negated)
        if isinstance(condition, And | Or) and len({a.input for a in atoms(condition)}) > 1:
            is_and = isinstance(condition, And)
            operator = self._inference.and_ if is_and else self._inference.disjunction
            parts = tuple(self._can_hold(operand, negated) for operand in condition.operands)
            return Every(parts) if is_and != negated and _needs_all(operator) else Some(parts)
        return self._among(Not(condition) if negated else condition, AT_ALL, self._inference)

    def _among(self, condition: Condition, level: float, inference: Inference) -> Among:
        position, degrees = self._along_axis(condition, inference)
        return Among(position, cells_where(degrees >= level))

    def _along_axis(self, condition: Condition, inference: Inference) -> tuple[int, Floats]:
        name = next(atoms(condition)).input
        position, key = self._positions[name], (condition, inference is _MIN_MAX)
        if key not in self._degrees:
            compiler = Compiler({name: self._inputs[name]}, inference)
            compiler.rule(condition, 0.0)
            cells = self._axes[position].cells[None]
            self._degrees[key] = compiler.assembler.program().strengths(cells)[0]
        return position, self._degrees[key]


def _needs_all(operator: Operator) -> bool:
    """Whether one condition at 0 makes this AND 0, or the AND that is this OR's dual."""
    if operator.name == "werners":
        return operator.parameter == 1
    return operator.name != "mean" and operator != ("gamma", 1)
