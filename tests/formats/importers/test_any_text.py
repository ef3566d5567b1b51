"""Whatever the text, a reader gives a model or an error with its line."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scorewright import Model, ModelError
from scorewright.formats.importers.translation import translate
from tests.formats.importers.samples import FCL, FIS, READERS

ODD = [
    *("", "\n", "0", "-1", "1.3", "-2.17", "0.99", "1e99", "1e999", "1e-320", "inf", "-inf", "nan"),
    *("'", '"', "(*", "//", "%", "\x00", "٣", "²", "..", "any", "very", "extremely", "NOT", "SUM"),
    *("gaussmf", "gbellmf", "sigmf", "discretemf", "GBELL", "SIGM", "mom", "COA", "sum", "prod"),
]


def pieces_of(sample):
    return re.findall(r"[\w.]+|\s+|.", sample)


def edits(sample):
    pieces = pieces_of(sample)
    words = [at for at, piece in enumerate(pieces) if not piece.isspace()]
    numbers = [at for at in words if pieces[at][0].isdigit()]
    new = st.sampled_from(ODD) | st.sampled_from(pieces) | st.text(max_size=3)
    anywhere = st.tuples(st.sampled_from(words), new)
    figures = st.tuples(st.sampled_from(numbers), st.sampled_from(ODD[2:13]))
    return st.lists(anywhere | figures, min_size=1, max_size=3)


def check(sample, text):
    try:
        document = translate(READERS[sample](text), None, "fallback").document
    except ModelError as error:
        messages = [detail.message for detail in error.errors]
    else:
        assert Model(document).document.rules
        return
    assert messages
    assert all(re.match(r"line \d+: \S", message) for message in messages), messages


@pytest.mark.parametrize("sample", [FIS, FCL], ids=["fis", "fcl"])
@settings(max_examples=300)
@given(data=st.data())
def test_an_edited_file(sample, data):
    pieces = pieces_of(sample)
    for at, new in data.draw(edits(sample)):
        pieces[at] = new
    check(sample, "".join(pieces))


@pytest.mark.parametrize("sample", [FIS, FCL], ids=["fis", "fcl"])
@given(data=st.data())
def test_lines_in_any_order_and_any_text(sample, data):
    lines = data.draw(st.lists(st.sampled_from(sample.splitlines()) | st.text(max_size=20)))
    check(sample, "\n".join(lines))


@pytest.mark.parametrize("sample", [FIS, FCL], ids=["fis", "fcl"])
def test_a_file_cut_short_anywhere_is_refused(sample):
    for length in range(len(sample.rstrip())):
        with pytest.raises(ModelError, match=r"^line \d+: "):
            translate(READERS[sample](sample[:length]), None, "fallback")
