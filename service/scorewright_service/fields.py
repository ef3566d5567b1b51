"""Types for the fields of requests."""

from datetime import UTC, date, datetime
from typing import Annotated

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, ValidationInfo

# Room for any id that a loan system makes, and short enough for PostgreSQL to index.
MAX_TEXT = 200


class Closed(BaseModel):
    """Refuses unknown names, so that a misspelt filter cannot pass for none."""

    model_config = ConfigDict(extra="forbid")


# Pydantic's own readers would take `2027` for a count of seconds.
def _moment(value: object) -> datetime:
    try:
        moment = datetime.fromisoformat(value if isinstance(value, str) else "")
        return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    except (ValueError, OverflowError):
        raise ValueError(
            "write a date or a time as 2027-03-31 or 2027-03-31T09:30:00Z; "
            "in a URL, the + of an offset is %2B"
        ) from None


def _day(value: object) -> date:
    try:
        return date.fromisoformat(value if isinstance(value, str) else "")
    except ValueError:
        raise ValueError("write a date as 2027-03-31") from None


ShortText = Annotated[str, Field(min_length=1, max_length=MAX_TEXT)]
Day = Annotated[date, BeforeValidator(_day)]
Moment = Annotated[datetime, BeforeValidator(_moment)]
VersionNumber = Annotated[int, Field(ge=1, lt=2**31)]


def ends_after(start: str) -> AfterValidator:
    """For the end of a period that begins with the field `start`."""

    def check(until: datetime | None, known: ValidationInfo) -> datetime | None:
        since = known.data.get(start)
        if since and until and until <= since:
            raise ValueError(f"must be later than `{start}`; the period stops just before it")
        return until

    return AfterValidator(check)


class Period(Closed):
    since: Moment | None = Field(
        default=None, description="A date or a time; UTC unless it says otherwise."
    )
    until: Annotated[Moment | None, ends_after("since")] = Field(
        default=None, description="The period stops just before this."
    )


class VersionPeriod(Period):
    version: VersionNumber | None = None


class Commented(Closed):
    comment: str = Field(default="", max_length=10_000)  # Some paragraphs: it is kept for good.
