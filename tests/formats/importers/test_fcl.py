import pytest

from tests.formats.importers.samples import FCL, FIS, RULES, converted, model, refusal

THIRD = "IF debt IS heavy THEN risk IS large WITH 0.5"
HEAVY = "TRAPE 0.2 0.6 1 1"
SECOND_OUTPUT = {
    "risk : REAL;": "risk, rate : REAL;",
    "RULEBLOCK first": "DEFUZZIFY rate TERM dear := 9; TERM cheap := 3; END_DEFUZZIFY RULEBLOCK a",
}


def test_it_is_the_model_that_the_fis_file_gives():
    assert converted(FCL)[0] == converted(FIS)[0]


@pytest.mark.parametrize(
    "changes",
    [
        {"RULEBLOCK first": "(* a\n*) /* b */ // c\nRULEBLOCK"},
        {";": ""},
        {"RANGE := (0 .. 100)": "RANGE(0 .. 100)"},
        {" IS ": " is ", "TERM": "term", "IF income": "if INCOME", "risk IS": "Risk IS"},
        {"(0 .. 200)": "(0..2E2)", ":=": ": =", "income : REAL": "income REAL"},
        {"(40, 1) (120, 0)": "(0,1), (40,1), (+120.,0), (200,0)"},
        {"ACCU : MAX;": "", "METHOD : COG;": "METHOD: CoG; ACCUM: MAX;"},
        {"debt IS NOT heavy": "NOT (debt IS heavy)", "risk IS small": "(risk IS small)"},
        {HEAVY: "Trapezoid 0.2 0.6 1 1 1.000"},
        {"    RULE 3": "END_RULEBLOCK RULEBLOCK second AND : PROD; ACCU : MAX; RULE 3"},
    ],
)
def test_ways_of_writing_give_the_same_model(changes):
    changes = dict(reversed(changes.items()))
    assert converted(FCL, changes)[0] == converted(FCL)[0]


@pytest.mark.parametrize(
    ("fcl", "fis"),
    [
        ("GAUSS 0.6 0.2", "'gaussmf',[0.2 0.6]"),
        ("GAUSS2 1 2 3 4", "'gauss2mf',[2 1 4 3]"),
        ("GBELL 1 2 3", "'gbellmf',[1 2 3]"),
        ("Bell 3 1 2", "'gbellmf',[1 2 3]"),
        ("SIGM -4 3", "'sigmf',[-4 3]"),
        ("Sigmoid 3 -4", "'sigmf',[-4 3]"),
        ("DSIGM 1 2 3 4", "'dsigmf',[1 2 3 4]"),
        ("SigmoidDifference 2 1 3 4", "'dsigmf',[1 2 3 4]"),
        ("SigmoidProduct 2 1 -3 4", "'psigmf',[1 2 -3 4]"),
    ],
)
def test_each_dialect_has_its_own_order_of_numbers(fcl, fis):
    assert converted(FCL, {HEAVY: fcl})[0] == converted(FIS, {"'trapmf',[0.2 0.6 1 1]": fis})[0]


def test_and_binds_tighter_than_or():
    changes = {"OR debt IS heavy": "OR debt IS very heavy AND income IS high"}
    document, notes = converted(FCL, changes)
    assert "low OR (debt IS VERY heavy AND income IS high) THEN" in document.rules["rule-1"]
    assert "line 22: AND is taken before OR" in notes


def test_one_of_and_and_or_implies_the_other():
    assert converted(FCL, {"AND : MIN": "OR : ASUM"})[0].to_data()["inference"] == {
        "and": "product"
    }


def test_repeated_rule_numbers_lose_no_rule():
    rules = converted(FCL, {"RULE 3": "RULE 1"})[0].rules
    assert list(rules) == ["rule-1", "rule-2", "rule-1-2"]
    assert list(rules.values()) == list(RULES.values())


def test_the_default_is_not_carried_over():
    changes = {"METHOD": "DEFAULT := 0;\nMETHOD", "income IS low OR ": ""}
    assert "line 17: `DEFAULT` is not carried over" in converted(FCL, changes)[1]
    result = model(FCL, changes).score({"income": 0, "debt": 0})
    assert (result.decision, result.score) == ("refer", None)


@pytest.mark.parametrize(
    ("shape", "ends"), [("TRIAN 40 80 90", (0, 90)), ("GAUSS 80 25", (-20, 180))]
)
def test_an_output_without_a_range_spans_its_terms(shape, ends):
    changes = {"RANGE := (0 .. 100);": "", "TRIAN 40 80 100": shape}
    assert converted(FCL, changes)[0].output.range == ends


def test_singletons_give_a_weighted_mean():
    changes = {"(0, 0) (20, 1) (50, 0)": "10", "TRIAN 40 80 100": "90", "COG": "COGS"}
    result = model(FCL, changes).score({"income": 110, "debt": 0.4})
    assert result.fuzzy_output == pytest.approx((0.4 * 10 + 0.5 * 90) / 0.9)


def test_without_an_accumulation_conclusions_are_summed_and_a_note_says_so():
    document, notes = converted(FCL, {"ACCU : MAX;": ""})
    assert document.inference.aggregation == "sum"
    assert "no `ACCU`" in notes


def test_one_output_of_several_is_picked_and_the_weight_is_the_whole_rule_s():
    changes = SECOND_OUTPUT | {THIRD: "IF debt IS heavy THEN rate IS dear, risk IS large WITH 0.5"}
    assert "`risk`, `rate`" in refusal(FCL, changes)
    assert "did you mean `rate`" in refusal(FCL, changes, "rates")
    document, notes = converted(FCL, changes, "RATE")
    assert document.rules["rule-3"] == "IF debt IS heavy THEN rate IS dear WITH 0.5"
    assert document.rules["risk-rule-3"] == "IF debt IS heavy THEN risk IS large WITH 0.5"
    assert (document.output.name, list(document.offers)) == ("rate", ["risk"])
    assert "`risk` is an offer" in notes


def test_an_output_that_cannot_be_an_offer_is_left_out_by_cause():
    document, notes = converted(FCL, SECOND_OUTPUT, "risk")
    assert not document.offers
    assert "no rule concludes `rate`" in notes


def test_an_offer_may_read_the_score_s_output_but_not_the_reverse():
    changes = SECOND_OUTPUT | {THIRD: "IF risk IS large THEN rate IS dear"}
    assert "chained" in refusal(FCL, changes)
    assert refusal(FCL, changes, "rate").startswith("line 24: chained outputs")
    rules = converted(FCL, changes, "risk")[0].rules
    assert rules["rate-rule-3"] == "IF risk IS large THEN rate IS dear"


def test_a_function_block_is_picked_by_its_output():
    changes = {"END_FUNCTION_BLOCK": "END_FUNCTION_BLOCK " + FCL.replace("loan", "card")}
    assert "`loan.risk`, `card.risk`" in refusal(FCL, changes)
    assert converted(FCL, changes, "card.risk")[0].name == "card"


@pytest.mark.parametrize(
    ("changes", "line", "cause"),
    [
        ({"TRIAN 40 80 100": "FUNCTION (debt * 3) + 1"}, 16, "Sugeno"),
        ({"COG": "COGS"}, 16, "Tsukamoto"),
        ({HEAVY: "COSINE 1 2"}, 11, "`COSINE`"),
        ({HEAVY: "GAUSS income 2"}, 11, "depends on `income`"),
        ({HEAVY: "(0, 0) (1, 2)"}, 11, "less than or equal to 1"),
        ({"TERM high": "TERM low"}, 7, "two terms called `low`"),
        ({"AND : MIN": "AND : HAMACHER"}, 20, "`HAMACHER`"),
        ({"    RULE 3": "END_RULEBLOCK RULEBLOCK b ACT : PROD; RULE 3"}, 24, "one implication"),
        ({"risk IS small": "risk IS NOT small"}, 23, "negated or hedged conclusion"),
        ({"WITH 0.8": "WITH debt"}, 23, "weight that is a variable"),
        ({"income IS high": "income IS hihg"}, 23, "did you mean `high`"),
        ({"IF debt": "IF " + "(" * 500 + "debt"}, 24, "nested"),
        ({"AND : MIN;": "ENABLED : FALSE;"}, 20, "disabled"),
        ({"RULE 2": "(* RULE 2"}, 23, "never closed"),
        ({"END_FUNCTION_BLOCK\n": ""}, 26, "the end of the file"),
    ],
)
def test_what_we_cannot_represent_is_refused_by_name_and_line(changes, line, cause):
    message = refusal(FCL, changes)
    assert message.startswith(f"line {line}: ")
    assert cause in message


SHOULDERS = {
    "(0, 0) (20, 1) (50, 0)": "(0, 1) (20, 1) (40, 0)",
    "TRIAN 40 80 100": "(60, 0) (80, 1) (100, 1)",
}


@pytest.mark.parametrize(
    ("sample", "changes"),
    [
        (FCL, SHOULDERS | {"RANGE := (0 .. 100);": ""}),
        (FCL, SHOULDERS | {"(0 .. 100)": "(-inf .. inf)"}),
        # The end that is given holds, though the other is not.
        (FCL, SHOULDERS | {"(0 .. 100)": "(0 .. inf)", "(0, 1) (20, 1)": "(-50, 1) (20, 1)"}),
        (
            FIS,
            {
                "Range=[0 100]": "Range=[-inf inf]",
                "'trimf',[0 20 50]": "'discretemf',[0 1 20 1 40 0]",
                "'trimf',[40 80 100]": "'discretemf',[60 0 80 1 100 1]",
            },
        ),
    ],
    ids=["no range", "endless", "one end", "fis"],
)
def test_an_output_without_a_range_keeps_the_shoulders_of_its_terms(sample, changes):
    shouldered = model(sample, changes)
    assert shouldered.document.output.range == (0, 100)
    assert shouldered.score({"income": 200, "debt": 0}).fuzzy_output == pytest.approx(
        (0.8 * 24 * 12 + 0.4 * 16 * (24 + 16 / 3)) / (0.8 * 24 + 0.4 * 16)
    )


def test_a_term_made_for_a_negated_conclusion_does_not_stretch_the_range():
    changes = {"Range=[0 100]": "Range=[-inf inf]", "0 1, 2 (0.5)": "0 1, -2 (0.5)"}
    changes["'trimf',[40 80 100]"] = "'gaussmf',[10 60]"
    assert converted(FIS, changes)[0].output.range == (0, 100)
