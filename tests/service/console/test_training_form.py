"""The form that starts a job, in a real browser."""

import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

import scorewright
from scorewright_service.console.formatting import JOB_LABELS
from scorewright_service.governance.task_requests import JobRequest, Options
from tests.service.console.browsing import follow
from tests.service.releases.desk import applicants, loan_book, ok

# A value for every option. `network_share` cannot go with `network_limit`.
EVERY_OPTION = {
    "exclude": ["a: b"],
    "keep": ["c"],
    "keep_protected": True,
    "protected": ["d"],
    "categories": ["e"],
    "number": ["f"],
    "monotone": {"income": "safer", "amount": "riskier"},
    "free": ["f"],
    "no_directions": True,
    "special": {"income": {"withheld": 99999999.0, "code_minus_9": -9.0}, "*": {"none": -1.5}},
    "weight": "g",
    "default_rate": 0.035,
    "date": "h",
    "compare": "i",
    "by": ["home", "e"],
    "approval_rate": 0.57,
    "network_limit": 12.5,
    "network_share": 0.3,
    "seed": 7,
}


def upload(page, text):
    file = {"name": "past loans.csv", "mimeType": "text/csv", "buffer": text.encode()}
    with page.expect_navigation():
        page.get_by_label("Upload a file").set_input_files(file)


def advisable_options():
    """Those that a message of reading a table, or of training, can name."""
    library = Path(scorewright.__file__).parent
    files = [*library.glob("learning/**/*.py"), *library.glob("tables/**/*.py")]
    files.append(library / "formats" / "text.py")
    sources = [file.read_text() for file in files if file.name != "strategy.py"]  # No job runs it.
    return {name for source in sources for name in re.findall(r'Option\("(\w+)"', source)}


def test_every_option_that_a_message_can_advise_has_a_control(bank, sign_in):
    fields = {*Options.model_fields, *JobRequest.model_fields} - {"kind", "dataset", "options"}
    wanted = (advisable_options() | fields) - {"learn_rules"}  # That one is a kind of job.
    assert {"special", "encoding", "drop", "weight"} <= advisable_options()
    page = sign_in("editor", f"{bank.pages}/train")
    labelled = "label, legend, option, summary, thead"
    texts = page.locator(labelled).all_text_contents()
    upload(page, loan_book(60))
    page.get_by_label("Outcome column").select_option("bad")
    expect(page.get_by_label("1: Means a default")).to_be_checked()
    texts += page.locator(labelled).all_text_contents()
    assert [name for name in wanted if not any(JOB_LABELS[name] in text for text in texts)] == []


@pytest.mark.parametrize("without", ["network_share", "network_limit"])
def test_a_retry_keeps_every_field_of_the_form(bank, sign_in, without):
    assert EVERY_OPTION.keys() == Options.model_fields.keys()
    header, *rows = loan_book(40).splitlines()
    book = "\n".join([f"{header},a: b,c,d,e,f,g,h,i", *(row + ",1" * 8 for row in rows)])
    request = {
        "dataset": ok(bank.ann.post("/v1/datasets", content=book), 201)["id"],
        **{"target": "bad", "bad": ["1", "rare"], "good": ["0"], "learn_rules": True},
        "drop": ["protected", "policy", "crisp_rules", "offers"],
        "options": {name: value for name, value in EVERY_OPTION.items() if name != without},
    }
    first = bank.start("train", **request)
    ok(bank.ann.post(f"/v1/jobs/{first}/cancellation"))
    page = sign_in("editor", f"/console/jobs/{first}")
    follow(page, "Change the form and run again")
    follow(page, "Start", "button")
    second = page.url.rpartition("/")[2]
    bank.ann.post(f"/v1/jobs/{second}/cancellation")
    assert second != first
    assert bank.job(second)["request"] == bank.job(first)["request"]


def test_the_columns_show_what_they_become_and_change_in_place(sign_in):
    lines = ["ref,income,amount,sex,recovered,status"]
    for number, (each, bad) in enumerate(applicants(400)):
        status = "Jo Smith" if number == 7 else "written off" if bad else "paid"
        cells = each["income"], each["amount"], "mf"[number % 3 == 0], bad * number, status
        lines.append(f"A{number}," + ",".join(map(str, cells)))
    page = sign_in("editor", "/console/train")
    upload(page, "\n".join(lines))

    def column(name):
        return page.get_by_role("group", name=name, exact=True)

    expect(column("ref")).to_contain_text("looks like an identifier")
    expect(column("sex").locator(".badge")).to_have_text("Protected")
    column("sex").get_by_label("Keep anyway").check()
    expect(column("sex").locator(".badge")).to_have_text("Category")
    expect(column("sex").get_by_label("Keep anyway")).to_be_focused()

    page.get_by_label("Outcome column").select_option("status")
    defaults = sum(line.endswith("written off") for line in lines)
    expect(page.get_by_role("row", name="written off")).to_contain_text(str(defaults))
    assert "jo smith" not in page.content().lower()
    page.get_by_label("written off: Means a default").check()
    expect(page.locator("#preview")).to_contain_text(re.compile("recovered.*“Leave out”", re.S))
    column("recovered").get_by_label("Use as").select_option(label="Leave out")
    expect(column("recovered").locator(".badge")).to_have_text("Left out")
    expect(page.locator("#preview .bad")).to_have_count(0)

    column("income").get_by_label("Special codes").fill("99,999")
    page.keyboard.press("Tab")
    expect(page.locator("#preview")).to_contain_text("special codes of income like this")
