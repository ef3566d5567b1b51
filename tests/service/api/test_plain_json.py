"""The quick way to read a body must give just what the thorough way gives."""

import json
from contextlib import suppress
from unittest import mock

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from scorewright.errors import ScorewrightError
from scorewright_service.api import scoring_bodies, strict_json
from scorewright_service.api.strict_json import NotPlain
from scorewright_service.settings import Settings

LIMITS = Settings()
ODD = r"""-0 -0.0 9e1 1E2 1e999 -1e999 1e-999 1e-5 -1.5e-7 0.0001 1e15 1e16 9007199254740992.0 NaN
    -1e-300 18446744073709551616 -9223372036854775809 "\u0000" "\ud800" "\ud83d\ude00" "\u003a"
    "\u007f" "\u001f\b\/" "a:b" "]" 01 1. tru""".split()  # noqa: SIM905
scalars = st.one_of(
    st.sampled_from([*ODD, "1" * 63, "1" * 400]),
    st.builds(json.dumps, st.none() | st.booleans() | st.integers() | st.floats()),
    st.builds(json.dumps, st.text(max_size=4), ensure_ascii=st.booleans()),
)
names = st.sampled_from(['"a"', '"b"', '"c"', '"B"', '"é"', r'"\u0061"', '":"', r'"\u003a"'])


def objects(members):
    pairs = st.lists(members.map(": ".join), max_size=3)
    return pairs.map(lambda each: "{" + ", ".join(each) + "}")


values = st.recursive(
    scalars, lambda inner: inner.map("[{}]".format) | objects(st.tuples(names, inner)), max_leaves=3
)
others = st.sampled_from(["reference", "protected", "metadata", "application", "other"])
items = st.builds(
    '{{"application": {}{}}}'.format,
    objects(st.tuples(names, scalars | values)),
    st.just("") | st.builds(', "{}": {}'.format, others, values),
)


def outcome(read, text):
    try:
        return repr(read(bytearray(text.encode()), "key", LIMITS))
    except ScorewrightError as error:
        return repr(error)


def assert_same(read, text):
    refuse = mock.Mock(side_effect=NotPlain)
    with mock.patch.multiple(scoring_bodies, parse_plain=refuse, parse_plain_list=refuse):
        thorough = outcome(read, text)
    assert outcome(read, text) == thorough


@settings(max_examples=150, derandomize=True, deadline=None)
@given(items)
@example('{"application": {"a": 1, "a": "\\u003a"}}')
@example('{"application": {"a": ' + "[" * 40 + "]" * 40 + "}}")
def test_items_errors_and_hashes_are_the_same(item):
    assert_same(scoring_bodies.read_single, item)
    assert_same(scoring_bodies.read_batch, f'{{"items": [{item}, {item}]}}')


@pytest.mark.parametrize("body", ['{"items": [], "items": [1]}', '{"items": [], "a": []}', "[]"])
def test_so_are_the_refusals_of_a_batch(body):
    assert_same(scoring_bodies.read_batch, body)


def test_odd_values_are_the_same_and_usual_ones_go_the_quick_way():
    quick = set()
    for value in ODD:
        assert_same(scoring_bodies.read_single, f'{{"application": {{"a": {value}}}}}')
        with suppress(NotPlain):
            strict_json.parse_plain(value.encode())
            quick.add(value)
    assert {"9e1", "1e-5", '"a:b"'} < quick
