from contextlib import ExitStack, closing

import pytest

from tests.service.events.receiver import Receiver
from tests.service.records.conftest import service

__all__ = ["service"]


@pytest.fixture
def start_receiver(database):
    with ExitStack() as stack:
        yield lambda *given, **named: stack.enter_context(
            closing(Receiver(database, *given, **named))
        )
