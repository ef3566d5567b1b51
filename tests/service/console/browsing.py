"""Steps in a browser."""

import pytest
from playwright.sync_api import expect

from scorewright_service.usecases.publishing import publish

PATIENCE = 120_000  # Milliseconds. A first check compiles code.
expect.set_options(timeout=PATIENCE)

# For races: the test runs on SQLite, and again on PostgreSQL with two workers.
on_both_databases = pytest.mark.parametrize(
    "host", ["site", pytest.param("two_workers", marks=pytest.mark.slow)], indirect=True
)


def press(page, name, role="button"):
    page.get_by_role(role, name=name, exact=True).click()


def follow(page, name, role="link"):
    with page.expect_navigation():
        press(page, name, role)


def serve(bank, document):
    """Publish it, and have `site` decide with it at once."""
    publish(bank.database, document)
    bank.server.service.models.catch_up()
