"""The templates, and what they may call."""

from jinja2 import Environment, PackageLoader, StrictUndefined

from scorewright.analysis.checks.match_causes import HEALTHY_MATCH, healthy_match
from scorewright.analysis.monitoring import grade_name
from scorewright.analysis.statistics.fairness import FOUR_FIFTHS
from scorewright.analysis.term_meanings import thresholds
from scorewright.document.syntax import is_on
from scorewright_service import access
from scorewright_service.console import (
    book_charts,
    charts,
    factors,
    formatting,
    links,
    part_words,
    verdicts,
)
from scorewright_service.store.decision_groups import GROUP_SIZE
from scorewright_service.web.root_path import prefixed

templates = Environment(
    loader=PackageLoader(__package__),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
templates.filters |= formatting.FILTERS | {"amount_input": verdicts.amount_input}
templates.globals |= {
    "static": links.static,
    "prefixed": prefixed,
    "link": links.link,
    "model_link": links.model_link,
    "trial_link": links.trial_link,
    "label_of": formatting.label_of,
    "block_label": factors.block_label,
    "rule_points": factors.rule_points,
    "thresholds": thresholds,
    "in_labels": factors.in_labels,
    "change_in_labels": factors.change_in_labels,
    "is_on": is_on,
    "ADVISED": part_words.ADVISED,
    "field_label": part_words.field_label,
    "value_in_words": part_words.value_in_words,
    "JOB_LABELS": formatting.JOB_LABELS,
    "charts": charts,
    "verdicts": verdicts,
    "GROUP_SIZE": GROUP_SIZE,
    "FOUR_FIFTHS": FOUR_FIFTHS,
    "book_charts": book_charts,
    "HEALTHY_MATCH": HEALTHY_MATCH,
    "healthy_match": healthy_match,
    "grade_name": grade_name,
    "roles": access,  # The very sets that the use cases require.
}
