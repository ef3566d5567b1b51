from datetime import timedelta

import numpy as np
import polars as pl
import pytest

import scorewright
from scorewright.analysis.checks import check
from scorewright.document.dates import current_day
from scorewright.learning.options import TrainingOptions
from scorewright.learning.training import run_training
from tests.scoring.test_dates import tenure


@pytest.fixture(scope="module")
def loans():
    random = np.random.default_rng(0)
    years, first = random.integers(0, 10, 400), current_day() - timedelta(1500)
    applied = [first + timedelta(int(days)) for days in random.integers(0, 900, 400)]
    joined = [day - timedelta(366 * int(n)) for day, n in zip(applied, years, strict=True)]
    bad = random.random(400) < 0.6 - years / 20
    return pl.DataFrame({"joined": joined, "applied": applied, "bad": bad})


def train(frame, **options):
    base, options = scorewright.load(tenure()), TrainingOptions(**options)
    model, summary = run_training(frame, "bad", base=base, options=options, with_costs=False)
    return model.document, [note.code for note in summary.notes]


def test_past_loans_are_read_as_of_their_own_day(loans):
    document, notes = train(loans, date="applied", network_share=0.3)
    assert (document.training.inputs["tenure"].span, "no_as_of" in notes) == ((0, 9), False)
    assert list(document.network.reads) == ["tenure"]
    assert "no_as_of" in train(loans, network_limit=0)[1]


def test_the_check_s_example_is_nested_and_has_a_date_that_shows_the_gap():
    document = tenure("months(joined, today)", joined={"type": "date", "path": "customer.since"})
    terms = {"short": {"falling": [0, 30]}, "long": {"rising": [32, 60]}}
    document["inputs"]["tenure"]["terms"] = terms
    model = scorewright.load(document)
    findings = check(model).findings
    assert "dead_rule" not in {finding.code for finding in findings}
    example = next(finding.example for finding in findings if finding.code == "gap")
    assert 30 <= model.read([example]).values[1, 0] <= 32
