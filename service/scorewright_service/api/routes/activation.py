"""The routes that choose what a model serves. Each answers with the model's state."""

from typing import Annotated

from pydantic import Field

from scorewright_service.access import APPROVERS
from scorewright_service.api.parameters import ChosenVersion, Compared
from scorewright_service.api.routing import Context, Routes
from scorewright_service.fields import Closed, Commented
from scorewright_service.store.models import ModelState
from scorewright_service.usecases import activation

routes = Routes("/v1/models/{name}", "Versions")


class Choice(Closed):
    version: ChosenVersion


class Activation(Choice, Commented, Compared):
    pass


class Challenge(Choice):
    share: Annotated[float, Field(ge=0, le=1, strict=True, allow_inf_nan=False)] | None = Field(
        None, description="The part of the traffic that it really decides: 0.1 is a tenth."
    )


@routes.put("/active", "Activate a version, or roll back", APPROVERS, 409)
def activate(context: Context, name: str, body: Activation) -> ModelState:
    """409 if it is not approved, its approval is stale, or `compared_with` is not active."""
    return activation.activate(*context, name, body.version, body.comment, body.compared_with)


@routes.put(
    "/challenger", "Have a version score live traffic beside the active one", APPROVERS, 409
)
def set_challenger(context: Context, name: str, body: Challenge) -> ModelState:
    """With a `share`, 409 if it is not approved, or cannot read the active version's requests."""
    return activation.set_challenger(*context, name, body.version, body.share)


@routes.delete("/challenger", "Remove the challenger", APPROVERS)
def remove_challenger(context: Context, name: str) -> ModelState:
    return activation.set_challenger(*context, name, None)


@routes.put("/suspension", "Suspend a model, so that it refers everything", APPROVERS)
def suspend(context: Context, name: str, body: Commented | None = None) -> ModelState:
    return activation.set_suspended(*context, name, True, body.comment if body else "")


@routes.delete("/suspension", "End a suspension", APPROVERS)
def resume(context: Context, name: str) -> ModelState:
    return activation.set_suspended(*context, name, False)
