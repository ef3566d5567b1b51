"""The model document: everything that a decision depends on, validated and immutable."""

from scorewright.document.schema import Document, parse_document

__all__ = ["Document", "parse_document"]
