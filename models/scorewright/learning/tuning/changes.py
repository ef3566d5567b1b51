"""What a step of tuning changed, in words."""

from collections.abc import Iterator

from scorewright.document.blocks import RuleBlock
from scorewright.document.inference import Operator
from scorewright.document.shapes import Shape
from scorewright.document.tokens import spell_number
from scorewright.learning.tuning.variant import Variant


def changes(before: Variant, after: Variant) -> Iterator[str]:
    for name, block in before.blocks.items():
        where = f" in `{name}`" if before.factors else ""
        yield from _conclusions(block, after.blocks[name], where)
    if before.base_points != after.base_points:
        yield f"base points, to keep the mean score: {before.base_points:g} → {after.base_points:g}"
    if before.inference.and_ != after.inference.and_:
        yield f"AND: {_operator(before.inference.and_)} → {_operator(after.inference.and_)}"
    for name, spec in before.inputs.items():
        for term, old in spec.terms.items():
            new = after.inputs[name].terms[term]
            if isinstance(old, Shape) and isinstance(new, Shape) and old != new:
                yield f"`{name}` is `{term}`: {_figures(old)} → {_figures(new)}"
    for name, rule in before.fuzzy_rules.items():
        if (tuned := after.fuzzy_rules.get(name)) is None:
            yield f"dropped `{name}`: {rule}"
        elif tuned.condition != rule.condition:
            yield f"`{name}` is now: {tuned}"
        elif tuned.weight != rule.weight:
            yield f"weight of `{name}`: {rule.weight:g} → {tuned.weight:g}"


def _conclusions(before: RuleBlock, after: RuleBlock, where: str) -> Iterator[str]:
    for term, old in before.output.terms.items():
        old_cut, new_cut = before.inference.ceiling(term), after.inference.ceiling(term)
        if old_cut != new_cut:
            yield f"λ-cut of `{term}`{where}: {old_cut:g} → {new_cut:g}"
        if old != (new := after.output.terms[term]):
            yield f"points of `{term}`{where}: {_figures(old)} → {_figures(new)}"


def _operator(operator: Operator) -> str:
    spelled = operator.to_data()
    return spelled if isinstance(spelled, str) else f"{operator.name} {operator.parameter:g}"


def _figures(shape: Shape) -> str:
    figures = ", ".join(map(spell_number, shape.parameters))
    return figures if shape.spike is not None else f"[{figures}]"
