import ast
import pickle
import re
import shlex
from dataclasses import fields
from inspect import signature
from pathlib import Path

import msgspec
import polars as pl
import pytest
from typer.main import get_command

import scorewright
from scorewright.errors import DataError, ErrorDetail, ModelError, Option, ScorewrightError
from scorewright.formats.model_file import parse_text
from scorewright.learning.options import TrainingOptions
from scorewright.learning.summary import Note
from scorewright_service import errors
from scorewright_service.cli import build
from scorewright_service.cli._terminal import as_flag
from scorewright_service.console.formatting import advice
from scorewright_service.governance.task_requests import JobRequest
from scorewright_service.web.problems import problem_of
from tests.service.harness import APPLICATION, LOAN, loan

SOURCES = sorted(Path(scorewright.__file__).parent.rglob("*.py"))
NODES = [node for path in SOURCES for node in ast.walk(ast.parse(path.read_text("utf-8")))]


def test_no_text_of_the_library_holds_a_command_line_flag():
    texts = [node.value for node in NODES if isinstance(node, ast.Constant)]
    assert len(texts) > 1000
    flag = re.compile(r"(?<![\w-])--[a-z]")
    assert [text for text in texts if isinstance(text, str) and flag.search(text)] == []


def test_every_option_that_the_library_recommends_is_a_keyword_and_a_flag():
    names = {
        part.value
        for node in NODES
        if isinstance(node, ast.Call) and getattr(node.func, "id", "") == "Option"
        for part in ast.walk(node.args[0])
        if isinstance(part, ast.Constant)
    }
    assert "drop" in JobRequest.model_fields  # Only a job learns the rules of a model anew.
    names.remove("drop")
    commands = get_command(build()).commands
    flags = {
        flag
        for name in ("train", "convert", "cutoffs")
        for each in commands[name].params
        for flag in each.opts
    }
    keywords = {
        "bad",
        "good",
        "output",
        "encoding",
        "higher_is",
        *signature(scorewright.cutoffs).parameters,
        *(f.name for f in fields(TrainingOptions)),
    }
    assert {"bad", "keep", "categories"} <= names <= keywords
    assert {as_flag(Option(name)) for name in names} <= flags


def test_python_is_told_its_own_keyword_and_a_request_its_field():
    frame = pl.DataFrame({"income": range(60), "status": ["late", "paid"] * 30})
    with pytest.raises(DataError, match=r"means a default with `bad=`$") as caught:
        scorewright.train(frame, "status")
    assert caught.value.parts[-1] == Option("bad")
    problem = problem_of(caught.value)
    assert problem["code"] == "data_error"
    assert problem["detail"].endswith("means a default with `bad`")


def test_each_interface_names_an_option_and_leaves_a_users_text_alone():
    name = "o'neil --keep <b>"
    note = Note.of("rare_values", name, f"`{name}`", "use ", Option("keep", [name]))
    assert note.finding == f"`{name}`"
    assert note.message == f'`{name}`; use `keep=["{name}"]`'
    assert (
        note.spelled(errors.as_field).message
        == f'`{name}`; use `"options": {{"keep": ["{name}"]}}`'
    )
    assert shlex.split(as_flag(note.parts[-1])) == ["--keep", name]
    stored = msgspec.json.decode(msgspec.json.encode(note))
    assert advice(stored["message"], stored["parts"]) == (
        "<code>o&#39;neil --keep &lt;b&gt;</code>; use “Keep anyway” for "
        "<code>o&#39;neil --keep &lt;b&gt;</code>."
    )
    codes = Option("special", {"age": {"a": -9.0, "b": 99999999.0}})
    assert as_flag(codes) == "--special 'age:-9' --special 'age:99999999'"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("name: a\ninputs: [\n", {"field": "", "code": "syntax", "line": 3, "column": 1}),
        ("name: a\n" + LOAN.lstrip(), {"field": "name", "code": "repeated"}),
        (LOAN + "colour: red\n", {"field": "colour", "code": "unknown_field"}),
        (LOAN.replace("IF income", "IF incom", 1), {"code": "bad_rule", "column": 4}),
    ],
)
def test_a_problem_gives_the_code_and_place_of_a_models_error(text, expected):
    with pytest.raises(ModelError) as caught:
        parse_text(text)
    problem = problem_of(caught.value)
    assert problem["code"] == "model_error"
    assert expected.items() <= problem["errors"][0].items()


@pytest.mark.parametrize(
    ("change", "code"),
    [
        ({"income": None}, "missing"),
        ({"income": "much"}, "wrong_type"),
        ({"income": -1}, "out_of_range"),
        ({"incom": 1}, "unknown_field"),
    ],
)
def test_an_applications_error_has_a_code(change, code):
    with pytest.raises(scorewright.ApplicationError) as caught:
        scorewright.Model(loan()).score(APPLICATION | change)
    assert [(error.field, error.code) for error in caught.value.errors] == [(*change, code)]


def test_the_services_codes_stay_when_a_class_is_renamed():
    kinds = [
        kind for kind in vars(errors).values() if getattr(kind, "__module__", "") == errors.__name__
    ]
    assert {kind.code for kind in kinds if isinstance(kind, type)} == {
        *("malformed", "invalid_request", "unauthenticated", "forbidden", "not_found"),
        *("conflict", "failed_check", "unconditional", "stale", "erased"),
        *("too_large", "too_frequent", "unavailable"),
    }


DETAILS = [ErrorDetail("rules.a", "no such input", "bad_rule", column=4)]


@pytest.mark.parametrize(
    "error",
    [
        ScorewrightError("plain"),
        DataError("use ", Option("keep", ["id"])),
        ModelError(iter(DETAILS), "; give ", Option("output")),
        errors.FailedCheck("refused", DETAILS),
    ],
)
def test_an_error_survives_the_way_from_a_child_process(error):
    copy = pickle.loads(pickle.dumps(error))
    assert (type(copy), copy.parts, problem_of(copy)) == (
        type(error),
        error.parts,
        problem_of(error),
    )
