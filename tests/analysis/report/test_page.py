import re
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import polars as pl
import pytest
from sklearn.metrics import roc_auc_score

import scorewright
from scorewright.analysis.report import render, validate, validation_report
from scorewright.analysis.report.charts import term_chart
from scorewright.analysis.report.summary import summarise
from scorewright.errors import DataError
from tests.analysis.book import applications, trained
from tests.models import dials_data, loan

FLATTERY = "These figures flatter the model"


def test_the_report_is_whole_and_needs_nothing_else():
    model, frame = trained(), applications(600, 1)
    validation = validate(model, frame, "bad")
    html = render(validation)
    area = roc_auc_score(frame["bad"], -model.score_table(frame, reasons=False)["score"])
    figures, gain = validation.comparison.figures, validation.comparison.gain
    assert gain.value == pytest.approx(area - figures["linear"].auc.value)
    assert f"<b>{area:.3f}</b>AUC" in html
    assert model.document.content_hash in html
    assert "If <i>income</i> is “low” and <i>home</i> is not “settled”, then risk" in html
    assert "By <code>age</code>" in html
    assert html.count('<svg role="img"') == 10
    assert not re.search(r'http:|https:|<script|<link|src=|href="[^#]', html)
    assert FLATTERY not in html


@pytest.mark.parametrize(("fresh", "overlap"), [(0, "same"), (300, "shared")])
def test_training_rows_are_called_out(fresh, overlap):
    frame = pl.concat([applications(2000, 0).reverse(), applications(300, 1).head(fresh)])
    validation = validate(trained(), frame, "bad")
    assert validation.overlap == overlap
    assert FLATTERY in render(validation)


def test_one_recoded_column_does_not_hide_the_training_rows():
    frame = applications(2000, 0).with_columns(pl.col("income").abs() * 12)
    assert validate(trained(), frame, "bad").overlap == "shared"


def test_names_stay_text():
    name = "<script>$x^$ 収入 {{7*7}}"
    data = dials_data([f'IF "{name}" IS on THEN risk IS high'], [name], description=name)
    frame = pl.DataFrame({name: np.linspace(0, 1, 80), "<b>y": [0, 1] * 40, "g": [name, "x"] * 40})
    html = validation_report(scorewright.load(data), frame, "<b>y", protected=["g"], source=name)
    assert "&lt;script&gt;$x^$ 収入 {{7*7}}" in html
    assert not re.search("<script|<b>y", html)


def test_a_few_rows_give_a_report_that_says_what_was_not_tested():
    validation = validate(loan(), applications(3, 1), "bad")
    untested = {topic for topic, v in summarise(validation).items() if v.status == "untested"}
    assert untested >= {"Ranking", "Linear baseline", "Match index", "Drift", "Fairness"}
    assert "Too little data" in render(validation)


def test_rows_without_an_outcome_count_as_decisions_alone():
    frame = applications(200, 1).with_columns(pl.when(pl.int_range(200) >= 50).then("bad"))
    found = validate(trained(), frame, "bad").monitoring
    assert (found.volumes.decisions, found.outcomes.loans) == (200, 150)


def test_a_table_that_cannot_be_scored_names_the_cause():
    with pytest.raises(DataError, match="`price` is below its minimum"):
        validate(loan(), applications(5, 1).with_columns(price=-1), "bad")


def test_threads_draw_what_one_thread_does():
    shapes = loan().document.output.terms.values()
    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(term_chart, [shapes] * 8)) == {term_chart(shapes)}


def test_a_no_break_space_makes_no_second_group():
    frame = applications(60, 1).with_columns(g=pl.Series(["two words", "two\u00a0words"] * 30))
    (fairness,) = validate(loan(), frame, "bad", protected=["g"]).monitoring.fairness
    assert [group.decisions for group in fairness.groups] == [60]
