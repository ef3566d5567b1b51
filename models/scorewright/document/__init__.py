"""The model document: everything that a decision depends on, validated and immutable."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from scorewright.document.whole import Document, parse_document

__all__ = ["Document", "parse_document"]


def __getattr__(name: str) -> Any:
    # The whole imports the rule language and the network's schema, which import the parts.
    if name in __all__:
        from scorewright.document import whole

        return getattr(whole, name)
    raise AttributeError(name)
