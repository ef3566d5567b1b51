"""Single sign-on for people: the authorization code flow, with PKCE.

The browser keeps one secret for the length of the flow. The state, the nonce and the code verifier
all derive from it, so any worker can finish what another began, and a stranger stores nothing.
"""

import base64
import hashlib
import hmac
import re
from collections.abc import Mapping
from urllib.parse import quote

import httpx
import msgspec

from scorewright_service.errors import NotFound, Unauthenticated, Unavailable, logger
from scorewright_service.runtime.issuer import UNREACHABLE, Issuer
from scorewright_service.runtime.service import Service
from scorewright_service.runtime.tokens import Person, Tokens
from scorewright_service.settings import Settings


class _TokenAnswer(msgspec.Struct):
    id_token: str = ""
    error: str = ""


async def authorization_url(service: Service, secret: str) -> str:
    """Where to send the browser."""
    settings, metadata = service.settings, await _tokens(service).issuer.metadata()
    challenge = hashlib.sha256(_derived(secret, "verifier").encode()).digest()
    query = {
        "response_type": "code",
        "client_id": settings.oidc_client_id,
        "redirect_uri": settings.oidc_redirect_url,
        "scope": " ".join(dict.fromkeys(["openid", *settings.oidc_scopes.split()])),
        "state": _derived(secret, "state"),
        "nonce": _derived(secret, "nonce"),
        "code_challenge": base64.urlsafe_b64encode(challenge).decode().rstrip("="),
        "code_challenge_method": "S256",
    }
    return str(httpx.URL(metadata.authorization_endpoint).copy_merge_params(query))


async def finish(service: Service, secret: str, answer: Mapping[str, str]) -> Person:
    """`answer` is the query with which the issuer sent the browser back."""
    tokens, state = _tokens(service), answer.get("state", "")
    if not (secret and hmac.compare_digest(state.encode(), _derived(secret, "state").encode())):
        raise Unauthenticated("this sign-in began elsewhere, or too long ago; try again")
    if not answer.get("code"):
        raise _refusal(answer.get("error", ""))
    verifier = _derived(secret, "verifier")
    id_token = await _redeem(tokens.issuer, service.settings, answer["code"], verifier)
    return await tokens.signed_on(id_token, _derived(secret, "nonce"))


async def _redeem(issuer: Issuer, settings: Settings, code: str, verifier: str) -> str:
    form = {
        "grant_type": "authorization_code",
        "code": code,
        "code_verifier": verifier,
        "redirect_uri": settings.oidc_redirect_url,
        "client_id": settings.oidc_client_id,
    }
    id, secret = quote(settings.oidc_client_id, safe=""), settings.oidc_client_secret
    credentials = (id, quote(secret, safe="")) if secret else None  # quoted, as RFC 6749 asks
    endpoint = (await issuer.metadata()).token_endpoint
    try:
        async with httpx.AsyncClient(auth=credentials, **issuer.http_options) as client:
            response = await client.post(endpoint, data=form)
        if response.is_server_error:
            response.raise_for_status()
        answer = msgspec.json.decode(response.content, type=_TokenAnswer)
    except (httpx.HTTPError, msgspec.DecodeError) as error:
        logger.warning("cannot redeem a sign-in's code: %s: %s", type(error).__name__, error)
        raise Unavailable(UNREACHABLE) from None
    if not answer.id_token:
        raise _refusal(answer.error)
    return answer.id_token


def _tokens(service: Service) -> Tokens:
    if not (service.tokens and service.settings.oidc_client_id):
        raise NotFound("single sign-on is not set up here")
    return service.tokens


def _derived(secret: str, purpose: str) -> str:
    return hmac.new(secret.encode(), purpose.encode(), "sha256").hexdigest()


def _refusal(code: str) -> Unauthenticated:
    cause = f": `{code}`" if re.fullmatch(r"[a-z_]{1,50}", code) else ""
    return Unauthenticated(f"the identity provider did not sign you in{cause}")
