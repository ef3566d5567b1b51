"""This worker's view of the models: their states, and their active versions compiled and warm."""

import hashlib
from functools import lru_cache
from typing import NamedTuple

from scorewright import Model
from scorewright.document import Document
from scorewright.errors import suggest
from scorewright_service.errors import Conflict, NotFound, Unavailable, log_failure, logger
from scorewright_service.runtime.answers import dictionary_of
from scorewright_service.runtime.poller import Poller
from scorewright_service.runtime.replaced_inputs import ReplacedInputs
from scorewright_service.store import existing, models
from scorewright_service.store.database import Database
from scorewright_service.store.models import ModelState
from scorewright_service.store.versions import Altered

# Numba compiles the kernels when a machine loads its first model, which can take this long.
_LOADING_TIMEOUT = 120.0

# Older states may miss a suspension, which must hold within a second.
_RECENT_SECONDS = 0.5

# Versions kept compiled for rollback, replay and shadow scoring. Each is a few megabytes at most.
_CACHED_VERSIONS = 16

# One for each model that people are likely to be trying out at the same time.
_CACHED_DRAFTS = 4


class Challenger(NamedTuple):
    """One that decides a share of the traffic."""

    version: int
    model: Model
    share: float

    def takes(self, reference: str | None) -> bool:
        """The same on every replica and in every release. A larger share keeps those it had.

        The version is in the hash, so that not the same people are in every trial.
        """
        if reference is None:
            return False
        digest = hashlib.sha256(f"{self.model.name}/{self.version}/{reference}".encode()).digest()
        return int.from_bytes(digest[:8]) < self.share * 2**64


class ActiveModel(NamedTuple):
    """All that a decision depends on. A request takes it once, so a switch cannot split it."""

    name: str
    version: int
    model: Model
    suspended: bool
    challenger: Challenger | None = None
    replaced: ReplacedInputs | None = None


class _Loaded(NamedTuple):
    versions: tuple[int, ...] = (0,)  # The active one, and then those that it replaced.
    model: Model | None = None
    replaced: ReplacedInputs | None = None


def compile_warm(document: Document) -> Model:
    model = Model(document)
    model.warm_up()
    return model


def _request(document: Document) -> object:
    """All that decides which fields an application may hold."""
    return document.paths, document.other_fields, document.training and document.training.protected


class LiveModels:
    def __init__(self, database: Database, *, timeout: float) -> None:
        self.states: dict[str, ModelState] = {}
        self.version = lru_cache(_CACHED_VERSIONS)(self._load)
        self.draft = lru_cache(_CACHED_DRAFTS)(self._load_draft)
        # Two pollers, so that a suspension never waits for a model to load.
        self.poller = Poller("models", self._read_states, timeout)
        self.loader = Poller("active versions", self._load_active, _LOADING_TIMEOUT)
        self._database = database
        self._loaded: dict[str, _Loaded] = {}
        self._challengers: dict[str, tuple[int, Model | None]] = {}

    def active(self, name: str) -> ActiveModel | None:
        """The version that is serving now, if this worker has one. Never blocks."""
        numbers, model, replaced = self._loaded.get(name) or _Loaded()
        if model is None or not self.poller.is_current:
            return None
        state, version = self.states[name], numbers[0]
        if not state.challenger_share:
            return ActiveModel(name, version, model, state.suspended, None, replaced)
        number, other = self._challengers.get(name, (0, None))
        if (version, number) != (state.active_version, state.challenger_version):
            return None  # The request waits, rather than meet a version that is not its own.
        challenger = Challenger(number, other, state.challenger_share) if other else None
        return ActiveModel(name, version, model, state.suspended, challenger, replaced)

    def recent_states(self) -> dict[str, ModelState] | None:
        return self.states if self.poller.age < _RECENT_SECONDS else None

    def await_active(self, name: str) -> ActiveModel:
        """The database's active version, loaded if need be; or the reason why there is none."""
        self.poller.catch_up()
        state = self.states.get(name)
        if state is None:
            raise NotFound(f"there is no model `{name}`{suggest(name, self.states)}")
        if state.active_version is None:
            raise Conflict(f"model `{name}` has no active version")
        self.loader.catch_up()
        active = self.active(name)
        if active is None:
            raise Unavailable(f"the active version of `{name}` is not loaded")
        return active

    def catch_up(self) -> None:
        """Call this after changing a model, so that this worker's next answer shows the change."""
        self.poller.catch_up()
        self.loader.catch_up()

    def _read_states(self) -> None:
        self.states = {state.name: state for state in self._database.read(models.every)}

    def _load_active(self) -> None:
        """Each old version serves until its successor is warm."""
        for name, state in self.states.items():
            numbers = state.active_version or 0, *state.replaced_versions
            if numbers != self._loaded.get(name, _Loaded()).versions:
                model = self._load_or_none(name, numbers[0])
                replaced = self._replaced(state, model) if model else None
                self._loaded[name] = _Loaded(numbers, model, replaced)
            wanted = state.challenger_version if state.challenger_share else None
            if wanted is not None and wanted != self._challengers.get(name, (0, None))[0]:
                self._challengers[name] = wanted, self._load_or_none(name, wanted)

    def _replaced(self, state: ModelState, active: Model) -> ReplacedInputs | None:
        loaded = (self._load_or_none(state.name, number) for number in state.replaced_versions)
        found = [model.document for model in loaded if model]
        others = [each for each in found if _request(each) != _request(active.document)]
        return ReplacedInputs(active.document, others) if others else None

    def _load_or_none(self, name: str, version: int) -> Model | None:
        """A version that cannot be loaded decides nothing, and the old one is not left on."""
        try:
            model = self.version(name, version)
            dictionary_of(model)  # or its first request would wait for that
            return model
        except Unavailable:
            raise
        except Altered as error:
            logger.error("%s", error)
            return None
        except Exception as error:
            log_failure(f"loading version {version} of `{name}`", error)
            return None

    def _load(self, name: str, version: int) -> Model:
        return compile_warm(self._database.read(existing.document, name, version))

    def _load_draft(self, name: str, etag: str) -> Model:
        """The draft as it is now. The ETag, which never comes back, is the cache's key."""
        return Model(self._database.read(existing.document, name, None))
