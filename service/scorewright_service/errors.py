"""Why the service refuses a request. No message quotes an applicant's data."""

import json
import logging
import traceback
from collections.abc import Sequence

from scorewright.errors import ErrorDetail, Option, ScorewrightError, ValidationErrors

logger = logging.getLogger("scorewright")


class Malformed(ScorewrightError):
    """The request cannot be read at all."""


class InvalidRequest(ValidationErrors):
    """The request can be read, but some of its fields are wrong."""


class Unauthenticated(ScorewrightError):
    """There is no key, or it is unknown or revoked."""


class Forbidden(ScorewrightError):
    """The caller may not do this."""


class NotFound(ScorewrightError):
    """There is no such thing."""


class Conflict(ScorewrightError):
    """The request contradicts what is stored."""


class FailedCheck(Conflict):
    """A model has error findings. Each detail's field is a finding's code."""

    def __init__(self, refused: str, errors: Sequence[ErrorDetail]) -> None:
        super().__init__(refused, errors)
        self.refused, self.errors = refused, errors

    @property
    def parts(self) -> tuple[str, ...]:
        return self.refused, *(f"\n{error.field}: {error.message}" for error in self.errors)


class Unconditional(ScorewrightError):
    """A change to a draft comes without the ETag of the draft that it was made against."""


class Stale(ScorewrightError):
    """The draft has changed since the caller read it."""


class Erased(ScorewrightError):
    """The personal data that this needs has been erased."""


class TooLarge(ScorewrightError):
    """The request is over a size limit."""


class TooFrequent(ScorewrightError):
    """The key is over its rate limit."""


class Unavailable(ScorewrightError):
    """The service cannot do this now; the same request may succeed shortly."""


def as_field(option: Option) -> str:
    """An option as a request has it. Those of training are under `options`."""
    if option.name in ("bad", "good", "encoding"):
        return f"`{option.name}`"
    if option.name == "drop":
        return f'`"drop": {json.dumps(option.value)}`'
    if option.value is None:
        return f"`options.{option.name}`"
    return f'`"options": {json.dumps({option.name: option.value}, ensure_ascii=False)}`'


def log_failure(doing: str, error: BaseException) -> None:
    """Log an unexpected error's type and place. Its message may quote an applicant's data."""
    frames = "".join(traceback.format_tb(error.__traceback__))
    logger.error("%s while %s\n%s", type(error).__name__, doing, frames)
