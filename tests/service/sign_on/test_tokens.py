"""Which tokens the API takes, and how it follows the issuer."""

import base64
import time
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest

from scorewright.errors import ScorewrightError
from scorewright_service.runtime import issuer as following
from scorewright_service.runtime import tokens
from scorewright_service.settings import Settings, read_settings
from scorewright_service.usecases.publishing import publish
from tests.service.harness import SCORE, Server, eventually, item, loan, migrated
from tests.service.sign_on.stand_in import AUDIENCE, CLIENT, StandIn, new_key
from tests.service.sign_on.visits import bearing, is_signed_in, sign_on


def scoring(server, token):
    headers = {"Authorization": b"Bearer " + token.encode("latin-1")}
    return server.client().post(SCORE, json=item(), headers=headers)


@pytest.fixture
def own(tmp_path, monkeypatch):
    """An issuer that the test may change or take down, and a way to start its servers."""
    monkeypatch.setattr(following, "PAUSE", 0.05)
    url, servers = f"sqlite:///{tmp_path / 'scorewright.db'}", []
    with migrated(url) as database:
        publish(database, loan())

    def start(**settings):
        settings = issuer.settings | settings
        servers.append(Server(Settings(database_url=url, database_timeout=20, **settings)))
        return servers[-1]

    with StandIn() as issuer:
        yield issuer, start
        for server in servers:
            server.stop()


@pytest.mark.parametrize(
    ("claims", "status"),
    [
        ({"aud": ["account", AUDIENCE], "kind": "JWT", "typ": "Bearer"}, 200),  # Keycloak
        ({"kind": "JWT", "azp": "a", "azpacr": "1"}, 200),  # Entra ID, for a system
        ({"kind": "JWT", "scp": "use"}, 200),
        ({"roles": "Risk.scorer"}, 200),
        ({"iat": time.time() + 30}, 200),
        # ID tokens, even those that carry the API's audience
        ({"kind": "JWT", "aud": CLIENT, "nonce": "n"}, 401),
        ({"kind": "JWT", "aud": [CLIENT, AUDIENCE], "azp": CLIENT}, 401),
        ({"kind": "JWT", "typ": "ID", "scope": "openid"}, 401),
        ({"kind": "JWT", "client_id": CLIENT, "nonce": "n"}, 401),
        ({"cnf": {"jkt": "x"}}, 401),
        ({"nbf": time.time() + 7200}, 401),
        *(({name: None}, 401) for name in ("exp", "aud", "iss", "sub")),
        *(({name: {"a": 1}}, 401) for name in ("exp", "aud", "iss", "sub")),
        *(
            ({"roles": odd}, 403)
            for odd in ("scorer", "not Risk.scorer", {"Risk.scorer": 1}, [[1]])
        ),
    ],
)
def test_the_claims_that_a_token_needs(site, issuer, claims, status):
    assert scoring(site, issuer.token("scorer", **claims)).status_code == status


def test_what_is_no_token_is_refused_as_such(site, issuer):
    def part(text):
        return base64.urlsafe_b64encode(text.encode()).decode().rstrip("=")

    header, claims, signature = issuer.token("scorer").split(".")
    headers = '["alg"]', '"alg"', "1", '{"alg": []}', '{"alg": "RS256", "crit": ["x"], "x": 1}'
    for token in (
        *("x", "é.é.é", "..", "a.b.c.d.e", f"{header}.{claims}.", f"{header}.{claims}.!"),
        *(f"{part(each)}.{claims}.{signature}" for each in headers),
        *(f"{header}.{part(each)}.{signature}" for each in ("[]", "{", '{"a":' + "[" * 20_000)),
    ):
        assert scoring(site, token).status_code == 401, token[:80]


def test_a_token_is_checked_once_and_only_until_it_expires(site, issuer, monkeypatch):
    token, checked = issuer.token("scorer"), []
    assert scoring(site, token).status_code == 200
    asked, check = len(issuer.asked), tokens.jws.validate_compact
    monkeypatch.setattr(
        tokens.jws, "validate_compact", lambda *a, **k: checked.append(1) or check(*a, **k)
    )
    for each in (token, issuer.token("scorer"), token):
        assert scoring(site, each).status_code == 200
    assert (len(checked), len(issuer.asked)) == (1, asked)
    monkeypatch.setattr(tokens, "time", SimpleNamespace(time=lambda: time.time() + 3600))
    assert scoring(site, token).json()["detail"] == "the token has expired"


def test_memory_and_each_callers_rate_are_bounded(own, monkeypatch):
    issuer, start = own
    monkeypatch.setattr(tokens, "MAX_REMEMBERED", 3)
    server = start(max_requests_per_second=1)
    clients = [bearing(server, issuer.token("scorer", name=f"n{n}")) for n in range(10)]
    assert {client.get("/v1/models").status_code for client in clients} == {200, 429}
    assert len(server.service.tokens._remembered) == 3
    assert scoring(server, issuer.token("scorer", sub="another")).status_code == 200


def test_a_new_key_works_at_once_and_a_withdrawn_one_stops(own, monkeypatch):
    issuer, start = own
    server, old = start(), issuer.token("scorer")
    assert scoring(server, old).status_code == 200
    issuer.keys.append(new_key())
    monkeypatch.setattr(following, "REFRESH", 0.1)
    assert scoring(server, new := issuer.token("scorer")).status_code == 200
    assert scoring(server, old).status_code == 200
    del issuer.keys[0]
    eventually(lambda: scoring(server, old).status_code == 401)
    assert scoring(server, new).status_code == 200


def test_unknown_keys_share_their_fetches_and_foreign_tokens_cause_none(own, monkeypatch):
    issuer, start = own
    monkeypatch.setattr(following, "PAUSE", 0.5)
    server, key, started = start(), new_key(), time.monotonic()
    assert scoring(server, issuer.token("scorer")).status_code == 200
    assert scoring(server, issuer.token(key=key, iss="https://other.example")).status_code == 401
    assert issuer.asked.count("/keys") == 1
    with ThreadPoolExecutor(20) as pool:
        answers = pool.map(lambda _: scoring(server, issuer.token("scorer", key=key)), range(20))
        assert {answer.status_code for answer in answers} == {401}
    assert 2 <= issuer.asked.count("/keys") <= 2 + (time.monotonic() - started) / 0.5


def test_while_the_issuer_is_down_keys_score_and_nobody_new_gets_in(own, monkeypatch, caplog):
    issuer, start = own
    warm, token = start(), issuer.token("scorer")
    inside, outside = warm.client(), warm.client()
    sign_on(inside, issuer.id_token, "editor")
    issuer.is_down = True
    assert sign_on(outside, issuer.id_token, "editor").status_code == 503
    assert (is_signed_in(inside), is_signed_in(outside)) == (True, False)
    assert scoring(warm, token).status_code == 200

    cold = start()
    assert cold.client("scorer").post(SCORE, json=item()).status_code == 200
    assert cold.client().get("/health/ready").status_code == 200
    assert scoring(cold, token).status_code == 503
    page = cold.client().get("/console/sign-on")
    assert (page.status_code, "Your key" in page.text) == (503, True)
    assert caplog.text.count("cannot read the issuer's keys") == 1

    assert scoring(warm, issuer.token("scorer", key=new_key())).status_code == 503
    with monkeypatch.context() as patch:
        patch.setattr(following, "MAX_AGE", 0)
        assert scoring(warm, token).status_code == 503
    issuer.is_down = False
    eventually(lambda: scoring(cold, token).status_code == 200)


@pytest.mark.parametrize(
    ("field", "cause"), [("issuer", "it calls itself"), ("token_endpoint", "https://")]
)
def test_an_issuer_that_describes_itself_wrongly_is_not_trusted(own, caplog, field, cause):
    issuer, start = own
    issuer.metadata[field] = "http://other.example"
    assert scoring(start(), issuer.token("scorer")).status_code == 503
    assert cause in caplog.text


def test_claims_can_be_chosen_and_each_way_in_left_off(own):
    issuer, start = own
    claims = {"oidc_subject_claim": "oid", "oidc_roles_claim": "access.a.b.roles"}
    api = start(oidc_client_id="", **claims)
    token = issuer.token(oid="o", access={"a": {}, "a.b": {"roles": ["Risk.scorer"]}})
    assert scoring(api, token).status_code == 200
    assert scoring(api, issuer.token("scorer", oid="o")).status_code == 403
    assert "`oid`" in scoring(api, issuer.token("scorer")).json()["detail"]
    assert api.client().get("/console/sign-on").status_code == 404
    assert "sign-on" not in api.client().get("/").text
    assert scoring(start(oidc_audience=""), issuer.token("scorer", aud="")).status_code == 401


def test_with_no_settings_there_are_only_keys(shared_server, issuer):
    assert scoring(shared_server, issuer.token("scorer")).status_code == 401
    assert shared_server.client().get("/console/signed-on").status_code == 404


@pytest.mark.parametrize(
    ("changes", "named"),
    [
        ({"oidc_issuer": ""}, "ISSUER"),
        ({"oidc_issuer": "http://id.bank.example"}, "ISSUER"),
        ({"oidc_issuer": "https://login.microsoftonline.com/t/v2.0"}, "SUBJECT_CLAIM"),
        ({"oidc_audience": "", "oidc_client_id": ""}, "AUDIENCE"),
        *(({"oidc_roles": each}, "ROLES") for each in ("", "a=admin", '{"a": "boss"}', "[]")),
        ({"oidc_redirect_url": ""}, "REDIRECT_URL"),
        ({"root_path": "/scoring"}, "REDIRECT_URL"),
    ],
)
def test_a_wrong_setting_is_named(issuer, monkeypatch, changes, named):
    for name, value in (issuer.settings | {"oidc_client_secret": "hush"} | changes).items():
        monkeypatch.setenv(f"SCOREWRIGHT_{name.upper()}", value)
    with pytest.raises(ScorewrightError, match=f"^SCOREWRIGHT_OIDC_{named}: ") as raised:
        read_settings()
    assert "hush" not in str(raised.value)
