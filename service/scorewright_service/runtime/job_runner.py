"""Taking jobs from the shared queue, and running each in a child process of its own."""

import threading
from collections.abc import Sequence
from typing import Any

import msgspec

from scorewright.errors import Option, Part, ScorewrightError, render
from scorewright_service.errors import as_field, log_failure
from scorewright_service.governance.job_results import apply_result, finish_job
from scorewright_service.runtime.child import Child, report_progress
from scorewright_service.runtime.periodic import Heartbeats, Periodic
from scorewright_service.store import jobs
from scorewright_service.store.database import Database
from scorewright_service.tasks.learning import run_job

# How often a job's progress is stored, and so how soon a cancellation takes effect.
_BEAT_SECONDS = 0.5

# A job without a heartbeat for twenty beats has lost its worker.
LOST_AFTER_SECONDS = 10.0

# Scoring gets about nine tenths of a core that both want.
_NICENESS = 10

_LOST = "the worker that ran this job stopped; start the job again"


class JobRunner(Periodic):
    """Runs one job at a time, since training takes every core that it is given."""

    def __init__(self, database: Database, database_url: str, *, timeout: float) -> None:
        super().__init__("run jobs", self._tick, _BEAT_SECONDS, timeout)
        self._database = database
        self._database_url = database_url
        self._run: _Run | None = None
        self._heartbeats = Heartbeats(self)

    def close(self) -> None:
        """Put a job that is under way back in the queue, for the next worker."""
        super().close()
        if self._run and self._run.is_alive():
            self._run.stop()
            try:
                with self._database.writing() as connection:
                    queued = {"state": "queued", "stage": "Waiting", "progress": 0.0}
                    jobs.advance(connection, self._run.job, ["running"], **queued)
            except ScorewrightError as error:
                log_failure("putting a job back in the queue", error)

    def _tick(self) -> None:
        if self._run and self._run.is_alive():
            self._beat(self._run)
        else:
            self._take_next()
        self._fail_lost()

    def _beat(self, run: "_Run") -> None:
        stage, done = run.child.step
        with self._database.writing() as connection:
            wanted = jobs.advance(connection, run.job, ["running"], stage=stage, progress=done)
        if not wanted:
            run.stop()

    def _take_next(self) -> None:
        job = next(iter(self._database.read(jobs.beats_of, "queued")), None)
        if job is None:
            return
        with self._database.writing() as connection:
            taken = jobs.advance(connection, job, ["queued"], state="running", stage="Starting")
        if taken:
            self._run = _Run(self._database, Child(self._database_url, niceness=_NICENESS), job)
            self._run.start()

    def _fail_lost(self) -> None:
        running = self._database.read(jobs.beats_of, "running")
        for job in self._heartbeats.silent(running, LOST_AFTER_SECONDS):
            with self._database.writing() as connection:
                finish_job(connection, job, "failed", message=_LOST)


class _Run(threading.Thread):
    """If it cannot store how the job ended, the beats stop and the job fails as lost."""

    def __init__(self, database: Database, child: Child, job: str) -> None:
        super().__init__(name="job", daemon=True)
        self.job = job
        self.child = child
        self._database = database
        self._unwanted = False

    def stop(self) -> None:
        self._unwanted = True
        self.child.kill()
        self.join()

    def run(self) -> None:
        try:
            if failure := self._learn_and_apply():
                with self._database.writing() as connection:
                    finish_job(connection, self.job, "failed", **_described(failure))
        except Exception as error:
            log_failure("ending a job", error)
        finally:
            self.child.kill()

    def _learn_and_apply(self) -> Sequence[Part]:
        try:
            document, summary = self.child.call(run_job, self.job, progress=report_progress)
            apply_result(self._database, self.job, document, summary)
        except ScorewrightError as error:
            return () if self._unwanted else error.parts
        except Exception as error:
            log_failure("running a job", error)
            return ["the job failed; the service's log says where"]
        return ()


def _described(failure: Sequence[Part]) -> dict[str, Any]:
    has_option = any(isinstance(part, Option) for part in failure)
    message = render(failure, as_field).replace("\0", "")
    return {"message": message, "parts": msgspec.to_builtins(failure) if has_option else None}
