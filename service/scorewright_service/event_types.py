"""The kinds of event that other systems can follow."""

from enum import StrEnum


class EventType(StrEnum):
    DECISION_REVIEWED = "decision.reviewed"
    DECISION_ERASED = "decision.erased"
    VERSION_SUBMITTED = "version.submitted"
    VERSION_REJECTED = "version.rejected"
    VERSION_WITHDRAWN = "version.withdrawn"
    VERSION_ACTIVATED = "version.activated"
    MODEL_SUSPENDED = "model.suspended"
    MODEL_RESUMED = "model.resumed"
    ALARM_RAISED = "alarm.raised"
