"""Time `check` on large rule bases, and the impact of a change on 100,000 applications.

python benchmarks/check.py
"""

import time
from itertools import islice, product

import numpy as np

import scorewright
from scorewright.analysis.checks import check
from scorewright.analysis.impact import Comparison

INPUTS, RULES = 25, 500
APPLICATIONS, PIECE = 100_000, 5_000
CONCLUSIONS = ("low", "medium", "high")


def number_input(random):
    a, b, c, d = np.sort(random.choice(np.arange(5, 96), 4, replace=False)).tolist()
    shapes = [{"falling": [a, b]}, {"triangle": [a, b, c]}, {"triangle": [b, c, d]}]
    terms = {f"t{k}": shape for k, shape in enumerate([*shapes, {"rising": [c, d]}])}
    return {"type": "number", "min": 0, "max": 100, "terms": terms}


def random_conditions(random, length):
    names = random.choice(INPUTS, length, replace=False)
    return " AND ".join(f"x{name} IS t{random.integers(4)}" for name in names)


def rule_base(conditions, random, monotone=False, **sections):
    declared = {"monotone": "safer"} if monotone else {}
    triangles = ([0, 0, 50], [0, 50, 100], [50, 100, 100])
    terms = {name: {"triangle": at} for name, at in zip(CONCLUSIONS, triangles, strict=True)}
    return scorewright.load(
        {
            "format": 1,
            "name": "large",
            "inputs": {f"x{k}": number_input(random) | declared for k in range(INPUTS)},
            "output": {"name": "risk", "range": [0, 100], "terms": terms},
            "rules": {
                f"r{k}": f"IF {condition} THEN risk IS {random.choice(CONCLUSIONS)}"
                for k, condition in enumerate(conditions)
            },
            "policy": {"approve_from": 560, "decline_below": 540},
            **sections,
        }
    )


def rule_bases(random):
    def drawn(length):
        return [random_conditions(random, length) for _ in range(RULES)]

    for length in (2, 3, 5):
        yield f"{length} conditions a rule", rule_base(drawn(length), random)
    with_or = [f"({a}) OR NOT ({b} OR {c})" for a, b, c in zip(*map(drawn, (3, 1, 1)), strict=True)]
    yield "OR and NOT in every rule", rule_base(with_or, random)
    cells = islice(product(range(4), repeat=5), RULES)
    grid = [" AND ".join(f"x{k} IS t{term}" for k, term in enumerate(cell)) for cell in cells]
    yield "half of a full grid", rule_base(grid, random)
    yield "every input monotone", rule_base(drawn(3), random, monotone=True)
    yield "an α-cut", rule_base(drawn(3), random, inference={"alpha_cut": 0.2})
    yield "summed rules", rule_base(drawn(3), random, inference={"aggregation": "sum"})
    yield "Werners' AND", rule_base(drawn(3), random, inference={"and": {"werners": 0.5}})


def compare(before, after, applications):
    comparison = Comparison(before, after)
    for start in range(0, len(applications), PIECE):
        comparison.add_applications(applications[start : start + PIECE])
    return comparison.impact()


def timed(label, function, *arguments):
    wall, cpu = time.perf_counter(), time.process_time()
    function(*arguments)
    print(f"{label:44}{time.perf_counter() - wall:6.2f} s{time.process_time() - cpu:7.2f} s of CPU")


def main():
    random = np.random.default_rng(0)
    check(rule_base([random_conditions(random, 2)], random))  # Loads the compiled code.
    print(f"check, {INPUTS} inputs and {RULES} rules")
    for label, model in rule_bases(random):
        timed(f"  {label}", check, model)
    print(f"impact, {APPLICATIONS:,} applications")
    names = list(model.document.inputs)
    rows = random.uniform(0, 100, (APPLICATIONS, INPUTS)).tolist()
    applications = [dict(zip(names, row, strict=True)) for row in rows]
    before, after = (
        rule_base([random_conditions(random, 3) for _ in range(RULES)], random) for _ in range(2)
    )
    timed("  the same inputs", compare, before, after, applications)
    inputs = after.document.inputs | {"new": {"type": "number", "optional": True}}
    wider = scorewright.Model(after.document.replace(inputs=inputs))
    timed("  a new input", compare, before, wider, applications)
    timed("  a dropped input", compare, wider, before, [row | {"new": 1} for row in applications])


if __name__ == "__main__":
    main()
