"""`check` on large rule bases of several kinds."""

from collections.abc import Iterator
from functools import partial
from itertools import islice, product

import numpy as np

from benchmarks.bench import Bench
from benchmarks.peers.jobs import seconds_each
from benchmarks.report import Line, Lines, Target
from benchmarks.rule_bases import TERMS, TRIANGLES, random_conditions, rule_base
from scorewright import Model
from scorewright.analysis.checks import check


def run(bench: Bench) -> Lines:
    inputs, rules = bench.size(25, 5), bench.size(500, 10)
    yield f"Generated rule bases of {inputs} inputs and {rules} rules."
    for _, model in _rule_bases(5, 1):
        check(model)  # Loads the compiled code.
    for label, model in _rule_bases(inputs, rules):
        yield Line(f"{label}, seconds", seconds_each(check, [model]), target=Target("at most", 5))


def _rule_bases(inputs: int, rules: int) -> Iterator[tuple[str, Model]]:
    random = np.random.default_rng(0)
    drawn = partial(random_conditions, random, inputs, rules)
    made = partial(rule_base, random, inputs)
    for length in 2, 3, 5:
        yield f"{length} conditions a rule", made(drawn(length))
    with_or = [f"({a}) OR NOT ({b} OR {c})" for a, b, c in zip(*map(drawn, (3, 1, 1)), strict=True)]
    yield "OR and NOT in every rule", made(with_or)
    cells = islice(product(range(TERMS), repeat=5), rules)
    grid = [" AND ".join(f"x{k} IS t{term}" for k, term in enumerate(cell)) for cell in cells]
    yield "Half of a full grid", made(grid)
    yield "Every input monotone", made(drawn(3), monotone=True)
    yield "An α-cut", made(drawn(3), inference={"alpha_cut": 0.2})
    summed = {"aggregation": "sum"}
    yield "Summed rules", made(drawn(3), inference=summed)
    yield "Werners' AND", made(drawn(3), inference={"and": {"werners": 0.5}})
    bells = {name: {"gaussian": {"mean": at[1], "sigma": 20}} for name, at in TRIANGLES.items()}
    curved = {"name": "risk", "range": [0, 100], "terms": bells}
    yield "Summed rules with curved conclusions", made(drawn(3), inference=summed, output=curved)
    # With one condition each, about half of the rules fire at once.
    for defuzzifier, monotone in product(
        ("centroid", "bisector", "mean_of_maximum"), (False, True)
    ):
        inference = summed | {"defuzzifier": defuzzifier}
        label = f"The same with one condition, {defuzzifier}{', monotone inputs' * monotone}"
        yield label, made(drawn(1), monotone, inference=inference, output=curved)
    for aggregation, defuzzifier in product(
        ("probor", "einstein"), ("centroid", "mean_of_maximum")
    ):
        inference = {"aggregation": aggregation, "defuzzifier": defuzzifier}
        label = f"The same under {aggregation}, {defuzzifier}, monotone inputs"
        yield label, made(drawn(1), monotone=True, inference=inference, output=curved)
