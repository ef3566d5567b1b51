import json
import pickle
from random import Random

import pytest

import scorewright
from scorewright import ModelError
from scorewright.formats import model_file
from scorewright.formats.model_file import parse_text
from tests.fuzzy import generated
from tests.models import loan_data

TEXT = """\
format: 1
name: 2024
inputs:
  code: {type: category, values: [no, 010, null, 1e6, "NA"]}
  size:
    type: number
    max: 1e6
    optional: yes
    terms: &terms
      big: {rising: [0, 1_000]}
  other: {type: number, terms: {<<: *terms, small: {falling: [0, 1]}}}
output: {name: risk, range: [0, 1], terms: {high: {rising: [0, 1]}}}
rules:
  1: IF code IS 010 AND size IS big AND other IS big THEN risk IS high
policy:
"""


def test_scalars_are_typed_by_the_schema_and_not_by_yaml():
    document = parse_text(TEXT)
    assert document.inputs["code"].values == ("no", "010", "null", "1e6", "NA")
    assert (document.name, document.inputs["size"].max, document.policy) == ("2024", 1e6, None)
    assert list(document.inputs["other"].terms) == ["big", "small"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_files_as_windows_saves_them(encoding):
    assert parse_text(TEXT.replace("\n", "\r\n").encode(encoding)) == parse_text(TEXT)
    text = json.dumps(loan_data(description="😀"), indent="\t")
    assert parse_text(text.encode(encoding)).description == "😀"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (TEXT + "name: again\n", "name: the key is repeated on line 16"),
        (TEXT.replace("max: 1e6", "max: 1\n    max: 2"), "inputs.size.max: the key is repeated"),
        (json.dumps(loan_data())[:-1] + ', "name": "x"}', "the key `name` is repeated"),
        (TEXT.replace("  size:", "\tsize:"), "line 5, column 1: not valid YAML"),
        (TEXT.replace("  size:", "\tsize:"), "line 5 has a tab"),
        ("format:\u00a01\nname: loan\n".encode(), "line 1 has a no-break space"),
        (TEXT + "---\n" + TEXT, "this has 2"),
        ("", "this has 0"),
        ("just words", "the model: expected keys"),
        (b"name: caf\xe9", "saved as UTF-8"),
        ("a: " + "[" * 30 + "]" * 30, "nested more than 20 deep"),
        ("[" * 100_000, "nest"),
        ("a: &a [*a]", "no anchor"),
        (
            "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(60)),
            "aliases stand for more than 100,000 values",
        ),
    ],
    ids=lambda value: str(value)[-30:],
)
def test_a_broken_file_gets_a_message(text, message):
    with pytest.raises(ModelError) as caught:
        parse_text(text)
    assert message in str(caught.value)


@pytest.mark.parametrize("suffix", ["yaml", "json"])
def test_a_saved_or_pickled_model_gives_identical_results(tmp_path, suffix):
    for seed, conjunction in enumerate(generated.ANDS):
        random = Random(seed)
        data = generated.rule_base(random, conjunction, generated.LINEAR + generated.CURVED)
        data["scale"] = {"points": 731.5, "odds": 1e-7, "pdo": 33}
        data["policy"] = {"approve_from": 1500, "decline_below": 1400.5, "min_match": 0.1}
        model = scorewright.load(data)
        model.save(tmp_path / f"model.{suffix}")
        applications = [generated.application(random) for _ in range(20)]
        for copy in (
            scorewright.load(tmp_path / f"model.{suffix}"),
            pickle.loads(pickle.dumps(model)),
        ):
            assert copy.document.content_hash == model.document.content_hash
            assert copy.score_many(applications) == model.score_many(applications)


@pytest.mark.parametrize("text", [b"[" + b"[]," * 60 + b"1]", "- - - - 1\n" * 30])
def test_too_many_values_are_refused(monkeypatch, text):
    monkeypatch.setattr(model_file, "MAX_VALUES", 100)
    with pytest.raises(ModelError, match="at most 100 values"):
        parse_text(text)
