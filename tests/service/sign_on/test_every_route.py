"""Made from the application's own routes, so a new route or page is tried too."""

import base64
import re
import time

import pytest
from joserfc import jwt
from joserfc.jwk import OctKey, RSAKey

from scorewright_service.access import Role
from scorewright_service.api.routing import ROLES
from scorewright_service.console.app import _PAGES
from tests.service.console.visitor import Visitor, text_of
from tests.service.sign_on.visits import as_script, bearing, is_signed_in, sign_on

WAYS_IN = {("POST", "/console/sign-in"), ("GET", "/console/sign-on"), ("GET", "/console/signed-on")}


def filled(path, model="1"):
    return re.sub(r"\{[\w:]+\}", "1", path.replace("{name}", model))


@pytest.fixture(scope="module")
def routes(site):
    found = [
        (method, filled(path), operation[ROLES])
        for path, operations in site.app.openapi()["paths"].items()
        for method, operation in operations.items()
        if not path.startswith("/health/")
    ]
    assert ("post", "/v1/models/1/score", ["admin", "scorer"]) in found
    return found


@pytest.fixture(scope="module")
def pages():
    """Those that only read are of a real model. Signing out comes last."""
    found = [
        (method, filled(route.path, "loan" if method == "GET" else "1"))
        for page in _PAGES
        for route in page.router.routes
        for method in route.methods
        if (method, route.path) not in WAYS_IN
    ]
    assert ("GET", "/console/models/loan/rules") in found
    return sorted(found, key=lambda page: page[1].endswith("sign-out"))


@pytest.mark.parametrize("held", [*([role] for role in Role), [], ["scorer", "approver"]], ids=str)
def test_every_route_with_a_token_of_each_role(site, issuer, routes, held):
    client = bearing(site, issuer.token(*held))
    for method, path, roles in routes:
        status = client.request(method, path, content="{").status_code
        assert status < 500, path
        assert status != 401, path
        assert (status == 403) == set(held).isdisjoint(roles), path


@pytest.mark.parametrize("role", [role for role in Role if role is not Role.METRICS])
def test_every_page_is_to_a_token_what_it_is_to_a_key_of_its_role(site, issuer, pages, role):
    signed_on = site.client()
    assert sign_on(signed_on, issuer.id_token, role).status_code == 303
    ours, keys = (
        {page: client.request(*page).status_code for page in pages}
        for client in map(as_script, (signed_on, Visitor(site, role).client))
    )
    assert ours == keys
    assert {200} <= set(ours.values()) <= set(range(500)) - {401}
    assert (403 in ours.values()) == (role is not Role.ADMIN)


def unsigned(make, *roles, **claims):
    header = base64.urlsafe_b64encode(b'{"alg":"none","typ":"at+jwt"}').decode().rstrip("=")
    return f"{header}.{make(*roles, **claims).split('.')[1]}."


def altered(make, *roles, **claims):
    header, _, signature = make(**claims).split(".")
    return f"{header}.{make(*roles, **claims).split('.')[1]}.{signature}"


def with_shared_secret(make, *roles, **claims):
    """Signed with the issuer's public key, which anyone has, as if it were a secret."""
    key = make.__self__.keys[-1]
    claims = jwt.decode(make(*roles, **claims), key).claims
    secret = OctKey.import_key(key.as_dict()["n"])
    return jwt.encode({"alg": "HS256", "kid": key.kid, "typ": "at+jwt"}, claims, secret)


def with_another_key(make, *roles, **claims):
    key = RSAKey.generate_key(2048, {"kid": make.__self__.keys[-1].kid})
    return make(*roles, key=key, **claims)


def having(**changes):
    return lambda make, *roles, **claims: make(*roles, **claims | changes)


BAD_TOKENS = {
    "expired": (having(exp=int(time.time()) - 1), "has expired"),
    "unsigned": (unsigned, "is not signed"),
    "other audience": (having(aud=["payroll"]), "another audience"),
    "other issuer": (having(iss="https://other.example"), "another issuer"),
    "altered": (altered, "signature is wrong"),
    "other key": (with_another_key, "signature is wrong"),
    "shared secret": (with_shared_secret, "is not signed"),
}


@pytest.mark.parametrize(("spoil", "cause"), BAD_TOKENS.values(), ids=BAD_TOKENS)
def test_a_bad_token_opens_no_route_and_no_page(site, issuer, routes, pages, spoil, cause):
    client = bearing(site, spoil(issuer.token, "admin"))
    for method, path, _ in routes:
        response = client.request(method, path)
        assert response.status_code == 401, path
        assert cause in response.json()["detail"], path

    refused = sign_on(client, lambda **claims: spoil(issuer.id_token, "admin", **claims))
    assert refused.status_code == 401
    assert cause in text_of(refused)
    as_script(client)
    assert {client.request(*page).status_code for page in pages} == {401}


@pytest.mark.parametrize("held", [[], ["metrics"], ["nothing-of-ours"]], ids=str)
def test_without_a_role_of_the_console_nobody_signs_on(site, issuer, held):
    client = bearing(site, issuer.token("admin"))  # and an access token is no session
    refused = sign_on(client, issuer.id_token, *held)
    assert refused.status_code == 403
    assert "gives you a role" in refused.text
    assert not is_signed_in(client)
