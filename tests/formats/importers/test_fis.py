import math

import numpy as np
import pytest

from scorewright import ApplicationError, Model
from tests.formats.importers.samples import FIS, RULES, converted, model, refusal

HEAVY = "'trapmf',[0.2 0.6 1 1]"
THIRD = "0 1, 2 (0.5) : 1"


def third_rule(changes, debt):
    """Its strength before the weight."""
    return 2 * model(FIS, changes).rules.strengths(np.array([[0.0], [debt]]))[2, 0]


def test_names_order_and_rules_carry_over():
    document, _ = converted(FIS)
    assert (document.name, list(document.inputs)) == ("loan", ["income", "debt"])
    assert document.rules == RULES
    assert "inference" not in document.to_data()


def test_a_range_refuses_and_never_clips():
    assert "a value outside them is an error" in converted(FIS)[1]
    with pytest.raises(ApplicationError, match="debt"):
        model(FIS).score({"income": 50, "debt": 1.2})


@pytest.mark.parametrize(
    "changes",
    [
        {"[System]": "% by hand\n## more\n [ system ] % here"},
        {"=": " = ", "':'": "' : '"},
        {"[0 20 50]": "[0 20 50 0]", "[0 200]": "[0, 2e+02];"},
        {"'mamdani'": "'Mamdani' % it's so", "NumRules": "numrules"},
        {THIRD: "0.000\t1.000 , 2.000 (0.500) :1  "},
        {"AndMethod='min'\n": "", "ImpMethod='min'": "ImpMethod=''"},
    ],
)
def test_ways_of_writing_give_the_same_model(changes):
    assert converted(FIS, changes)[0] == converted(FIS)[0]


@pytest.mark.parametrize(
    ("spelling", "degree"),
    [
        ("'gaussmf',[0.2 0.6]", math.exp(-0.5)),
        ("'gaussmf',[-0.2 0.6]", math.exp(-0.5)),
        ("'gauss2mf',[0.5 0.1 0.1 0.2]", math.exp(-2)),
        ("'gbellmf',[0.1 2 0.6]", 1 / 17),
        ("'sigmf',[10 0.3]", 1 / (1 + math.exp(-1))),
        ("'dsigmf',[10 0.3 5 0.4]", 1 / (1 + math.exp(-1)) - 0.5),
        ("'psigmf',[10 0.3 -5 0.4]", 0.5 / (1 + math.exp(-1))),
        ("'smf',[0.2 1]", 0.125),
        ("'zmf',[0.2 1]", 0.875),
        ("'pimf',[0 0.1 0.2 1]", 0.875),
        ("'rampmf',[1 0]", 0.6),
        ("'trapmf',[-inf -inf 0 1]", 0.6),
        ("'discretemf',[0 0 0.8 0.5]", 0.25),
    ],
)
def test_each_function_takes_its_numbers_in_matlab_order(spelling, degree):
    assert third_rule({HEAVY: spelling}, 0.4) == pytest.approx(degree)


@pytest.mark.parametrize(
    ("code", "degree"),
    [
        *[("1.05", 0.5), ("1.2", 1 / 16), ("-1.20", 15 / 16), ("1.4", 1 / 256)],
        *[("1.3", 1 / 8), ("1.01", 0.125**0.5), ("1.15", 1 / 8), ("0.99", 1)],
    ],
)
def test_hedges_are_fractions_of_the_term_number(code, degree):
    assert third_rule({THIRD: f"0 {code}, 2 (0.5) : 1"}, 0.3) == pytest.approx(degree, abs=1e-5)


def test_a_negated_conclusion_is_the_complement_of_its_term():
    document, notes = converted(FIS, {THIRD: "0 1, -1 (0.5) : 1"})
    assert document.output.terms["not_small"].points == ((0, 1), (20, 0), (50, 1), (100, 1))
    assert document.rules["rule-3"].endswith("risk IS not_small WITH 0.5")
    assert "`not_small`" in notes


def test_odd_names_stay_and_repeated_ones_are_told_apart():
    changes = {
        "'low'": "'very'",
        "'high'": "'very'",
        "'heavy'": "'> 50% \"d'or\"'",
        "'debt'": "'долг 2'",
    }
    document, notes = converted(FIS, changes | {"'loan'": "'a/b'", "'small'": "''"})
    assert list(document.inputs["income"].terms) == ["very", "very-2"]
    assert list(document.inputs["долг 2"].terms) == ['> 50% "d\'or"']
    assert (document.name, list(document.output.terms)) == ("a-b", ["mf1", "large"])
    assert "line 18: the name `very` is repeated" in notes


def test_methods_carry_over():
    changes = {
        "Method='min'": "Method='prod'",
        "AggMethod='max'": "AggMethod='sum'",
        "centroid": "mom",
    }
    assert converted(FIS, changes)[0].to_data()["inference"] == {
        **{"and": "product", "or": "max", "implication": "product"},
        **{"aggregation": "sum", "defuzzifier": "mean_of_maximum"},
    }


@pytest.mark.parametrize(
    ("changes", "note", "rules"),
    [
        ({THIRD: "0 1, 0 (0.5) : 1"}, "line 36: the rule concludes nothing", 2),
        ({"[0 20 50]": "[110 120 150]"}, "line 30: left out `small`, with its rules", 2),
        ({"Type=": "Colour='red'\nType="}, "line 3: the setting `colour` is not carried", 3),
        ({"NumRules=3": "NumRules=2"}, "line 6: NumRules is `2`, but the file has 3", 3),
        ({"NumMFs=1": "MF2='odd':'mymf',[1]"}, "line 23: left out `odd`, which no rule uses", 3),
    ],
)
def test_nothing_is_left_out_silently(changes, note, rules):
    document, notes = converted(FIS, changes)
    assert note in notes
    assert len(document.rules) == rules


@pytest.mark.parametrize(
    ("changes", "line", "cause"),
    [
        ({"mamdani": "tsukamoto"}, 3, "neither Mamdani nor Sugeno"),
        ({"mamdani": "sugeno", "centroid": "wtsum"}, 11, "`wtsum`"),
        ({"Type=": "TypeReductionMethod='karnikmendel'\nType="}, 3, "type-2"),
        ({"centroid": "mydefuzz"}, 11, "`mydefuzz`"),
        ({"AndMethod='min'": "AndMethod='hamacher_product'"}, 7, "`hamacher_product`"),
        ({HEAVY: "'spikemf',[1 2]"}, 24, "`spikemf`"),
        ({HEAVY: "'trapmf',[0.6 0.2 1 1]"}, 24, "left to right"),
        ({HEAVY: "'trimf',[0.2 0.6 1 1]"}, 24, "takes 3 numbers"),
        ({HEAVY: "'trimf',[0,2 6 10]"}, 24, "decimal comma"),
        ({"[0 20 50]": "[20 20 20]"}, 30, "singleton"),
        ({"[0 200]": "[200 0]"}, 13, "low to high"),
        ({THIRD: "0 0, 2 (1) : 1"}, 36, "no condition"),
        ({"[0 100]": "[0 1e-320]"}, 26, "too narrow"),
        ({THIRD: ""}, 6, "NumRules"),
        ({THIRD: "0 2, 2 (1) : 1"}, 36, "none numbered 2"),
        ({THIRD: "1, 2 (1) : 1"}, 36, "expected a rule"),
        ({THIRD: "0 1, 2 (1.5) : 1"}, 36, "weight"),
        ({THIRD: "0 1, 2.2 (1) : 1"}, 36, "hedged conclusion"),
        ({"'debt'": f"'{'d' * 300}'"}, 20, "200 characters"),
    ],
)
def test_what_we_cannot_represent_is_refused_by_name_and_line(changes, line, cause):
    message = refusal(FIS, changes)
    assert message.startswith(f"line {line}: ")
    assert cause in message


SUGENO = """[System]
Type='sugeno'
AndMethod='prod'
DefuzzMethod='wtaver'
[Input1]
Name='debt'
Range=[0 10]
MF1='low':'linzmf',[0 10]
MF2='high':'linsmf',[0 10]
[Output1]
Name='risk'
Range=[0 1]
MF1='small':'constant',[10]
MF2='large':'linear',[0 70]
[Output2]
Name='rate'
Range=[0 20]
MF1='cheap':'constant',[4]
MF2='dear':'constant',[12]
[Rules]
1, 1 1 (1) : 1
2, 2 2 (1) : 1
2, 2 0 (1) : 1
"""


def test_a_sugeno_system_gives_the_weighted_average_of_its_rules():
    result = Model(converted(SUGENO, {}, "risk")[0]).score({"debt": 7.5})
    assert result.fuzzy_output == pytest.approx((0.25 * 10 + 2 * 0.75 * 70) / 1.75)
    assert result.offer == {"rate": 0.25 * 4 + 0.75 * 12}
    assert "varies" in refusal(SUGENO, {"[0 70]": "[2 70]"}, "risk")
