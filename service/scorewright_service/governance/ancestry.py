"""Whether the draft builds on the active version, as the model's history tells it."""

from sqlalchemy import Connection

from scorewright_service.access import OPERATOR
from scorewright_service.store import history


def is_behind(connection: Connection, model: str) -> bool:
    """Whether releasing the draft would undo a release or a rollback that it has not seen."""
    active = 0  # before the first activation
    draft_hash = None
    hashes: dict[int, str] = {}
    ancestors = {active}  # the versions that the draft builds on
    frozen_with: dict[int, set[int]] = {}  # the same, for each version that was never active
    actions = "draft_changed", "version_created", "version_activated"
    for entry in history.of_model(connection, model, *actions):
        match entry.action, entry.details:
            case "version_created", {"version": number, "content_hash": content_hash}:
                hashes[number] = content_hash
                if entry.actor != OPERATOR:
                    frozen_with[number] = ancestors = ancestors | {number}
            case "draft_changed", {"content_hash": draft_hash, **details}:
                restored = details.get("restored")
                if draft_hash == hashes.get(active):
                    ancestors = {active}
                elif restored:  # going back to a version that was live is deliberate
                    ancestors = frozen_with.get(restored, {active, restored})
            case "version_activated", {"version": number}:
                if draft_hash != hashes[number] and draft_hash in (None, hashes.get(active)):
                    draft_hash, ancestors = hashes[number], {number}  # the draft followed it
                elif draft_hash == hashes[number] or number in ancestors:
                    ancestors = {number} | {n for n in ancestors - {active} if n > number}
                frozen_with.pop(number, None)
                active = number
    return active not in ancestors
