"""Random rule bases and applications, from a seeded `random.Random`."""

LINEAR = ("falling", "rising", "triangle", "trapezoid", "points")
CURVED = (
    *("gaussian", "two_sided_gaussian", "bell", "sigmoid", "sigmoid_difference"),
    *("sigmoid_product", "s_curve", "z_curve", "pi_curve"),
)
ANDS = (
    *("min", "product", "bounded", "einstein", "mean"),
    *({"yager": 2.5}, {"werners": 0.4}, {"gamma": 0.6}),
)


def shape(random, kind):
    """A term that has area between 0 and 100, and may overhang or have vertical edges."""
    b, c = sorted(random.sample(range(5, 100, 5), 2))
    a, d = b - random.uniform(1, 40), c + random.uniform(1, 40)
    if kind in LINEAR:
        a, d = random.choice([a, a, b]), random.choice([d, d, c])
    width, slope = random.choice([0.2, 3, 10, 25]), random.uniform(0.05, 2)
    zigzag = [[x, random.random()] for x in sorted(random.choices(range(-10, 120, 10), k=5))]
    return {
        kind: {
            "falling": [b, random.choice([b, c])],
            "rising": [b, random.choice([b, c])],
            "triangle": [a, b, c],
            "trapezoid": [a, b, c, d],
            "points": zigzag,
            "gaussian": {"mean": b, "sigma": width},
            "two_sided_gaussian": [{"mean": b, "sigma": width}, {"mean": c, "sigma": 7}],
            "bell": {"width": width, "slope": 0.5 + slope, "centre": b},
            "sigmoid": {"slope": random.choice([slope, -slope]), "centre": b},
            "sigmoid_difference": [{"slope": slope, "centre": b}, {"slope": 0.4, "centre": c}],
            "sigmoid_product": [{"slope": slope, "centre": b}, {"slope": -0.4, "centre": c}],
            "s_curve": [b, c],
            "z_curve": [b, c],
            "pi_curve": [a, b, c, d],
        }[kind]
    }


def terms(random, kinds, count):
    return {f"t{number}": shape(random, random.choice(kinds)) for number in range(count)}


def condition(random, depth):
    if depth and random.random() < 0.7:
        parts = [condition(random, depth - 1) for _ in range(random.randint(2, 4))]
        return random.choice(["", "", "NOT "]) + f"({random.choice([' AND ', ' OR ']).join(parts)})"
    number = f"x{random.randrange(3)} IS"
    hedge = random.choice(["", "", "", "VERY ", "SOMEWHAT ", "NOT ", "NOT VERY "])
    ordinary = f"{number} {hedge}t{random.randrange(3)}"
    others = [f"{number} MISSING", f"{number} none", "kind IS b", f"kind IS {hedge}fine"]
    return random.choice([ordinary] * 8 + others + ["NOT kind IS MISSING", f"NOT {number} none"])


def rule_base(random, conjunction="min", input_kinds=LINEAR):
    inputs = {
        f"x{number}": {
            "type": "number",
            "optional": True,
            "special": {"none": -9, "other": 50.5},
            "terms": terms(random, input_kinds, 3),
        }
        for number in range(3)
    }
    inputs["kind"] = {
        "type": "category",
        "optional": True,
        "values": ["a", "b", "c"],
        "terms": {"fine": {"values": {"a": 1, "c": 0.3}}},
    }
    rules = {
        f"r{number}": f"IF {condition(random, 2)} THEN y IS t{random.randrange(4)} "
        f"WITH {random.choice([1, 1, 0, round(random.random(), 2)])}"
        for number in range(random.randint(1, 8))
    }
    if random.random() < 0.3:
        rules["always"] = "ALWAYS y IS t1 WITH 0.1"
    return {
        "format": 1,
        "name": "generated",
        "inputs": inputs,
        "output": {"name": "y", "range": [0, 100], "terms": terms(random, LINEAR, 4)},
        "rules": rules,
        "inference": {
            "and": conjunction,
            "or": random.choice([None, None, "max", "probor"]),
            "lambda_cut": random.choice([1, 0.7, {"t0": 0.4, "t2": 0.8}]),
            "alpha_cut": random.choice([0, 0, 0.1234]),
        },
    }


def application(random):
    def number():
        usual = random.uniform(-5, 105)
        return random.choice([usual] * 6 + [random.randrange(5, 100, 5), None, -9, 50.5])

    kind = random.choice(["a", "b", "c", "a", "unheard of", None])
    return {"x0": number(), "x1": number(), "x2": number(), "kind": kind}
