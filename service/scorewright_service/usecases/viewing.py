"""Compiled versions to look at and to try. Nothing that they score is logged."""

from scorewright import Model
from scorewright_service.access import MODEL_READERS, Caller
from scorewright_service.runtime.service import Service
from scorewright_service.usecases import decisions


def version_model(service: Service, caller: Caller, name: str, number: int) -> Model:
    caller.require(MODEL_READERS)
    return service.models.version(name, number)


def deciding_model(service: Service, caller: Caller, decision_id: str) -> Model:
    """The version that made a decision, for whoever may read that decision."""
    decision = decisions.read_decision(service, caller, decision_id).decision
    return service.models.version(decision.model, decision.version)
