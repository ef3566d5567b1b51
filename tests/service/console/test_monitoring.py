"""The Monitoring page in a browser."""

import re
from datetime import timedelta
from pathlib import Path

from playwright.sync_api import expect

from scorewright_service.store.schema import now
from tests.service.console.browsing import follow, press, serve
from tests.service.harness import APPLICATION, loan
from tests.service.releases.desk import applicants, ok


def test_an_editor_is_shown_no_single_applicant(bank, sign_in):
    bank.score_all(application for application, _ in applicants(45))
    since = now()
    bank.score()
    hour = f"since={since:%FT%T.%fZ}&until={since + timedelta(hours=1):%FT%TZ}"
    page = sign_in("editor", f"{bank.pages}/monitoring?{hour}")
    expect(page.locator("#summary")).to_contain_text("Too few to show")
    expect(page.locator("canvas, #input_drift, [data-download]")).to_have_count(0)
    editor = bank.server.client("editor")
    found = ok(editor.get(f"{bank.url}/monitoring?{hour}"))
    assert (found["withheld"], found["scores"], found["match_index"]["mean"]) == (1, [], None)
    assert not any(bin["rows"] for drift in found["input_drift"] for bin in drift["bins"])
    assert editor.get(f"{bank.url}/report?{hour}").status_code == 422


def test_drift_is_named_first_and_stays_in_view_after_a_release(bank, sign_in, errors, demo_model):
    serve(bank, demo_model.document.replace(name=bank.name))
    typical = {"seniority": 5, "job": "fixed", "home": "rent", "records": "no", "income": 150}
    typical |= {"expenses": 45, "assets": 0, "debt": 0, "amount": 900, "price": 1400, "time": 48}
    bank.score_all([typical] * 60)
    page = sign_in("auditor", f"{bank.pages}/monitoring")
    expect(page.locator("main .notice").first).to_contain_text(
        re.compile("Drifted.*Monthly income")
    )
    serve(bank, loan(610).replace(name=bank.name))
    page.reload()
    expect(page.locator("#summary")).to_contain_text("Version 3 made no decisions")
    expect(page.locator("#previous")).to_contain_text(re.compile("Version 2.*Monthly income", re.S))

    page.get_by_label("From").fill("2027-03-02")
    page.get_by_label("Before").fill("2027-03-01")
    follow(page, "Show", "button")
    expect(page.get_by_role("alert").last).to_contain_text("“Before”: must be later than “From”")
    expect(page.get_by_label("From")).to_have_value("2027-03-02")
    assert "422" in errors.pop()


def test_a_challenger_is_set_outcomes_are_uploaded_and_the_report_is_fetched(bank, sign_in, errors):
    serve(bank, loan(610).replace(name=bank.name))
    page = sign_in("admin", f"{bank.pages}/monitoring")
    page.locator("[name=challenger]").select_option("1")
    page.get_by_label("Share that it decides").fill("140")
    press(page, "Set the challenger")
    expect(page.locator("#challenger .errors")).to_contain_text("from 0 to 100")
    assert "422" in errors.pop()
    page.get_by_label("Share that it decides").fill("40")
    follow(page, "Set the challenger", "button")
    assert bank.get("")["challenger_share"] == 0.4

    items = [{"application": APPLICATION, "reference": f"{bank.name}-{n}"} for n in range(40)]
    ok(bank.ann.post(f"{bank.url}/score/batch", json={"items": items}))
    rows = [f"{bank.name}-{n},{n % 4 == 0},{now():%F}" for n in range(41)]
    file = "\n".join(["reference,defaulted,observed_on", *rows]).encode()
    page.get_by_label("Upload outcomes").set_input_files(
        {"name": "outcomes.csv", "mimeType": "text/csv", "buffer": file}
    )
    expect(page.locator("#outcomes")).to_contain_text(
        "40 recorded, 0 corrected, 0 unchanged and 1 refused"
    )
    follow(page, "Show the new figures")
    loans = page.locator("#side-by-side").get_by_role("row", name="with an outcome")
    assert sum(map(int, re.findall(r"\d+", loans.inner_text()))) == 40

    held = []
    page.route("**/report*", lambda route: held.append(route))
    with page.expect_request("**/report*"):
        press(page, "Download the validation report")
    expect(page.get_by_role("progressbar", name="again for the report")).to_be_visible()
    with page.expect_download() as download:
        held[0].continue_()
    assert download.value.suggested_filename == f"validation-report-{bank.name}-v2.html"
    assert "Model validation report" in Path(download.value.path()).read_text()
    expect(page.get_by_role("progressbar")).to_have_count(0)
