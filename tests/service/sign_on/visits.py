"""Calling and signing on with the stand-in's tokens."""

import httpx

from tests.service.console.visitor import field


def bearing(server, token):
    client = server.client()
    client.headers["Authorization"] = f"Bearer {token}"
    return client


def begin(client, **query):
    """The query with which the browser is sent to the issuer."""
    return httpx.URL(client.get("/console/sign-on", params=query).headers["location"]).params


def sign_on(client, make_token, *roles, destination="", **claims):
    sent = begin(client, destination=destination)
    code = make_token(*roles, **{"nonce": sent["nonce"]} | claims)
    return client.get("/console/signed-on", params={"code": code, "state": sent["state"]})


def is_signed_in(client):
    return "Sign out" in client.get("/").text


def as_script(client):
    """From now on, the client's requests are those of a page's script."""
    client.headers.update({"X-CSRF-Token": field(client.get("/"), "csrf-token"), "HX-Request": "1"})
    return client
