"""The operator's settings, each read from the environment as `SCOREWRIGHT_<NAME>`."""

import re
from typing import Annotated

from pydantic import AfterValidator, Field, PositiveFloat, PositiveInt, ValidationError
from pydantic_settings import BaseSettings, SettingsConfigDict

from scorewright.errors import ScorewrightError

PREFIX = "SCOREWRIGHT_"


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


def read_settings() -> Settings:
    """Read the environment, naming each variable that is wrong."""
    try:
        return Settings()
    except ValidationError as error:
        errors = (f"{PREFIX}{str(e['loc'][0]).upper()}: {e['msg']}" for e in error.errors())
        raise ScorewrightError("\n".join(errors)) from None
