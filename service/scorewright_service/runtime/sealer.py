"""Adding committed records to the chain of seals, behind the scoring path."""

import logging

from scorewright_service.runtime.periodic import Periodic
from scorewright_service.store import seals
from scorewright_service.store.database import Database
from scorewright_service.store.seals import BEFORE_ALL, Seal

_INTERVAL = 1.0

# The log is a place outside the database for the latest seal, so it takes these with the warnings.
_logger = logging.getLogger("scorewright.seals")
_logger.setLevel(logging.INFO)


def seal_backlog(database: Database) -> Seal:
    """Seal all that was committed before this call, by any process. Returns the latest seal."""
    is_waiting = database.read(seals.has_backlog)
    while is_waiting:
        with database.writing() as connection:
            is_waiting = seals.extend(connection)
    return database.read(seals.latest)


class Sealer(Periodic):
    def __init__(self, database: Database, timeout: float) -> None:
        super().__init__("seal records", self._seal, _INTERVAL, timeout, at_close=True)
        self._database = database
        self._logged = BEFORE_ALL

    def _seal(self) -> None:
        if (latest := seal_backlog(self._database)) != self._logged:
            _logger.info("seal %s is %s", latest.number, latest.hash)
            self._logged = latest
