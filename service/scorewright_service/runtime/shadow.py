"""Scoring logged decisions again with each model's challenger, after they have been answered."""

import threading
from collections import defaultdict, deque
from collections.abc import Sequence

import msgspec

from scorewright import Model
from scorewright.analysis.impact import read_asked
from scorewright.scoring.result import DECISIONS
from scorewright_service.errors import Unavailable, log_failure, logger
from scorewright_service.runtime.live_models import LiveModels
from scorewright_service.store import shadow
from scorewright_service.store.database import Database
from scorewright_service.store.decisions import Decision
from scorewright_service.store.shadow import ShadowResult

# Long enough that a commit serves many decisions, and costs the decision log next to nothing.
_GATHER_SECONDS = 0.25

# This many rows hold SQLite's write lock for a few milliseconds.
_GROUP_DECISIONS = 500

# Some seconds of full load, and 100 MB at most. Past it the oldest go without a shadow result.
_MAX_WAITING = 30_000


class Shadow:
    def __init__(self, database: Database, models: LiveModels) -> None:
        self._database = database
        self._models = models
        self._waiting: deque[tuple[int, Decision]] = deque(maxlen=_MAX_WAITING)
        self._stop = threading.Event()
        self._thread = threading.Thread(target=self._work, name="shadow", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def close(self) -> None:
        self._stop.set()
        self._thread.join()

    def observe(self, decisions: Sequence[Decision]) -> None:
        states = self._models.states
        for decision in decisions:
            challenger = states[decision.model].challenger_version
            # A suspended model refers everything, which leaves nothing to compare with.
            if challenger not in (None, decision.version) and not decision.suspended:
                self._waiting.append((challenger, decision))

    def _work(self) -> None:
        stopping = False
        while not stopping:
            stopping = self._stop.wait(_GATHER_SECONDS)
            while self._waiting:
                if not self._settle_group() and self._stop.is_set():
                    return

    def _settle_group(self) -> bool:
        by_version: defaultdict[tuple[str, int], list[Decision]] = defaultdict(list)
        for _ in range(min(len(self._waiting), _GROUP_DECISIONS)):
            version, decision = self._waiting.popleft()
            by_version[decision.model, version].append(decision)
        settled = True
        for (name, version), decisions in by_version.items():
            try:
                results = _results(self._models.version(name, version), version, decisions)
                with self._database.writing() as connection:
                    shadow.add_all(connection, results)
            except Unavailable as error:
                logger.warning("%d shadow results lost: %s", len(decisions), error)
                settled = False
            except Exception as error:
                log_failure(f"shadow scoring with version {version} of `{name}`", error)
        return settled


def _results(model: Model, version: int, decisions: list[Decision]) -> list[ShadowResult]:
    applications = [msgspec.json.decode(decision.application or "{}") for decision in decisions]
    scores = model.decide(read_asked(model, applications), reasons=False)
    rows = zip(decisions, scores.decision.tolist(), scores.score.tolist(), strict=True)
    return [
        ShadowResult(
            decision.id,
            decision.model,
            version,
            None if row in scores.faults else DECISIONS[code],
            score if score == score else None,
        )
        for row, (decision, code, score) in enumerate(rows)
    ]
