"""From a raw file to a live model with grades and offers: two keys, a keyboard, and TLS."""

import re
import secrets
import ssl
import subprocess

import httpx
import pytest
from playwright.sync_api import expect

from scorewright_service.access import Role
from scorewright_service.usecases.keys import create_key
from tests.service.console.apache import apache_proxy
from tests.service.console.browsing import PATIENCE
from tests.service.releases.desk import applicants, ok

pytestmark = pytest.mark.slow

MOST_TABS = 150


@pytest.fixture
def tls(site, tmp_path):
    """The URL of a proxy that ends TLS, and its certificate."""
    request = "req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out cert.pem -subj /CN=localhost"
    command = ["openssl", *request.split(), "-addext", "subjectAltName=IP:127.0.0.1"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    directives = f"""
        SSLEngine on
        SSLCertificateFile cert.pem
        SSLCertificateKeyFile key.pem
        ProxyPass / {site.url}/
    """
    with apache_proxy(tmp_path, ["ssl"], directives) as port:
        yield f"https://127.0.0.1:{port}", tmp_path / "cert.pem"


class Typist:
    """Someone without a mouse, who types one address and then follows what the pages offer."""

    def __init__(self, context, url, key, errors):
        context.set_default_timeout(PATIENCE)
        self.page = page = context.new_page()
        page.on("console", lambda line: line.type == "error" and errors.append(line.text))
        page.on("pageerror", lambda error: errors.append(error))
        page.on("request", lambda sent: sent.url.startswith(url) or errors.append(sent.url))
        page.on("dialog", lambda dialog: dialog.accept())
        page.goto(url)
        self.type(page.get_by_label("Your key"), key)
        with page.expect_navigation():
            page.keyboard.press("Enter")

    def reach(self, control):
        for _ in range(MOST_TABS):
            if control.evaluate("control => control === document.activeElement"):
                return
            self.page.keyboard.press("Tab")
        pytest.fail(f"Tab never reaches {control}")

    def type(self, control, text):
        self.reach(control)
        self.page.keyboard.type(text)

    def follow(self, name, role="link"):
        self.reach(self.page.get_by_role(role, name=name, exact=True).first)
        with self.page.expect_navigation():
            self.page.keyboard.press("Enter")


def raw_file(path):
    """As a spreadsheet saves it, with an id, a protected column and the outcome in words."""
    lines = ["Loan no;Income;Amount;Home;Gender;Status"]
    for number, (each, bad) in enumerate(applicants(1200)):
        status = "Still running" if number % 20 == 0 else "Written off" if bad else "Paid"
        cells = f"L{number}", each["income"], each["amount"], each["home"], "MF"[number % 3 == 0]
        lines.append(";".join(map(str, (*cells, status))))
    path.write_text("\r\n".join(lines), encoding="utf-8-sig")
    return path


def train(editor, name, file):
    page = editor.page
    editor.follow("Train a new model")
    editor.reach(page.get_by_label("Upload a file"))
    with page.expect_file_chooser() as chooser:
        page.keyboard.press("Space")
    with page.expect_navigation():
        chooser.value.set_files(file)
    editor.type(page.get_by_label("Name of the model"), name)
    editor.type(page.get_by_label("Outcome column"), "St")
    expect(page.locator("#preview")).to_contain_text("say which value means a default")
    for label in ("written off: Means a default", "paid: Means repaid"):
        editor.type(page.get_by_label(label), " ")
    expect(page.locator("#preview .bad")).to_have_count(0)
    expect(page.get_by_role("group", name="Gender").locator(".badge")).to_have_text("Protected")
    editor.follow("Start", "button")
    expect(page.get_by_role("heading", level=1)).to_contain_text("Succeeded")


def price(editor):
    """Returns the rate that was typed for each grade."""
    page, rates = editor.page, {}
    editor.follow("Policy")
    editor.follow("Grades")
    editor.follow("Propose grades")
    editor.follow("Save to the draft", "button")
    editor.follow("add an offer table")
    editor.type(page.get_by_role("textbox", name=re.compile("^Name")), "rate")
    for place, row in enumerate(page.get_by_role("group", name=re.compile("^Row")).all()):
        rates[row.locator("input").first.input_value()] = rate = 5.5 + place
        editor.type(row.get_by_label("Offer"), str(rate))
    editor.follow("Save to the draft", "button")
    return rates


def test_a_raw_file_becomes_a_live_model_with_grades_and_offers(
    site, browser, tls, errors, tmp_path
):
    (url, certificate), name = tls, f"0-retail-{secrets.token_hex(4)}"  # First on the first page.
    roles = Role.EDITOR, Role.APPROVER, Role.SCORER
    keys = {role: create_key(site.service.database, role, role) for role in roles}
    with (
        browser.new_context(ignore_https_errors=True) as hers,
        browser.new_context(ignore_https_errors=True) as his,
    ):
        editor = Typist(hers, url, keys[Role.EDITOR], errors)
        assert [cookie["secure"] for cookie in hers.cookies()] == [True]
        train(editor, name, raw_file(tmp_path / "Past loans.csv"))
        rates = price(editor)
        editor.follow("Release")
        editor.type(editor.page.get_by_label("What changed, and why"), "Our first model")
        editor.follow("Submit for approval", "button")

        approver = Typist(his, url, keys[Role.APPROVER], errors)
        approver.follow("Version 1 waits for approval")
        origin = approver.page.locator("#origin")
        for fact in ("Past loans.csv", "1,140", "a default is “written off”", "AUC 0.", "Gender"):
            expect(origin).to_contain_text(fact)
        approver.follow("Approve version 1", "button")
        approver.follow("Activate version 1", "button")

    trust = ssl.create_default_context(cafile=certificate)
    headers = {"Authorization": f"Bearer {keys[Role.SCORER]}"}
    with httpx.Client(base_url=url, headers=headers, verify=trust, trust_env=False) as bank:
        item = {"application": {"Income": 250, "Amount": 3000, "Home": "owner"}}
        result = ok(bank.post(f"/v1/models/{name}/score", json=item, timeout=120))
    assert (result["version"], result["decision"]) == (1, "approve")
    assert result["offer"] == {"rate": rates[result["grade"]]}
