"""Models that earlier releases stored score as they did, whichever `exp` the C library picks."""

import gzip
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

import scorewright

HERE = Path(__file__).parent
ROUNDED = "score", "fuzzy_score", "neural_score", "base_score", "contributions", "calibrated"
UNROUNDED = "probability_of_default", "match_index", "fuzzy_output"
# The policy may come to raise these where it did not, and so refer what it approved.
STRICTER = {"low_match", "missing_value", "special_code"}


def kept(path):
    return json.loads(gzip.decompress(path.read_bytes()))


TRAINED = {
    path.parent.name: (path.with_name("model.yaml"), kept(path))
    for path in sorted(HERE.glob("*/scored.json.gz"))
}
METHODS = {
    f"{path.parent.name}-{name}": case
    for path in sorted(HERE.glob("*/methods.json.gz"))
    for name, case in kept(path).items()
}


def fields(parts, *names):
    return [tuple(part[name] for name in names) for part in parts]


def new_warnings(model, application, then):
    """Compare every figure and reason, and return the codes of the warnings that are new."""
    now = model.score(application).to_dict()
    assert [now[name] for name in ROUNDED] == [then[name] for name in ROUNDED]
    for name in UNROUNDED:
        assert now[name] == pytest.approx(then[name], abs=1e-9)
    fired, fired_then = (
        dict(fields(each["fired_rules"], "id", "strength")) for each in (now, then)
    )
    assert fired == pytest.approx(fired_then, abs=1e-9)
    assert fields(now["reasons"], "code", "points") == fields(then["reasons"], "code", "points")
    raised, raised_then = (set(fields(each["warnings"], "code", "field")) for each in (now, then))
    assert raised >= raised_then
    added = {code for code, _ in raised - raised_then}
    assert now["decision"] == (
        "refer" if added and then["decision"] == "approve" else then["decision"]
    )
    return added


@pytest.mark.parametrize("release", TRAINED)
def test_a_trained_model_gives_the_same_results(release):
    path, rows = TRAINED[release]
    model = scorewright.load(path)
    assert not any(new_warnings(model, *row) for row in rows)


@pytest.mark.parametrize("case", METHODS)
def test_each_method_gives_the_same_scores(case):
    document, rows = METHODS[case]
    model = scorewright.load(document)
    assert all(new_warnings(model, *row) <= STRICTER for row in rows)


def test_the_scores_hold_with_the_c_librarys_other_routines():
    settings = os.environ | {"GLIBC_TUNABLES": "glibc.cpu.hwcaps=-FMA,-AVX2"}
    command = [sys.executable, "-m", "pytest", "-q", __file__, "-k", "gives_the_same"]
    run = subprocess.run(command, env=settings, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout
