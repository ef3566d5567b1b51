import pytest

from scorewright.analysis.changes.topics import changed_topics
from scorewright.document import parse_document
from scorewright.errors import ModelError
from scorewright.formats.model_file import parse_text

MODEL = """
format: 2
name: loan
description: Small loans
inputs:
  income:
    type: number
    min: 0
    special: {withheld: -9}
    reason_if_low: {code: R7, text: Income too low}
    terms: {low: {falling: [60, 200]}, usual: {gaussian: {mean: 120, sigma: 30}}}
  region: {type: category, values: [north, south], terms: {far: {values: {north: 0.5}}}}
base_points: 550
factors:
  means: {label: Means, lambda_cut: 0.9, terms: {poor: {singleton: -40}}}
grades: {A: 580, B: 550}
offers:
  rate: {by: [grade, income], table: [[A, [0, 100], 5.9], ["*", "*", 8.9]]}
  limit: {formula: income * 10}
rules:
  low: IF income IS low THEN means IS poor
  floor: IF income < 5 THEN DECLINE
inference: {and: {werners: 0.5}, alpha_cut: 0.1}
scale: {points: 600, odds: 50, pdo: 20}
policy: {approve_from: 540, decline_below: 520}
training: {rows: 100, defaults: 10, protected: [sex]}
"""


def variations(data):
    """With each value in turn changed by a hair."""
    if isinstance(data, dict | list):
        for key in data if isinstance(data, dict) else range(len(data)):
            for inner in variations(data[key]):
                copy = data.copy()
                copy[key] = inner
                yield copy
    else:
        yield f"{data}1" if isinstance(data, str) else data + (1e-11 if type(data) is float else 1)


def test_no_change_escapes_and_none_is_written_as_code():
    before, seen = parse_text(MODEL), 0
    for data in variations(before.to_data()):
        try:
            after = parse_document(data)
        except ModelError:
            continue
        lines = [
            line for each in changed_topics(before, after).values() for line in each.sentences()
        ]
        assert lines, data
        assert not set("{}[]`") & set("".join(lines))
        seen += 1
    assert seen > 30
    assert changed_topics(before, parse_text(MODEL)) == {}


@pytest.mark.parametrize(
    ("old", "new", "line"),
    [
        ("singleton: -40", "singleton: -50", "Factor “Means” · Points for poor: −40 → −50"),
        (
            "{werners: 0.5}",
            "min",
            "Inference · How AND combines conditions: the Werners operator, at 0.5 → min",
        ),
        ("from: 540", "from: 545", "Cut-offs · Approve from: 540 → 545"),
        ("A: 580", "A: 590", "Grade A: from 580 points → from 590 points"),
    ],
)
def test_a_change_reads_as_words(old, new, line):
    [topic] = changed_topics(parse_text(MODEL), parse_text(MODEL.replace(old, new))).values()
    assert list(topic.sentences()) == [line]


def test_a_table_key_of_numbered_categories_is_not_read_as_a_band():
    def model(rate):
        data = parse_text(MODEL).to_data()
        data["inputs"]["segment"] = {"type": "category", "values": ["1", "2", "3"]}
        table = [[[1, 2], [0, 100], "*", rate], ["*", "*", "*", 9]]
        data["offers"]["rate"] = {"by": ["segment", "income", "grade"], "table": table}
        return parse_document(data)

    [topic] = changed_topics(model(5), model(6)).values()
    [line] = topic.sentences()
    assert line.endswith("→ 6 for segment 1 or 2 and income from 0, under 100 and any grade")
