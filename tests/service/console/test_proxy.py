"""The service behind a real Apache that compresses, and serves it under a path prefix."""

import re

import pytest
from playwright.sync_api import expect

from scorewright.errors import ScorewrightError
from scorewright_service.access import Role
from scorewright_service.settings import Settings, read_settings
from scorewright_service.usecases.keys import create_key
from tests.service.console.apache import apache_proxy
from tests.service.console.visitor import PAGES, field, sign_in
from tests.service.harness import SCORE, Server, http_client, item, loan, migrated
from tests.service.releases.desk import STRICTER, Desk, People, loan_book

MODULES = ("headers", "filter", "deflate", "brotli")
PREFIX = "/risk/scoring"
PATIENCE = 120_000  # Milliseconds


@pytest.fixture(scope="module")
def prefixed_site(tmp_path_factory):
    url = f"sqlite:///{tmp_path_factory.mktemp('prefixed') / 'scorewright.db'}"
    with pytest.MonkeyPatch.context() as patch, migrated(url):
        patch.setenv("SCOREWRIGHT_ROOT_PATH", f"{PREFIX}/")
        server = Server(Settings(database_url=url, database_timeout=20))
    Desk(People(server))
    yield server
    server.stop()


@pytest.fixture(scope="module")
def apache(site, prefixed_site, tmp_path_factory):
    """Its URL. `site` is at the root and under /told, and `prefixed_site` under PREFIX."""
    directives = f"""
        AddOutputFilterByType BROTLI_COMPRESS;DEFLATE application/json text/html
        AllowEncodedSlashes NoDecode
        ProxyPass {PREFIX}/ {prefixed_site.url}/
        ProxyPass /told/ {site.url}/ nocanon
        ProxyPass / {site.url}/
        <Location /told/>
            RequestHeader set X-Forwarded-Prefix /told
        </Location>
    """
    with apache_proxy(tmp_path_factory.mktemp("apache"), MODULES, directives) as port:
        yield f"http://127.0.0.1:{port}"


def key_of(server, role="admin"):
    return create_key(server.service.database, role, Role(role))


def enter(page, url, key):
    page.goto(url)
    page.get_by_label("Your key").fill(key)
    with page.expect_navigation():
        page.keyboard.press("Enter")


def test_the_console_and_docs_never_leave_the_prefix(apache, prefixed_site, site, browser):
    home, errors = apache + PREFIX, []
    with browser.new_context() as context:
        context.set_default_timeout(PATIENCE)
        # Another Scorewright at the host's root, whose cookie reaches the prefix too.
        enter(context.new_page(), apache, key_of(site))
        page = context.new_page()
        page.on("request", lambda sent: sent.url.startswith((home, "data:")) or errors.append(sent))
        page.on("response", lambda answer: answer.status < 400 or errors.append(answer))
        page.on("pageerror", lambda error: errors.append(error))

        rules = f"{home}/console/models/loan/rules"
        enter(page, rules, key := key_of(prefixed_site))
        assert (page.url, errors) == (rules, [])
        assert sorted(cookie["path"] for cookie in context.cookies()) == ["/", PREFIX]
        page.get_by_role("button", name="Edit comfortable").click()
        page.get_by_role("textbox", name="Rule").fill(STRICTER)
        page.get_by_role("button", name="Save to the draft").click()
        expect(page.locator("article", has_text=STRICTER)).to_be_visible(timeout=PATIENCE)

        page.goto(f"{home}/console/train")
        book = {"name": "book.csv", "mimeType": "text/csv", "buffer": loan_book(50).encode()}
        with page.expect_navigation(url=f"{home}/console/train?dataset=*"):
            page.locator("input[type=file]").set_input_files(book)
        with page.expect_navigation(url=f"{home}/"):
            page.get_by_role("button", name="Sign out").click()

        page.goto(f"{home}/docs")
        page.locator(".opblock-summary", has_text="/health/live").click()
        page.get_by_role("button", name="Try it out").click()
        with page.expect_response(f"{home}/health/live"):
            page.get_by_role("button", name="Execute").click()
    assert errors == []

    with http_client(home) as client:
        assert sign_in(client, key).headers["location"] == f"{PREFIX}/"
        for path in ("/", "/console/nowhere", *(f"/console/models/loan/{name}" for name in PAGES)):
            urls = re.findall(r'="(/[^"]*)"', client.get(path).text)
            assert urls
            assert [url for url in urls if not url.startswith(f"{PREFIX}/")] == [], path


def test_a_proxy_may_name_the_prefix_in_a_header(apache, site, bank):
    with http_client(f"{apache}/told", key := key_of(site)) as client:
        document = loan().replace(name=f"{bank.name}-2").to_data()
        location = client.post("/v1/models", json=document).headers["location"]
        assert location == f"/told{bank.url}-2/draft"
        assert client.get(apache + location).json()["name"] == document["name"]
        assert client.get("/openapi.json").json()["servers"] == [{"url": "/told"}]
        destination = field(client.get(f"{bank.pages}/rules"), "destination")
        arrival = sign_in(client, key, destination=destination).headers["location"]
        assert arrival == f"/told{bank.pages}/rules"
    assert "servers" not in site.client().get("/openapi.json").json()


@pytest.mark.parametrize("prefix", ["//other.example", "https://other.example", '/"><b', "/a/.."])
def test_a_prefix_is_a_plain_path(site, prefix, monkeypatch):
    refused = site.client().get("/docs", headers={"X-Forwarded-Prefix": prefix})
    assert refused.status_code == 400
    assert "X-Forwarded-Prefix" in refused.json()["detail"]
    monkeypatch.setenv("SCOREWRIGHT_ROOT_PATH", prefix)
    with pytest.raises(ScorewrightError, match="SCOREWRIGHT_ROOT_PATH"):
        read_settings()


@pytest.mark.parametrize("kept", ["", PREFIX])
def test_a_proxy_may_keep_the_prefix_or_remove_it(prefixed_site, kept):
    client = prefixed_site.client("admin")
    assert client.post(kept + SCORE, json=item()).json()["decision"] == "approve"
    assert client.get(f"{kept}/health/ready").status_code == 200
    routes = set(re.findall(r'route="([^"]*)"', client.get(f"{kept}/metrics").text))
    assert {"/health/ready", "/v1/models/{name}/score"} <= routes
    assert not any(route.startswith(PREFIX) for route in routes)


@pytest.mark.parametrize("coding", ["gzip", "br"])
def test_an_etag_that_apache_altered_still_matches(apache, site, bank, coding):
    with http_client(apache, key_of(site)) as client:
        with client.stream("GET", f"{bank.url}/draft", headers={"Accept-Encoding": coding}) as read:
            condition = {"If-Match": read.headers["etag"]}
        assert condition["If-Match"].endswith(f'-{coding}"')
        rule = f"{bank.url}/draft/rules/comfortable"
        statuses = [
            client.put(rule, json={"rule": STRICTER}, headers=condition).status_code
            for _ in range(2)
        ]
    assert statuses == [200, 412]


def test_if_match_may_list_etags(bank):
    def put(*lines):
        headers = [("If-Match", line.format(bank.current()["If-Match"])) for line in lines]
        rule = f"{bank.url}/draft/rules/comfortable"
        return bank.ann.put(rule, json={"rule": STRICTER}, headers=headers).status_code

    stale = bank.current()["If-Match"]
    assert put('"other", {}') == put('W/{},"other"') == put(stale, "{}") == 200
    assert put(f'"other", {stale}') == put(f"*, {stale}") == 412
    assert put("*") == put(",") == 428
