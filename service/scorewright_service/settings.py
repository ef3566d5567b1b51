"""The operator's settings, each read from the environment as `SCOREWRIGHT_<NAME>`."""

import json
import re
from typing import Annotated, Self
from urllib.parse import urlsplit

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    PositiveFloat,
    PositiveInt,
    ValidationError,
    model_validator,
)
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from scorewright.errors import ScorewrightError
from scorewright_service.access import Role

PREFIX = "SCOREWRIGHT_"

# The page to which the identity provider sends people back.
SIGNED_ON = "/console/signed-on"


def plain_path(text: str) -> str:
    """A path with no final slash, that needs no escaping and can lead to no other host."""
    if len(text) > 200 or not re.fullmatch(r"(/[\w~-][\w.~-]*)*/?", text, re.ASCII):
        raise ValueError("must be a path such as /scoring, of letters, digits and `-._~`")
    return text.removesuffix("/")


def _root_path(text: str) -> str:
    # A request could not be told from one whose prefix the proxy has removed.
    if re.match(r"/(v1|console|docs|health|metrics)(/|$)", text):
        raise ValueError("must not start as one of the service's own paths does")
    return plain_path(text)


def private_url(text: str) -> str:
    """An address whose traffic nobody on the network can read or change."""
    url = urlsplit(text)
    is_local = text.startswith("http://") and url.hostname in ("localhost", "127.0.0.1", "::1")
    if text and not (is_local or (text.startswith("https://") and url.hostname)):
        raise ValueError("an address must start with https://, unless it is on loopback")
    return text


def _role_lists(given: object) -> object:
    try:
        mapping = json.loads(given) if isinstance(given, str) else given
    except ValueError:
        raise ValueError('must be JSON such as {"Credit.Modellers": "editor"}') from None
    if not isinstance(mapping, dict):
        return mapping
    return {value: [roles] if isinstance(roles, str) else roles for value, roles in mapping.items()}


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix=PREFIX, env_ignore_empty=True, frozen=True, allow_inf_nan=False
    )

    # Kept out of `repr` because it may hold a password.
    database_url: str = Field(default="sqlite:///scorewright.db", repr=False)
    # Hundreds of times a commit, yet short enough that a waiting caller can try elsewhere.
    database_timeout: PositiveFloat = 2.0
    # How far a body or an answer may fall behind its least rate. Outlasts a network's hiccup.
    client_timeout: PositiveFloat = 30.0
    # Room for a full batch of 60-input applications, or a document with a large network.
    max_body_bytes: PositiveInt = 16 * 2**20
    # A hundred times a real application. This one is parsed on the event loop.
    max_application_bytes: PositiveInt = 256 * 2**10
    # About a second of work and 20 MB of answer. Whole books go through `scorewright score`.
    max_batch_items: PositiveInt = 10_000
    # What a worker clears in well under a second; a longer queue only makes callers time out.
    max_waiting_requests: PositiveInt = 2048
    # Several times what one worker can serve, so that it binds only when an operator lowers it.
    max_requests_per_second: PositiveInt = 50_000
    # A million rows of fifty columns as CSV. Larger books train through `scorewright train`.
    max_upload_bytes: PositiveInt = 256 * 2**20
    # All of them, on PostgreSQL, whose free disk cannot be asked. Four of the largest.
    max_stored_upload_bytes: PositiveInt = 2**30
    # Off only for a bank with one modeller. No route can change it.
    second_person: bool = True
    # For a proxy that serves us under a path prefix, and sends no `X-Forwarded-Prefix`.
    root_path: Annotated[str, AfterValidator(_root_path)] = "/"

    # Single sign-on is off without an issuer.
    oidc_issuer: Annotated[str, AfterValidator(private_url)] = ""
    oidc_audience: str = ""
    oidc_client_id: str = ""
    oidc_client_secret: str = Field(default="", repr=False)
    # Not worked out from a request, whose host and scheme a proxy may have changed.
    oidc_redirect_url: Annotated[str, AfterValidator(private_url)] = ""
    oidc_scopes: str = "openid profile"
    oidc_subject_claim: str = "sub"
    oidc_roles_claim: str = "roles"
    # No default, or another application's `admin` at the same issuer would be ours.
    oidc_roles: Annotated[dict[str, list[Role]], NoDecode, BeforeValidator(_role_lists)] = {}
    # How long a person keeps roles that the provider has taken away. At most a key's session.
    oidc_session_minutes: int = Field(default=600, gt=0, le=600)

    @model_validator(mode="after")
    def _check_sign_on(self) -> Self:
        def need(name: str, holds: object, what: str) -> None:
            if not holds:
                raise ValueError(f"{PREFIX}OIDC_{name}: {what}")

        has_use = self.oidc_audience or self.oidc_client_id
        if not (self.oidc_issuer or has_use or self.oidc_roles):
            return self
        need("ISSUER", self.oidc_issuer, "single sign-on needs it")
        need("ROLES", self.oidc_roles, "without it, single sign-on lets nobody in")
        need("AUDIENCE", has_use, f"set it for the API, or {PREFIX}OIDC_CLIENT_ID for the console")
        if self.oidc_client_id:
            page = self.root_path + SIGNED_ON
            need(
                "REDIRECT_URL",
                self.oidc_redirect_url.endswith(page),
                f"must be the address at which browsers reach {page}",
            )
        need(
            "SUBJECT_CLAIM",
            self.oidc_subject_claim != "sub" or "microsoftonline." not in self.oidc_issuer,
            "set it to `oid`: Entra ID gives one person a different `sub` in each application",
        )
        return self


def read_settings() -> Settings:
    """Read the environment, naming each variable that is wrong."""
    try:
        return Settings()
    except ValidationError as error:
        errors = (
            f"{PREFIX}{str(e['loc'][0]).upper()}: {e['msg']}"
            if e["loc"]
            else str(e["ctx"]["error"])
            for e in error.errors()
        )
        raise ScorewrightError("\n".join(errors)) from None
