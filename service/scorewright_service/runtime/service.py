"""One worker's parts, started and stopped together."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Self

from scorewright_service.runtime.batches import Batches
from scorewright_service.runtime.decision_log import DecisionLog
from scorewright_service.runtime.job_runner import JobRunner
from scorewright_service.runtime.live_keys import LiveKeys
from scorewright_service.runtime.live_models import LiveModels
from scorewright_service.runtime.rollups import RollUps
from scorewright_service.runtime.sealer import Sealer
from scorewright_service.runtime.task_runner import TaskRunner
from scorewright_service.runtime.tokens import Tokens
from scorewright_service.runtime.transfers import Transfers
from scorewright_service.runtime.uploads import Uploads
from scorewright_service.runtime.webhooks import Webhooks
from scorewright_service.settings import Settings
from scorewright_service.store.database import Database


class Service:
    """What use cases work with. Its database must have been migrated, by `open_database`."""

    def __init__(self, settings: Settings) -> None:
        timeout = settings.database_timeout
        self.settings = settings
        self.database = Database(settings.database_url, timeout)
        self.keys = LiveKeys(self.database, rate=settings.max_requests_per_second, timeout=timeout)
        self.tokens = Tokens(settings) if settings.oidc_issuer else None
        self.models = LiveModels(self.database, timeout=timeout)
        self.log = DecisionLog(
            self.database,
            capacity=settings.max_waiting_requests,
            timeout=timeout,
            recent_states=self.models.recent_states,
        )
        self.batches = Batches(settings.max_body_bytes)
        self.transfers = Transfers(settings.max_body_bytes)
        self.rollups = RollUps(self.database, self.models)
        self.tasks = TaskRunner(settings.database_url)
        self.uploads = Uploads(self.database)
        self.jobs = JobRunner(self.database, settings.database_url, timeout=timeout)
        self.sealer = Sealer(self.database, timeout)
        self.webhooks = Webhooks(self.database, timeout=timeout)

    @contextmanager
    def running(self) -> Iterator[Self]:
        """Start every thread, with the active versions warm; stop them in reverse order."""
        with ExitStack() as stack:
            stack.callback(self.database.close)
            self.sealer.start()
            stack.callback(self.sealer.close)  # after all that write records
            stack.callback(self.batches.close)
            stack.callback(self.tasks.close)
            if self.tokens:
                self.tokens.issuer.start()
                stack.callback(self.tokens.issuer.close)
            pollers = self.models.poller, self.models.loader, self.keys.poller
            uploads = self.uploads.beater, self.uploads.sweeper
            for part in (*pollers, *uploads, self.jobs, self.rollups, self.webhooks, self.log):
                part.start()
                stack.callback(part.close)
            yield self

    async def is_ready(self) -> bool:
        is_current = self.keys.poller.is_current and self.models.poller.is_current
        return is_current and await self.log.readiness.check()
