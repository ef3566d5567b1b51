import pytest

from tests.service.console.visitor import Visitor, text_of
from tests.service.releases.desk import applicants, loan_book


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
        assert f"{factor['label'].capitalize()} importance" in text
    assert not {"`", "_"} & {*text.partition("Learned rules")[2]}


def test_a_file_that_is_no_table_is_refused_with_the_cause(site):
    refused = Visitor(site, "editor").post("/console/datasets?name=a.csv", content=b"a,b\n")
    assert refused.status_code == 422
    assert "no rows" in refused.text


def test_a_failed_job_names_the_forms_label_here_and_the_field_in_the_api(site, bank):
    editor = Visitor(site, "editor")
    dataset = editor.post("/console/datasets?name=book.csv", content=loan_book(60)).text
    form = {"model": "unborn", "dataset": dataset, "kind": "train", "target": "home"}
    page = editor.post("/console/jobs", form).headers["hx-redirect"]
    home, id = editor.get("/").text, page.rpartition("/")[2]
    assert page in home or bank.job(id)["finished_at"]
    job = bank.ended(id)
    assert page not in editor.get("/").text
    assert job["message"].endswith("say which value means a default with `bad`")
    assert job["parts"][-1] == {"name": "bad", "value": None}
    label = "Means a default"
    assert f"with “{label}”." in text_of(editor.get(page))
    assert label in text_of(editor.get(f"/console/train?dataset={dataset}&job={job['id']}"))


def test_an_upload_that_needs_an_encoding_names_the_control_and_then_goes_through(site):
    editor, file = Visitor(site, "editor"), "доход,bad\n5,1\n7,0\n".encode("cp1251")
    dataset = editor.post("/console/datasets?name=a.csv&encoding=cp1251", content=file).text
    assert '<option value="доход">' in editor.get(f"/console/train?dataset={dataset}").text
    refused = editor.post("/console/datasets?name=a.csv&encoding=utf-8", content=file)
    assert refused.status_code == 422
    assert "“Text encoding”" in refused.text


def test_the_logged_outcomes_are_offered_with_their_columns(site, bank):
    editor = Visitor(site, "editor")
    address = editor.post(f"{bank.pages}/datasets").headers["hx-redirect"]
    form = {"model": bank.name, "dataset": address.rpartition("=")[2], "kind": "learn"}
    assert editor.get(address).status_code == 200
    assert "has an outcome" in editor.post("/console/jobs/preview", form).text
    loans = list(applicants(60))
    results = bank.score_all(application for application, _ in loans)
    for result, (_, defaulted) in zip(results, loans, strict=True):
        bank.record_outcome(result, defaulted)
    assert 'aria-label="income"' in editor.get(address).text
    preview = text_of(editor.post("/console/jobs/preview", form))
    assert "approved applicants only" in preview
    assert "Number" in preview


@pytest.mark.slow
def test_the_jobs_page_shows_the_latest_loans_the_current_score_and_the_segments(site, bank):
    header, *rows = loan_book(900).splitlines()
    lines = [f"{row},{2015 + n // 100}-03-01,{n % 50}" for n, row in enumerate(rows)]
    editor, book = Visitor(site, "editor"), "\n".join([f"{header},opened,bureau", *lines])
    dataset = editor.post("/console/datasets?name=book.csv", content=book).text
    form = {"model": bank.name, "dataset": dataset, "kind": "train", "target": "bad"}
    form |= {"date": "opened", "compare": "bureau", "by": "home", "network_limit": "0"}
    assert "percentage" in editor.post("/console/jobs", form | {"default_rate": "400"}).text
    page = editor.post("/console/jobs", form | {"default_rate": "20%"}).headers["hx-redirect"]
    job = bank.ended(page.rpartition("/")[2])
    assert job["request"]["options"]["default_rate"] == 0.2
    text, summary = text_of(editor.get(page)), job["summary"]
    later = summary["out_of_time"]["figures"]["auc"]["value"]
    assert f"AUC{later:.3f}" in text.partition("On the latest loans")[2]
    assert f"against {summary['incumbent']['incumbent_auc']['value']:.3f}" in text
    assert "home rent" in text.partition("By segment")[2]
    assert f"{later:.3f} on the latest loans" in text_of(editor.get(f"{bank.pages}/release"))
