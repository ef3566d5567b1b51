import numpy as np
import pytest

from scorewright.learning.preparation.special_codes import find_codes

MONTHS = [*range(98)] * 5
COUNTS = [0] * 200 + [1] * 50 + [2] * 20 + [3, 4, 7]
SCORES = [*range(300, 851)]
DAYS_BEFORE = [*range(-17_000, 1, 20)]


def found(*cells, **context):
    return find_codes(np.array(cells, float), **context)


@pytest.mark.parametrize(
    ("rest", "codes"),
    [
        (MONTHS, [99999999]),
        (MONTHS, [-9, -8, -7]),
        (MONTHS, [997, 998, 999]),
        (MONTHS, [777, 888, 999]),
        (MONTHS, [-1]),
        (MONTHS, [-999, -1, 9999.99]),
        (DAYS_BEFORE, [365243]),
        (SCORES, [999]),
        (COUNTS, [96, 98]),
        (COUNTS, [-9]),
        (COUNTS, [-100]),
        ([*MONTHS, 123456789], [99999999]),
        ([*MONTHS, -3.5], [-9]),
    ],
)
def test_codes_that_are_sure(rest, codes):
    assert found(*rest, *codes * 20) == (codes, [])


@pytest.mark.parametrize(
    "cells",
    [
        [*range(-2, 9)] * 50,  # a payment status
        [*range(-1, 9)] * 50,
        [*range(-3, 60)] * 9,  # days late, or early
        [-1] * 5 + [0] * 9 + [*range(1, 30)] * 20,  # the tail of a bell
        [*range(-5, 100, 5)] * 9,
        [*range(100)] * 9,
        [*range(300, 1000), *[999] * 200],  # a score with a ceiling
        [*range(1000, 9900, 100), *[9999] * 50],
        [199, 299, 499, 999] * 50,  # prices
        [12, 24, 36, 48, 60, 96] * 50,
        [*MONTHS, *[-25] * 20],  # a fee
        [*SCORES, *[0] * 99],
        [*MONTHS, 5000],
    ],
)
def test_honest_values_are_never_declared(cells):
    assert found(*cells).sure == []


def test_a_lone_run_of_nines_is_only_pointed_out():
    assert found(*MONTHS, 99999999) == ([], [99999999])


def test_a_lone_minus_one_is_a_code_unless_it_could_pass_as_missing():
    assert found(*SCORES, -1, is_complete=True).sure == [-1]
    assert found(*SCORES, -1).sure == []


def test_a_bureau_gives_small_numbers_for_no_score():
    assert found(*SCORES, *[0] * 99, 14, 15, 17, is_score=True).sure == [0, 14, 15, 17]
    assert found(*MONTHS, is_score=True).sure == []
