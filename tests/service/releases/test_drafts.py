import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from scorewright.formats.model_file import parse_text
from scorewright_service.store import decisions
from scorewright_service.usecases.publishing import publish
from tests.service.harness import LOAN, count, item, loan
from tests.service.releases.desk import STRICTER, ok


def test_a_model_is_created_from_yaml_and_read_back_in_either_form(desk):
    text = LOAN.replace("name: loan", f"name: {desk.name} ü")
    created = desk.ann.post("/v1/models", content=text)
    assert ok(created, 201) == parse_text(text).to_data()
    as_yaml = desk.ann.get(created.headers["location"], headers={"Accept": "application/yaml"})
    assert as_yaml.text.startswith("format: 1\n")
    assert parse_text(as_yaml.text) == parse_text(text)
    assert as_yaml.headers["etag"] == created.headers["etag"]
    assert desk.ann.post("/v1/models", json=created.json()).status_code == 409
    assert desk.ann.post(f"{desk.url} ü/score", json=item()).status_code == 409
    assert desk.ann.post(f"{desk.url} ü/draft/impact").status_code == 409


def test_a_write_needs_the_current_etag(desk):
    original, stale = desk.get("/draft"), desk.current()
    desk.edit()
    writes = [
        ("PUT", "/draft", original),
        ("PUT", "/draft/rules/ordinary", {"rule": "nonsense"}),
        ("DELETE", "/draft/rules/ordinary", None),
        ("PUT", "/draft/settings/scale", {"points": 1}),
        ("POST", "/draft/restore", None),
        ("POST", "/versions", {"comment": ""}),
    ]
    before = desk.get("/draft"), desk.current(), desk.actions()
    for method, path, body in writes:
        for headers, status in [({}, 428), ({"If-Match": "*"}, 428), (stale, 412)]:
            ok(desk.ann.request(method, desk.url + path, json=body, headers=headers), status)
    assert (desk.get("/draft"), desk.current(), desk.actions()) == before

    weak = {"If-Match": "W/" + desk.current()["If-Match"]}
    assert ok(desk.ann.put(f"{desk.url}/draft", json=original, headers=weak)) == original
    assert desk.current() != stale  # the content is back, and its ETag is not


def test_of_simultaneous_editors_one_wins(desk):
    together = threading.Barrier(2)

    def edit(editor, id, headers):
        together.wait()
        return editor.put(f"{desk.url}/draft/rules/{id}", json={"rule": STRICTER}, headers=headers)

    with ThreadPoolExecutor(2) as pool:
        for turn in range(5):
            ids = f"a{turn}", f"b{turn}"
            answers = pool.map(edit, (desk.ann, desk.bob), ids, [desk.current()] * 2)
            statuses = [response.status_code for response in answers]
            assert sorted(statuses) == [201, 412]
            assert desk.get("/draft")["rules"].keys() & ids == {ids[statuses.index(201)]}


@pytest.mark.parametrize(
    ("path", "value"),
    [
        ("rules/a/b", {"rule": STRICTER}),
        ("inputs/debt/income", {"type": "number", "optional": True}),
        ("inputs/income/terms/tiny", {"falling": [5, 10]}),
        ("inputs/home/terms/settled", {"values": {"owner": 1}}),
        ("output/terms/grave", {"triangle": [80, 90, 100]}),
    ],
)
def test_a_part_is_added_replaced_and_removed(desk, path, value):
    path = f"/draft/{path}"
    assert ok(desk.send("PUT", path, value), 201) == value
    replaced = desk.send("PUT", path, value)
    assert ok(replaced) == desk.get(path) == value
    assert replaced.headers["etag"] == desk.current()["If-Match"]
    assert [change["kind"] for change in desk.get("/draft/status")["changes"]] == ["added"]
    ok(desk.send("DELETE", path), 204)
    ok(desk.send("DELETE", path), 404)
    assert desk.get("/draft/status")["changes"] == []


def test_a_setting_shows_its_defaults_and_goes_back_to_them(desk):
    path = "/draft/settings/scale"
    assert ok(desk.send("PUT", path, {"pdo": 40})) == {"points": 600, "odds": 50, "pdo": 40}
    ok(desk.send("DELETE", path), 204)
    assert desk.get(path)["pdo"] == 20


@pytest.mark.parametrize(
    ("method", "path", "body", "said"),
    [
        ("PUT", "/rules/x", {"rule": "IF incme IS low THEN risk IS high"}, "mean `income`"),
        ("PUT", "/rules/x", {"rule": "IF incme IS low THEN risk IS high"}, "column 4"),
        ("PUT", "/rules/x", {"rul": STRICTER}, "the body must be"),
        ("PUT", "/rules/x", {"rule": "\0"}, "NUL"),
        ("PUT", "/settings/policy", {"approve_form": 1}, "approve_from"),
        ("PUT", "/settings/name", "other", "setting"),
        ("DELETE", "/inputs/income/terms/low", None, "stretched"),
        ("PUT", "", loan().to_data(), "must stay"),
        ("PUT", "", [], ""),
    ],
)
def test_an_invalid_edit_is_explained_and_changes_nothing(desk, method, path, body, said):
    before = desk.current()
    refusal = ok(desk.send(method, f"/draft{path}", body), 422)
    assert said in " ".join(error["message"] for error in refusal["errors"])
    assert desk.current() == before


def test_a_broken_character_is_refused_like_any_other_fault(desk):
    body = r'{"rule": "\ud800"}'
    ok(desk.ann.put(f"{desk.url}/draft/rules/x", content=body, headers=desk.current()), 422)


def test_edits_to_a_trained_model(desk, demo_model):
    desk.name, desk.url = f"{desk.name}-trained", f"{desk.url}-trained"
    publish(desk.database, demo_model.document.replace(name=desk.name))
    read = demo_model.document.network.reads[0]
    assert "train again" in desk.send("DELETE", f"/draft/inputs/{read}").text

    ok(desk.send("PUT", "/draft/settings/policy", {"approve_from": 500}))
    assert desk.get("/draft/status")["calibrated"]
    rule = next(iter(demo_model.document.fuzzy_rules))
    ok(desk.send("DELETE", f"/draft/rules/{rule}"), 204)
    assert not desk.get("/draft/status")["calibrated"]


def test_a_trial_follows_the_draft_and_is_not_logged(desk):
    live, logged = desk.score()["score"], count(desk.database, decisions.table)
    assert ok(desk.send("POST", "/draft/score", item()))["score"] == live
    desk.edit()
    assert ok(desk.send("POST", "/draft/score", item()))["score"] < live
    assert ok(desk.send("POST", "/draft/score", item(income=-1)), 422)["errors"]
    assert count(desk.database, decisions.table) == logged


def test_a_draft_without_work_follows_a_rollback_and_a_publication(desk):
    first = desk.get("/draft")
    desk.edit()
    desk.release()
    before = desk.current()
    ok(desk.activate(1))
    assert (desk.get("/draft"), desk.current() != before) == (first, True)
    assert not desk.publish(700).draft_differs
    assert desk.get("/draft")["scale"]["points"] == 700


def test_a_draft_with_work_keeps_it_and_says_that_it_is_behind(desk):
    desk.edit()
    desk.freeze()
    desk.edit(id="extra", rule="IF amount IS large THEN risk IS high")
    ok(desk.approve(2, desk.bob))
    ok(desk.activate(2))
    assert not desk.get("/draft/status")["behind"]
    assert desk.publish(700).draft_differs
    assert "extra" in desk.get("/draft")["rules"]
    assert desk.get("/draft/status")["behind"]
    assert ok(desk.send("POST", "/draft/restore")) == desk.get("/versions/3/document")
    assert not desk.get("/draft/status")["behind"]
