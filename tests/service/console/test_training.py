import pytest

from tests.service.console.visitor import Visitor, text_of
from tests.service.releases.desk import loan_book


def test_an_upload_offers_its_columns_and_starts_a_job(site, bank):
    editor = Visitor(site, "editor")
    dataset = editor.post("/console/datasets?name=book.csv", content=loan_book(400)).text
    assert '<option value="bad">' in editor.get(f"{bank.pages}/train?dataset={dataset}").text
    form = {"model": bank.name, "dataset": dataset, "kind": "recalibrate", "target": "bad"}
    assert editor.post("/console/jobs", form | {"new": "yes"}).status_code == 409
    assert Visitor(site, "auditor").post("/console/jobs", form).status_code == 403
    job = editor.post("/console/jobs", form).headers["hx-redirect"]
    assert bank.ended(job.rpartition("/")[2])["state"] == "succeeded"
    assert "Loans used400" in text_of(editor.get(job))


@pytest.mark.slow
def test_the_form_sets_the_limit_and_the_jobs_page_shows_the_factors(site, bank):
    editor = Visitor(site, "editor")
    dataset = editor.post("/console/datasets?name=book.csv", content=loan_book(600)).text
    form = {"model": f"{bank.name}-2", "dataset": dataset, "kind": "train", "target": "bad"}
    assert editor.post("/console/jobs", form | {"network_limit": "wide"}).status_code == 422
    form |= {"network_limit": "15", "network_share": "", "no_directions": "on"}
    page = editor.post("/console/jobs", form).headers["hx-redirect"]
    summary = bank.ended(page.rpartition("/")[2])["summary"]
    assert (summary["network_limit"], summary["directions"]) == (15, {})
    text = text_of(editor.get(page))
    assert "Network's limit±15" in text
    for factor in summary["factors"]:
        assert all(rule["thresholds"] in text for rule in factor["rules"])
        assert f"{factor['label'].replace('_', ' ')} importance" in text


def test_a_file_that_is_no_table_is_refused_with_the_cause(site):
    refused = Visitor(site, "editor").post("/console/datasets?name=a.csv", content=b"a,b\n")
    assert refused.status_code == 422
    assert "no rows" in refused.text


def test_a_failed_job_names_the_forms_label_here_and_the_field_in_the_api(site, bank):
    editor = Visitor(site, "editor")
    dataset = editor.post("/console/datasets?name=book.csv", content=loan_book(60)).text
    form = {"model": "unborn", "dataset": dataset, "kind": "train", "target": "home"}
    page = editor.post("/console/jobs", form).headers["hx-redirect"]
    job = bank.ended(page.rpartition("/")[2])
    assert job["message"].endswith("say which value means a default with `bad`")
    assert job["parts"][-1] == {"name": "bad", "value": None}
    label = "Means a default"
    assert f"with “{label}”." in text_of(editor.get(page))
    assert label in text_of(editor.get(f"/console/train?dataset={dataset}&job={job['id']}"))
