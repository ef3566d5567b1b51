"""The four-eyes rule: nobody who changed the draft since its last approval may approve it.

Every function here that changes the authors needs the model's lock.
"""

from collections.abc import Iterable

from sqlalchemy import Connection

from scorewright.document import Document
from scorewright_service.access import OPERATOR
from scorewright_service.identities import may_be_one_person
from scorewright_service.store import drafts, versions
from scorewright_service.store.versions import Version


def add_authors(connection: Connection, model: str, names: Iterable[str]) -> list[str]:
    """They are authors of each version frozen until one is approved. Returns all who are."""
    newest = versions.newest(connection, model)
    authors = _authors(connection, model) | dict.fromkeys(names, newest)
    drafts.change(connection, model, authors=authors)
    return sorted(authors)


def authors_of_copy(connection: Connection, document: Document) -> list[str]:
    """Work that nobody has approved keeps its authors, whoever brings it back."""
    identical = versions.identical_to(connection, document.name, document.content_hash)
    if any(version.approved_by and not version.closure for version in identical):
        return []
    return [name for version in identical for name in authors_of(connection, version)]


def authors_of(connection: Connection, version: Version) -> list[str]:
    """With those whom an approval had released when it was frozen, if that is now void."""
    earlier = versions.page(connection, version.model, version.version, version.version)
    void = (
        each
        for each in earlier
        if each.approvals and each.closure and each.closure.closed_at > version.created_at
    )
    return sorted({name for each in (version, *void) for name in each.authors})


def release_authors(connection: Connection, approved: Version) -> None:
    """Release those whose latest change is in this version. Later changes still await approval."""
    if was_published(approved):
        return
    authors = _authors(connection, approved.model)
    later = {name: newest for name, newest in authors.items() if newest >= approved.version}
    drafts.change(connection, approved.model, authors=later)


def is_author(connection: Connection, name: str, version: Version) -> bool:
    return any(may_be_one_person(name, author) for author in authors_of(connection, version))


def was_published(version: Version) -> bool:
    """It came from the operator's file, and not from the draft."""
    return OPERATOR in version.authors


def _authors(connection: Connection, model: str) -> dict[str, int]:
    draft = drafts.find(connection, model)
    return draft.authors if draft else {}
