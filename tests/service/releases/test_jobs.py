import json
from types import SimpleNamespace

import pytest

from scorewright.document import parse_document
from scorewright.tables import json_lines
from scorewright_service.access import Role
from scorewright_service.governance.job_results import apply_result
from scorewright_service.governance.task_requests import JobRequest
from scorewright_service.runtime import job_runner
from scorewright_service.store import jobs
from scorewright_service.tasks import learning
from scorewright_service.tasks.training_table import training_table
from scorewright_service.usecases.keys import create_key
from scorewright_service.usecases.publishing import publish
from tests.service.harness import eventually, http_client, loan, server_process
from tests.service.releases.desk import STRICTER, Desk, People, applicants, ok


@pytest.fixture
def no_runner(monkeypatch):
    """Jobs stay in the queue, for a test to play the worker."""
    monkeypatch.setattr(job_runner.JobRunner, "_take_next", lambda self: None)


def land_with(desk, id, base, **sections):
    apply_result(desk.database, id, parse_document(base).replace(**sections).canonical_json(), {})
    return desk.job(id)


def test_a_recalibration_on_logged_outcomes_lands_and_warns(desk):
    applications, outcomes = zip(*applicants(60), strict=True)
    for result, defaulted in zip(desk.score_all(applications), outcomes, strict=True):
        desk.record_outcome(result, defaulted)
    desk.score()
    dataset = ok(desk.ann.post("/v1/datasets/from-log", json={"model": desk.name}), 201)["id"]
    job = desk.ended(desk.start("recalibrate", by=desk.bob, dataset=dataset))
    assert (job["state"], job["progress"], job["message"]) == ("succeeded", 1, None)
    assert (job["summary"]["rows"]["used"], job["summary"]["rows"]["defaults"]) == (
        60,
        sum(outcomes),
    )
    assert "approved applicants only" in job["summary"]["notes"][0]["message"]
    status = desk.get("/draft/status")
    assert (status["calibrated"], status["authors"]) == (True, ["bob"])
    ok(desk.ann.post(f"/v1/jobs/{job['id']}/cancellation"), 409)


@pytest.mark.usefixtures("no_runner")
def test_a_result_joins_edits_made_meanwhile_and_its_starter_is_an_author(desk):
    base, id = desk.get("/draft"), desk.start("train", by=desk.cy)
    desk.edit()
    assert desk.freeze()["authors"] == ["ann", "cy"]
    ok(desk.approve(2, desk.bob))
    before = desk.current()
    assert land_with(desk, id, base, policy={"approve_from": 570})["state"] == "succeeded"
    draft = desk.get("/draft")
    assert (draft["rules"]["comfortable"], draft["policy"]) == (STRICTER, {"approve_from": 570})
    assert desk.current() != before
    assert desk.freeze()["authors"] == ["ann", "cy"]


@pytest.mark.usefixtures("no_runner")
def test_a_result_that_clashes_is_kept_beside_the_draft(desk):
    base, id = desk.get("/draft"), desk.start("train")
    ok(desk.send("PUT", "/draft/settings/policy", {"approve_from": 500}))
    before = desk.current()
    job = land_with(desk, id, base, policy={"approve_from": 570})
    assert (job["state"], "`policy`" in job["message"]) == ("conflicted", True)
    assert desk.current() == before
    assert ok(desk.ann.get(f"/v1/jobs/{id}/result"))["policy"] == {"approve_from": 570}


@pytest.mark.usefixtures("no_runner")
def test_the_starter_of_a_job_that_clashed_cannot_approve_its_result(desk):
    base = desk.get("/draft") | {"name": f"{desk.name}-new"}
    desk.url += "-new"
    id = desk.start("train", by=desk.cy)
    ok(desk.ann.post("/v1/models", json=base), 201)
    assert land_with(desk, id, base, policy={"approve_from": 1})["state"] == "conflicted"
    ok(desk.send("PUT", "/draft", ok(desk.ann.get(f"/v1/jobs/{id}/result"))))
    ok(desk.approve(desk.freeze()["version"], desk.cy), 403)


@pytest.mark.usefixtures("no_runner")
def test_the_result_of_a_cancelled_job_never_lands(desk):
    base, before, id = desk.get("/draft"), desk.current(), desk.start("train")
    ok(desk.bob.post(f"/v1/jobs/{id}/cancellation"))
    assert land_with(desk, id, base, policy=None)["state"] == "cancelled"
    assert desk.current() == before
    assert desk.actions()[-2:] == [("ann", "job_started"), ("bob", "job_cancelled")]
    ok(desk.ann.get(f"/v1/jobs/{id}/result"), 409)


@pytest.mark.usefixtures("no_runner")
def test_a_job_without_a_heartbeat_fails(desk, monkeypatch):
    monkeypatch.setattr(job_runner, "LOST_AFTER_SECONDS", 0.1)
    id = desk.start("train")
    with desk.database.writing() as connection:
        assert jobs.advance(connection, id, ["queued"], state="running")
    assert "start the job again" in desk.ended(id)["message"]


def test_a_log_is_not_held_to_the_size_of_a_json_array(desk, monkeypatch):
    monkeypatch.setattr(json_lines, "MAX_ARRAY_CHARACTERS", 10)
    desk.record_outcome(desk.score(), True)
    dataset = ok(desk.ann.post("/v1/datasets/from-log", json={"model": desk.name}), 201)["id"]
    request = JobRequest(kind="train", dataset=dataset)
    frame, target, *_ = training_table(desk.database, request, {}, None)
    assert (frame.height, target in frame) == (1, True)


def test_a_job_that_cannot_work_is_refused_at_once(desk):
    sound = {"kind": "train", "dataset": desk.upload(30), "target": "bad"}
    for model, change, status in [
        (desk.name, {"dataset": "none"}, 404),
        (desk.name, {"target": None}, 422),
        (desk.name, {"options": {"approval_rate": 70}}, 422),
        (desk.name, {"kind": "recalibrate", "learn_rules": True}, 422),
        ("unknown", {"kind": "tune"}, 404),
        ("x" * 201, {}, 422),
    ]:
        ok(desk.ann.post(f"/v1/models/{model}/jobs", json=sound | change), status)
    assert ok(desk.ann.get("/v1/jobs", params={"model": desk.name}))["items"] == []


def test_a_task_that_fails_advises_no_option_of_the_command_line(desk):
    body = {"dataset": desk.upload(30), "target": "home"}
    refusal = ok(desk.ann.post(f"{desk.url}/draft/impact", json=body), 422)
    assert refusal["detail"].endswith("say which value means a default with `bad`")


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["train", "tune"])
def test_training_and_tuning_land_in_the_draft(desk, kind):
    job = desk.ended(desk.start(kind))
    assert (job["state"], job["message"]) == ("succeeded", None)
    assert desk.get("/draft") == ok(desk.ann.get(f"/v1/jobs/{job['id']}/result"))
    assert desk.get("/draft/status")["calibrated"]
    assert ("network" in desk.get("/draft")) == (kind == "train")


@pytest.mark.slow
def test_training_creates_a_model_that_does_not_exist(desk):
    desk.url += "-learned"
    assert desk.ended(desk.start("train"))["message"] is None
    assert desk.get("/draft")["rules"]
    assert desk.freeze(by=desk.bob)["authors"] == ["ann", "bob"]


@pytest.mark.slow
def test_a_model_learned_from_the_log_keeps_no_applicants_own_text(desk):
    applications, outcomes = zip(*applicants(300), strict=True)
    for application, defaulted in zip(applications[::2], outcomes[::2], strict=True):
        application["home"] = "rent" if defaulted else "owner"  # so that the input is kept
    applications[1]["home"] = "marker"
    for result, defaulted in zip(desk.score_all(applications), outcomes, strict=True):
        desk.record_outcome(result, defaulted)
    dataset = ok(desk.ann.post("/v1/datasets/from-log", json={"model": desk.name}), 201)["id"]
    job = desk.ended(desk.start("train", dataset=dataset, learn_rules=True))
    assert "rare_values" in [note["code"] for note in job["summary"]["notes"]]
    assert sorted(desk.get("/draft/inputs/home")["values"]) == ["owner", "rent"]
    assert "marker" not in str([job, desk.get("/draft"), desk.get("/history")])


@pytest.mark.slow
def test_a_failed_job_says_why(desk):
    job = desk.ended(desk.start("recalibrate", dataset=desk.upload(), target="bd"))
    assert (job["state"], "`bad`" in job["message"]) == ("failed", True)


@pytest.mark.slow
def test_cancelling_stops_the_process(desk):
    before, id = desk.current(), desk.start("train")
    runner = desk.server.service.jobs
    run = eventually(lambda: runner._run and runner._run.job == id and runner._run)
    ok(desk.ann.post(f"/v1/jobs/{id}/cancellation"))
    eventually(lambda: not run.is_alive())
    assert run.child.process.exitcode == -9
    assert (desk.job(id)["state"], desk.current()) == ("cancelled", before)


@pytest.mark.slow
def test_replicas_share_the_queue_and_take_over_after_an_orderly_stop(start_server):
    first = start_server()
    desk = Desk(People(first))
    id = desk.start("recalibrate")
    eventually(lambda: desk.job(id)["state"] == "running")
    first.stop()
    desk = Desk(People(start_server()))
    start_server()
    assert desk.ended(id)["state"] == "succeeded"
    assert [action for _, action in desk.actions()].count("draft_changed") == 1


@pytest.mark.slow
def test_a_job_cut_off_by_a_kill_fails_and_its_process_ends(database, database_url, start_server):
    key = create_key(database, "ann", Role.ADMIN)
    with (
        server_process(database_url, "--no-log-requests") as (process, url),
        http_client(url, key) as ann,
    ):
        desk = Desk(SimpleNamespace(ann=ann, bob=None, cy=None, server=None, database=database))
        id = desk.start("train")
        eventually(lambda: desk.job(id)["state"] == "running")
        process.kill()
        process.communicate(timeout=30)  # its children hold this pipe open for as long as they live
    job = Desk(People(start_server())).ended(id)
    assert (job["state"], "start the job again" in job["message"]) == ("failed", True)


@pytest.mark.parametrize("declared", [[], ["N/A"]])
def test_a_job_uses_each_logged_loan_that_scoring_accepted(desk, no_runner, declared):
    """In a file, `N/A` is a missing value, and `nan` is an error."""
    inputs = desk.get("/draft")["inputs"]
    inputs["home"]["values"] += declared
    publish(desk.database, loan().replace(name=desk.name, inputs=inputs))
    applications, outcomes = zip(*applicants(60), strict=True)
    for application, home in zip(applications, ["N/A", " n/a", "nan", "?"], strict=False):
        application["home"] = home
    for result, defaulted in zip(desk.score_all(applications), outcomes, strict=True):
        desk.record_outcome(result, defaulted)
    dataset = ok(desk.ann.post("/v1/datasets/from-log", json={"model": desk.name}), 201)["id"]
    id = desk.start("train", dataset=dataset, options={"network_limit": 0})
    document, summary = learning.run_job(desk.database, id, progress=lambda *_: None)
    ok(desk.ann.post(f"/v1/jobs/{id}/cancellation"))
    assert (summary["rows"]["used"], summary["rows"]["left_out"]) == (60, {})
    seen = json.loads(document)["training"]["inputs"]["home"]["categories"]
    assert seen.get("N/A") == (2 if declared else None)
