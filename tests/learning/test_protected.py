import numpy as np
import polars as pl
import pytest

import scorewright
from scorewright.analysis.statistics.groups import count_groups
from scorewright.errors import ApplicationError
from scorewright.learning.options import TrainingOptions
from scorewright.learning.preparation.protected import attribute_of
from scorewright.learning.training import run_training
from scorewright.scoring.protected import split_protected
from tests.learning.loans import loans, written

RANDOM = np.random.default_rng(0)
CODES = RANDOM.integers(0, 12, 600)
AGES = (18 + RANDOM.gamma(3, 6, 600)).astype(int)
APPLICATION = {"income": 100, "amount": 900, "arrears": 0, "home": "rent", "noise": 0}

PROTECTED = """zip_code CODE_GENDER DAYS_BIRTH NAME_FAMILY_STATUS DateOfBirth MaritalStatus
    derived_race applicant_ethnicity-1 co-applicant_age applicant_age_above_62 census_tract
    birth_number STATE_OF_BIRTH NACIONALITY RESIDENCIAL_ZIP_3 famges alter gastarb foreign_worker
    Staatsangehörigkeit PLZ Âge état_civil fecha_nacimiento idade_cliente CEP płeć Yaş пол 年龄
    AgeGroup age_at_loan_start age_of_card_holder car_owner_age is_female religion has_disability
    age_oldest_applicant 申请人年龄 estado_conyugal Kirchensteuer residence_permit PostCd"""
OTHERS = """OWN_CAR_AGE loan_age account_age AVERAGE.ACCT.AGE Credit_History_Age age_of_car CLAGE
    customer_account_age idade_do_veiculo fahrzeugalter tract_median_age_of_housing_units wage
    mortgage_percentage CNT_FAM_MEMBERS POSTAL_ADDRESS_TYPE foreign_currency_loan minority_interest
    black_list autopay_disabled grace_period sussex single_family rate_cap policy_code ltv
    Alter_Immobilie account_age_customer"""


def test_names_tell_protected_attributes_from_their_lookalikes():
    assert [name for name in PROTECTED.split() if not attribute_of(pl.Series(name, CODES))] == []
    assert [name for name in OTHERS.split() if attribute_of(pl.Series(name, AGES))] == []


@pytest.mark.parametrize(
    ("name", "cells", "attribute"),
    [
        ("x", ["M", "F"], "sex"),
        ("title", ["Mr.", "Mrs.", "Miss"], "sex"),
        ("x", ["male : single", "female : divorced"], "sex"),
        ("status", ["Solteiro", "Casado", "Outro"], "marital status"),
        ("group", ["White", "Black or African American", "Asian"], "race"),
        ("group", ["Hindu", "Muslim"], "religion"),
        ("area", ["SW1A 1AA", "M1 1AE"], "postcode"),
        ("area", ["941xx", "100xx"], "postcode"),
        ("band", ["<25", "25-34", "35-64", "65+"], "age or birth"),
        ("X5", AGES, "age or birth"),
        ("veteran_age", AGES, "age or birth"),
        ("boat_age", CODES, None),
        ("X6", RANDOM.choice([12, 24, 36, 48, 60], 600), None),
        ("colour", ["white", "black", "silver"], None),
        ("pay_frequency", ["M", "F"], None),
        ("grade", list("ABCDEFM"), None),
        ("application_type", ["single", "joint"], None),
        ("car_origin", ["German", "French"], None),
        ("zip_matches", [0, 1], None),
    ],
)
def test_values_tell_where_names_do_not(name, cells, attribute):
    assert attribute_of(pl.Series(name, cells)) == attribute


def people():
    frame = loans(600).with_columns(
        Age=pl.Series(AGES), sexo=pl.Series(np.where(CODES < 6, "m", "f"))
    )
    is_man = (pl.col("sexo") == "m") ^ (pl.int_range(600) % 20 == 0)
    return frame.with_columns(
        home=pl.when(is_man & (pl.col("home") != "rent"))
        .then(pl.lit("owner"))
        .when(pl.col("home") == "rent")
        .then("home")
        .otherwise(pl.lit("parents"))
    )


def trained(replacing=None, base=None, **options):
    chosen = TrainingOptions(network_limit=0, **options)
    return run_training(
        people(), "bad", options=chosen, base=base, replacing=replacing, with_costs=False
    )


@pytest.fixture(scope="module")
def default():
    return trained()


def test_they_are_kept_out_by_default_and_their_proxies_are_named(default):
    model, summary = default
    assert model.document.training.protected == ("Age", "sexo")
    assert not {"Age", "sexo"} & model.document.inputs.keys()
    assert [(proxy.input, proxy.attribute) for proxy in summary.proxies] == [("home", "sexo")]


@pytest.mark.parametrize(
    ("options", "left"), [({"keep": ["age"]}, ["sexo"]), ({"keep_protected": True}, [])]
)
def test_options_let_them_in_though_an_earlier_model_protected_them(default, options, left):
    model, summary = trained(default[0].document, **options)
    assert "Age" in model.document.inputs
    assert summary.protected == left


def test_written_rules_get_them_for_the_fairness_figures():
    assert trained(base=written())[1].protected == ["Age", "sexo"]


def test_one_that_is_sent_in_an_application_changes_nothing(default):
    model = default[0]
    sent = APPLICATION | {"age": 71, "sexo": "f"}
    assert model.score(sent) == model.score(APPLICATION)
    assert split_protected(model.document, sent) == (APPLICATION, {"age": 71, "sexo": "f"})
    with pytest.raises(ApplicationError, match="`agee` is not an input"):
        model.score(APPLICATION | {"agee": 71})


def test_the_model_records_how_it_was_made(default, tmp_path):
    model = default[0]
    record = model.document.training.development
    assert record.outcome.model_dump() == {"column": "bad", "bad": ("1",), "good": ("0",)}
    assert record.options == {"network_limit": "0"}
    assert "protected attribute (sex)" in record.columns_left_out["sexo"]
    assert "`home` stands in strongly for `sexo`" in record.proxies[0]
    model.save(tmp_path / "model.yaml")
    assert scorewright.load(tmp_path / "model.yaml").document == model.document
    later = scorewright.recalibrate(model, loans(400, seed=1), "bad")
    assert later.document.training.development == record

    def hashed(frame):
        return scorewright.train(frame, "bad", network_limit=0).document.training.development

    assert hashed(people().cast(pl.String)[:, ::-1]).data_hash == record.data_hash
    assert hashed(people().head(599)).data_hash != record.data_hash


def test_an_outcome_keeps_the_meaning_that_it_had_in_training():
    frame = people().with_columns(status=1 - pl.col("bad")).drop("bad")
    model = scorewright.train(frame, "status", bad=0, network_limit=0)
    later = scorewright.recalibrate(model, frame, "status")
    assert later.document.training.defaults == people()["bad"].sum()


def test_monitoring_groups_births_that_are_given_to_the_day():
    sent = [{"born": "1980-02-01", "days": -12_345}, {"born": "1980-11-30", "days": -11_900}]
    counts = count_groups((each, True) for each in sent)
    assert counts == {"born": {"1980": (2, 2)}, "days": {"-12000": (2, 2)}}
