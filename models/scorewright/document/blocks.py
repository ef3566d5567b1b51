"""A rule block: the fuzzy rules that conclude one variable."""

from collections.abc import Mapping
from typing import NamedTuple

from scorewright.document.factors import Factor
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
    def is_concluded(self) -> bool:
        """A factor that no rule concludes counts 0 points, and has no say in the match index."""
        return any(map(is_on, self.rules.values()))

    @property
    def inputs(self) -> tuple[str, ...]:
        """The inputs that its rules read, leaving out rules that are turned off."""
        conditions = (rule.condition for rule in self.rules.values() if is_on(rule))
        return tuple(dict.fromkeys(atom.input for each in conditions for atom in atoms(each)))


def rule_blocks(
    output: Output | None,
    factors: Mapping[str, Factor],
    inference: Inference,
    rules: dict[str, FuzzyRule],
) -> dict[str, RuleBlock]:
    """The one output, or else each factor."""
    if output:
        return {output.name: RuleBlock(("output",), output, inference, rules)}
    blocks = {}
    for name, factor in factors.items():
        cut = {} if factor.lambda_cut is None else {"lambda_cut": factor.lambda_cut}
        settings = inference.model_copy(update=cut)
        blocks[name] = RuleBlock(("factors", name), factor.as_output(name), settings, {})
    for id, rule in rules.items():
        blocks[rule.output].rules[id] = rule
    return blocks
