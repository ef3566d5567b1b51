"""A rule block: the fuzzy rules that conclude one variable."""

from typing import NamedTuple

from scorewright.document.inference import Inference, Output
from scorewright.document.syntax import FuzzyRule, atoms, is_on


class RuleBlock(NamedTuple):
    """`path` is the place of its variable in the document, such as `("output",)`."""

    path: tuple[str, ...]
    output: Output
    inference: Inference
    rules: dict[str, FuzzyRule]

    @property
    def name(self) -> str:
        return self.output.name

    @property
    def inputs(self) -> tuple[str, ...]:
        """The inputs that its rules read, leaving out rules that are turned off."""
        conditions = (rule.condition for rule in self.rules.values() if is_on(rule))
        return tuple(dict.fromkeys(atom.input for each in conditions for atom in atoms(each)))
