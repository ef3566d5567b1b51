"""Types for the fields of requests."""

from datetime import UTC, date, datetime
from typing import Annotated

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field


class Closed(BaseModel):
    """Refuses unknown names, so that a misspelt filter cannot pass for none."""

    model_config = ConfigDict(extra="forbid")


# Pydantic's own readers would take `2027` for a count of seconds.
def _moment(value: object) -> datetime:
    try:
        moment = datetime.fromisoformat(value if isinstance(value, str) else "")
        return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    except (ValueError, OverflowError):
        raise ValueError("write a date or a time as 2027-03-31 or 2027-03-31T09:30:00Z") from None


def _day(value: object) -> date:
    try:
        return date.fromisoformat(value if isinstance(value, str) else "")
    except ValueError:
        raise ValueError("write a date as 2027-03-31") from None


Day = Annotated[date, BeforeValidator(_day)]
Moment = Annotated[datetime, BeforeValidator(_moment)]
VersionNumber = Annotated[int, Field(ge=1, lt=2**31)]
