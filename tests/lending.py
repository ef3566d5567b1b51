"""A model with grades and each kind of offer, small enough to work out by hand."""

import yaml

LOAN = """
format: 2
name: loan
inputs:
  income:
    type: number
    min: 0
    monotone: safer
    path: applicant.income.monthly
    terms: {low: {falling: [60, 200]}, high: {rising: [60, 200]}}
  amount: {type: number, min: 0, changeable: true}
  region: {type: category, values: [north, south, east]}
  joined: {type: date}
  years_with_us:
    type: number
    formula: years(joined, today)
    terms: {short: {falling: [0, 5]}, long: {rising: [0, 5]}}
base_points: 550
factors:
  affordability:
    terms: {poor: {singleton: -40}, good: {singleton: 30}}
  loyalty:
    range: [-30, 30]
    terms: {poor: {triangle: [-30, -15, 0]}, good: {triangle: [0, 15, 30]}}
grades: {A: 580, B: 550, C: 520}
offers:
  rate: {by: [grade], table: [[A, 5.9], [B, 8.9], [C, 13.9]]}
  limit: {formula: "min(income * 10, 20000)"}
  deposit: {range: [0, 30], terms: {small: {triangle: [0, 5, 10]}, large: {triangle: [10, 20, 30]}}}
rules:
  low-income: IF income IS low THEN affordability IS poor
  high-income: IF income IS high THEN affordability IS good
  newcomer: IF years_with_us IS short THEN loyalty IS poor
  regular: IF years_with_us IS long THEN loyalty IS good
  weak: IF affordability IS poor THEN deposit IS large
  sound: IF affordability IS good THEN deposit IS small
  marginal: IF score < 570 AND amount > 1500 THEN REFER
  closed: IF region IN (south, east) THEN DECLINE BECAUSE "We do not lend in this region"
  over-limit: IF amount > limit THEN REFER
policy: {approve_from: 540, decline_below: 520}
"""

AS_OF = "2026-06-01"
OLD, NEW = "2015-01-01", "2026-01-01"  # Loyalty is +15 and −15.

# Income, amount, region and date joined; then the decision, score, grade, rate, limit and deposit.
# At 130, both terms are at 1/2: affordability is −5, and the deposit's clipped triangles have
# areas of 3.75 and 7.5 around 5 and 20, so its centroid is 15.
BY_HAND = [
    ((200, 1000, "north", OLD), ("approve", 595, "A", 5.9, 2000, 5)),
    ((200, 2000, "north", OLD), ("approve", 595, "A", 5.9, 2000, 5)),
    ((200, 2001, "north", OLD), ("refer", 595, "A", 5.9, 2000, 5)),
    ((3000, 1600, "north", NEW), ("refer", 565, "B", 8.9, 20000, 5)),
    ((130, 1000, "north", OLD), ("approve", 560, "B", 8.9, 1300, 15)),
    ((130, 1000, "north", NEW), ("refer", 530, "C", 13.9, 1300, 15)),
    ((60, 500, "north", OLD), ("refer", 525, "C", 13.9, 600, 20)),
    ((60, 500, "north", NEW), ("decline", 495, None, None, None, None)),
    ((200, 1000, "East", OLD), ("decline", 595, "A", None, None, None)),
]


def loan(**sections):
    """The model's data. `rules`, `inputs` and `offers` are added to; other sections replaced."""
    data = yaml.safe_load(LOAN)
    for name, section in sections.items():
        data[name] = data[name] | section if name in ("rules", "inputs", "offers") else section
    return data


def application(income=200, amount=1000, region="north", joined=OLD, **others):
    nested = {"applicant": {"income": {"monthly": income}}}
    return nested | {"amount": amount, "region": region, "joined": joined} | others
