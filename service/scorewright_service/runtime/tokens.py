"""Checking the issuer's tokens, and finding the caller that each stands for."""

import time
from collections import OrderedDict
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

import msgspec
from joserfc import jws, jwt
from joserfc.errors import ClaimError, ExpiredTokenError, JoseError
from joserfc.jwk import KeySet

from scorewright.errors import ScorewrightError
from scorewright_service.access import Caller, hash_key
from scorewright_service.errors import Unauthenticated
from scorewright_service.identities import signed_on_name
from scorewright_service.runtime.issuer import Issuer
from scorewright_service.settings import Settings

# Public-key signatures only: with a shared secret, whoever can check a token can make one.
_ALGORITHMS = [f"{family}{bits}" for family in ("RS", "PS", "ES") for bits in (256, 384, 512)]
_SIGNATURES = jws.JWSRegistry(algorithms=_ALGORITHMS, strict_check_header=False)
# Seconds by which the issuer's clock may be ahead of ours. Expiry gets no such grace.
_LEEWAY = 60
# Far more than a bank has systems and people at work, in about 3 MB.
MAX_REMEMBERED = 4096

_NAME_CLAIMS = "preferred_username", "upn", "email", "name"
_EXPIRED = "the token has expired"
_FAULTS = {"iss": "is from another issuer", "aud": "is for another audience"}


class Person(NamedTuple):
    """A person or system as a token describes them. `claimed` are the values that give roles."""

    name: str
    subject: str
    claimed: list[str]


class _Verified(NamedTuple):
    header: Mapping[str, Any]
    claims: dict[str, Any]
    keys: KeySet


class _Remembered(NamedTuple):
    caller: Caller
    expires: float
    keys: KeySet  # when the issuer's keys change, the token is checked again


class Tokens:
    """Use it on the event loop only."""

    def __init__(self, settings: Settings) -> None:
        self.issuer = Issuer(settings.oidc_issuer)
        self._settings = settings
        self._remembered: OrderedDict[str, _Remembered] = OrderedDict()

    async def authenticate(self, access_token: str) -> Caller:
        """A token's signature is checked once, and not at each request."""
        token_hash = hash_key(access_token)
        known = self._remembered.get(token_hash)
        if known is None or known.keys is not self.issuer.keys:
            known = self._remembered[token_hash] = await self._check_access(access_token)
            if len(self._remembered) > MAX_REMEMBERED:
                self._remembered.popitem(last=False)
        if known.expires <= time.time():
            raise Unauthenticated(_EXPIRED)
        return known.caller

    async def signed_on(self, id_token: str, nonce: str) -> Person:
        client = self._settings.oidc_client_id
        claims = (await self._verify(id_token, client)).claims
        if claims.get("nonce") != nonce or claims.get("azp", client) != client:
            raise Unauthenticated("the token is from another sign-in")
        return self._person(claims)

    async def _check_access(self, token: str) -> _Remembered:
        if not self._settings.oidc_audience:
            raise Unauthenticated("this service takes keys, and no access tokens")
        header, claims, keys = await self._verify(token, self._settings.oidc_audience)
        if not _is_access_token(header, claims):
            raise Unauthenticated("the token is not an access token; an ID token will not do")
        if "cnf" in claims:
            raise Unauthenticated("the token is bound to its holder's key; send a bearer token")
        person = self._person(claims)
        caller = caller_of(self._settings, person.name, person.claimed)
        return _Remembered(caller, claims["exp"], keys)

    async def _verify(self, token: str, audience: str) -> _Verified:
        expected = jwt.JWTClaimsRegistry(
            leeway=_LEEWAY,
            iss={"essential": True, "value": self.issuer.url},
            aud={"essential": True, "value": audience},
            exp={"essential": True},
        )
        try:
            signed = jws.extract_compact(token.encode(), registry=_SIGNATURES)
            header, claims = signed.headers(), msgspec.json.decode(signed.payload, type=dict)
            if header["alg"] not in _ALGORITHMS:
                raise Unauthenticated("the token is not signed with RSA or ECDSA")
            # Before the signature, so that a token meant for others makes us fetch no keys.
            expected.validate(claims)
            if claims["exp"] <= time.time():
                raise Unauthenticated(_EXPIRED)
            keys, key = await self.issuer.key(header.get("kid"))
            if not jws.validate_compact(signed, key, registry=_SIGNATURES):
                raise Unauthenticated("the token's signature is wrong")
        except ScorewrightError:  # ours, which is a ValueError too
            raise
        except ExpiredTokenError:
            raise Unauthenticated(_EXPIRED) from None
        except ClaimError as error:
            fault = _FAULTS.get(error.claim, f"has no valid `{error.claim}`")
            raise Unauthenticated(f"the token {fault}") from None
        except (JoseError, msgspec.DecodeError, ValueError, TypeError, RecursionError):
            raise Unauthenticated("the token is not a signed JWT") from None
        return _Verified(header, claims, keys)

    def _person(self, claims: dict[str, Any]) -> Person:
        settings = self._settings
        subject = claims.get(settings.oidc_subject_claim)
        if not (subject and isinstance(subject, str)):
            raise Unauthenticated(f"the token has no valid `{settings.oidc_subject_claim}`")
        name = next((str(claims[each]) for each in _NAME_CLAIMS if claims.get(each)), subject)
        values = _claim_at(claims, settings.oidc_roles_claim)
        values = values if isinstance(values, list) else [values]
        claimed = [each for each in settings.oidc_roles if each in values]
        return Person(signed_on_name(name, self.issuer.url, subject), subject, claimed)


def caller_of(settings: Settings, name: str, claimed: Iterable[str]) -> Caller:
    roles = frozenset(role for each in claimed for role in settings.oidc_roles.get(each, ()))
    return Caller(name, roles)


def _is_access_token(header: Mapping[str, Any], claims: dict[str, Any]) -> bool:
    """An ID token has the same signature, and can have the same audience."""
    if str(header.get("typ")).lower().removeprefix("application/") == "at+jwt":  # RFC 9068
        return True
    if "typ" in claims:  # Keycloak
        return bool(claims["typ"] == "Bearer")
    # Entra ID gives a system's token no scope, but says how the system proved who it is.
    grants_access = claims.keys() & {"scope", "scp", "client_id", "azpacr"}
    return bool(grants_access) and claims.keys().isdisjoint({"nonce", "at_hash", "c_hash"})


def _claim_at(claims: object, path: str) -> object:
    """Dots lead into objects. A claim's own name may hold dots too, as a URL does."""
    if not isinstance(claims, dict):
        return None
    if path in claims:
        return claims[path]
    inner = max((name for name in claims if path.startswith(f"{name}.")), key=len, default=None)
    return inner and _claim_at(claims[inner], path.removeprefix(f"{inner}."))
