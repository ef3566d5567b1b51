import numpy as np
import polars as pl
import pytest

import scorewright
from tests.learning.sampled_book import BOOK, THIN


@pytest.fixture(scope="module")
def model():
    document = scorewright.train(BOOK.head(4000), "bad", network_limit=0).document
    crisp = {"large": "IF amount > 25000 THEN REFER", "poor": "IF income < 900 THEN DECLINE"}
    return scorewright.Model(document.replace(rules=document.rules | crisp))


def decisions(model, frame, **policy):
    changed = scorewright.Model(model.document.replace(policy=policy))
    return changed.score_table(frame, reasons=False)["decision"]


def test_each_row_is_what_that_cut_off_would_decide(model):
    table = scorewright.cutoffs(model, THIN, "bad", weight="w", gain=900, loss="amount")
    assert 15 < len(table.cut_offs) < 25
    for row in table.cut_offs[::4]:
        approved = THIN.filter(decisions(model, THIN, approve_from=row.cut_off) == "approve")
        bad, good = (approved.filter(pl.col("bad") == outcome) for outcome in (1, 0))
        assert row.approval_rate == pytest.approx(approved["w"].sum() / THIN["w"].sum())
        assert row.default_rate == pytest.approx(len(bad) / approved["w"].sum())
        assert row.defaults_avoided == pytest.approx(1 - len(bad) / THIN["bad"].sum())
        assert row.profit == pytest.approx(900 * good["w"].sum() - bad["amount"].sum())
    assert max(table.cut_offs, key=lambda row: row.profit).cut_off == table.proposed.approve_from


@pytest.mark.parametrize("amounts", [{}, {"gain": 1, "loss": 6}, {"gain": 1, "loss": 40}])
def test_the_proposed_band_refers_at_most_a_tenth_with_the_crisp_rules(model, amounts):
    band = scorewright.cutoffs(model, BOOK, "bad", **amounts).proposed
    made = decisions(model, BOOK, approve_from=band.approve_from, decline_below=band.decline_below)
    shares = [(made == each).mean() for each in ("approve", "refer", "decline")]
    assert shares == pytest.approx([band.approved, band.referred, band.declined])
    assert 0.05 < band.referred <= 0.1


def test_where_no_loan_pays_nobody_is_approved(model):
    table = scorewright.cutoffs(model, BOOK, "bad", gain=0, loss=1)
    assert (table.proposed.approved, table.cut_offs[-1].default_rate) == (0, None)


def test_a_loss_is_needed_only_for_the_defaults(model):
    frame = BOOK.with_columns(lost=pl.when(pl.col("bad") == 1).then("amount"))
    sparse, full = (
        scorewright.cutoffs(model, frame, "bad", gain=900, loss=name) for name in ("lost", "amount")
    )
    assert sparse.cut_offs == full.cut_offs
    with pytest.raises(scorewright.DataError, match="the gain `lost` is missing"):
        scorewright.cutoffs(model, frame, "bad", gain="lost", loss=1)


@pytest.mark.parametrize(
    "amounts", [{"gain": 1}, {"gain": 1, "loss": -5}, {"gain": np.nan, "loss": 1}]
)
def test_amounts_come_in_pairs_and_are_not_negative(model, amounts):
    with pytest.raises(scorewright.ScorewrightError, match=r"gain=|loss="):
        scorewright.cutoffs(model, BOOK, "bad", **amounts)


def test_unknown_categories_are_pointed_out():
    frame = THIN.with_columns(
        band=pl.when(pl.col("income") < 2500).then(pl.lit("low")).otherwise(pl.lit("high"))
    )
    model = scorewright.train(frame.drop("income"), "bad", weight="w", network_limit=0)
    frame = frame.with_columns(frame["band"].clone().scatter([0, 1], "mid"))
    notes = {note.code: note.message for note in scorewright.cutoffs(model, frame, "bad").notes}
    assert "`band` is none of the model's categories in 2 of the rows" in notes["unknown_category"]
