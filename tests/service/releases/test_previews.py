"""What the API tells of a data set before training, and of a version before its approval."""

import pytest

from scorewright.analysis.changes.effects import weigh_changes
from tests.service.releases.desk import applicants, ok
from tests.service.releases.factor_model import publish_factors


def awkward_book(rows=400):
    lines = ["ref,income,home,sex,recovered,status"]
    for number, (each, bad) in enumerate(applicants(rows)):
        status = "Jo Smith" if number == 7 else "written off" if bad else "None"
        sex = "mf"[number % 3 == 0]
        lines.append(f"A{number},{each['income']},{each['home']},{sex},{bad * number},{status}")
    return "\n".join(lines) + "\n"


def test_a_preview_says_what_each_column_becomes_and_what_would_stop_the_job(desk):
    dataset = ok(desk.ann.post("/v1/datasets", content=awkward_book()), 201)["id"]
    listed = ok(desk.ann.get(f"/v1/datasets/{dataset}/outcomes", params={"column": "status"}))
    assert (set(listed["values"]), listed["unlisted"]) == ({"none", "written off"}, 1)
    assert listed["bad"] == []
    names = desk.ann.get(f"/v1/datasets/{dataset}/outcomes", params={"column": "ref"})
    assert (ok(names)["values"], ok(names)["distinct"]) == ({}, 400)

    def preview(**more):
        body = {"kind": "train", "dataset": dataset, **more}
        found = ok(desk.ann.post("/v1/models/unborn/jobs/preview", json=body))
        return [column["becomes"] for column in found["columns"]], found["error"]

    assert preview() == (
        ["left_out", "number", "category", "protected", "number", "left_out"],
        None,
    )
    outcome = {"target": "status", "bad": "written off", "good": "none"}
    becomes, error = preview(**outcome)
    assert (becomes[1], becomes[-1]) == ("number", "outcome")
    assert "`recovered`" in error["message"]
    becomes, error = preview(**outcome, options={"exclude": ["recovered"], "keep": ["sex"]})
    assert (becomes[3:5], error) == (["category", "left_out"], None)


def test_changes_come_in_words_with_the_weightiest_first(desk):
    ok(desk.send("PUT", "/draft/settings/description", "Second try"))
    ok(desk.send("PUT", "/draft/settings/inference", {"and": {"werners": 0.99}}))
    ok(desk.send("PUT", "/draft/inputs/income/terms/fair", {"triangle": [60, 121, 200]}))
    desk.edit()
    summary = desk.get("/draft/changes")
    titles = [change["title"] for change in summary["changes"]]
    assert (titles[0], titles[-1]) == ("Rule “comfortable”", "Description")
    edits = {e["label"]: e["after"] for change in summary["changes"] for e in change["edits"]}
    assert edits["How AND combines conditions"] == "the Werners operator, at 0.99"
    assert edits["“income is fair”"] == "from 60 to 200, full at 121"
    assert summary["examples"]
    for example in summary["examples"]:
        before, after = example["before"], example["after"]
        tried = ok(desk.send("POST", "/draft/score", {"application": after["application"]}))
        assert desk.score(**before["application"])["decision"] == before["decision"]
        assert tried["decision"] == after["decision"] != before["decision"]


def test_callers_are_warned_of_a_release_and_not_of_a_rollback(desk):
    publish_factors(desk)
    desk.score()
    kept = desk.get("/versions/1/changes")["requests"]
    assert any("`years`" in each["message"] and not each["breaks"] for each in kept)
    notes = ok(desk.ann.post(f"{desk.url}/versions/1/impact"))["notes"]
    assert not any("will be refused" in note for note in notes)
    ok(desk.activate(1))
    desk.edit()
    [warning] = [each for each in desk.get("/draft/changes")["requests"] if each["breaks"]]
    assert "no longer takes `years`" in warning["message"]


@pytest.mark.slow
def test_a_version_knows_the_file_and_the_jobs_that_it_came_from(desk):
    assert desk.get("/versions/1/origin")["development"] is None
    trained = desk.ended(desk.start("train", dataset=desk.upload(150), target="bad"))
    refitted = desk.ended(desk.start("recalibrate"))
    desk.freeze()
    desk.ended(desk.start("train"))
    origin = desk.get("/versions/2/origin")
    assert (origin["trained"]["job"], origin["refitted"]["job"]) == (trained["id"], refitted["id"])
    assert origin["trained"]["dataset"]["contents"]["rows"] == 150
    figures = trained["summary"]["figures"]
    auc = figures.get("blend", figures["rules"])["auc"]["value"]
    assert origin["development"]["auc"] == round(auc, 3)
    assert any("fewer than" in caution for caution in origin["development"]["cautions"])


def test_a_first_version_starts_with_its_policy(demo_model):
    changes, _ = weigh_changes(None, demo_model)
    titles = [change.title for change in changes]
    document = demo_model.document
    policy = 1 + len(document.crisp_rules) + bool(document.grades) + len(document.offers)
    assert titles[0] == "Cut-offs"
    assert not any(title.startswith("Factor") for title in titles[:policy])
    assert titles[policy].startswith("Factor")
