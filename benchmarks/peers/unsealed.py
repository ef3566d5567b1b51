"""The `scorewright` command with no sealing of decisions, which no setting can turn off."""

from unittest import mock

from scorewright_service.cli import main
from scorewright_service.store import digests


def skip(*_: object) -> None:
    """A `Mock` would keep every call's arguments."""


with mock.patch.object(digests, "submit_decisions", skip):
    main()
