"""How much each change weighs, and whose decision flips, among made-up applicants.

They are drawn from the aggregates that the models keep, so they hold nobody's data.
"""

from collections.abc import Collection, Iterator
from contextlib import suppress
from typing import Any, Literal

import msgspec
import numpy as np

from scorewright.analysis.changes.parts import Path, Topic
from scorewright.analysis.changes.topics import ChangedTopic, Edit, changed_topics
from scorewright.analysis.checks.findings import inputs_of
from scorewright.analysis.past_applications import PastApplications
from scorewright.analysis.probing.applicants import Applicants, application_of
from scorewright.compiled import Floats
from scorewright.document import Document
from scorewright.errors import ModelError
from scorewright.model import Model
from scorewright.scoring.nesting import inputs_only
from scorewright.scoring.result import Decision, Result
from scorewright.scoring.scores import Scores

APPLICANTS = 1_000
_MOST_COMPILED = 12  # Changes that are weighed by compiling a model for each.
_MOST_EXAMPLES, _MOST_VALUES = 4, 4
_WORDING = {"label", "description", "locked", "changeable", "training"}
_DECIDING = ("policy", "crisp_rule")


class Effect(msgspec.Struct, frozen=True):
    """Of one change alone: the shares with another decision, and with another grade or offer.

    `points` is how far scores move on average, up or down.
    """

    points: float
    flipped: float = 0.0
    repriced: float = 0.0


class WeighedChange(msgspec.Struct, frozen=True):
    """`effect` is None for a change that cannot be made alone, or that is only of wording."""

    title: str
    kind: Literal["added", "removed", "changed"]
    edits: list[Edit]
    effect: Effect | None


class Answer(msgspec.Struct, frozen=True):
    decision: Decision
    score: float | None
    application: dict[str, Any]


class Example(msgspec.Struct, frozen=True):
    """`values` are those that matter most, by label. `reason` is a cause other than the score."""

    before: Answer
    after: Answer
    reason: str | None
    values: dict[str, float | str | None]


def weigh_changes(before: Model | None, after: Model) -> tuple[list[WeighedChange], list[Example]]:
    """The weightiest come first."""
    topics = changed_topics(before.document if before else None, after.document)
    if not topics:
        return [], []
    trial = _Trial(before, after)
    effects = {topic: trial.effect_of(topic, topics[topic]) for topic in sorted(topics, key=_rank)}
    order = sorted(effects, key=lambda topic: -_weight(topic, effects[topic]))
    if before is None:  # There is nothing to weigh the policy against, and it must not go unread.
        order.sort(key=lambda topic: topic.kind not in (*_DECIDING, "grades", "offer"))
    changes = [
        WeighedChange(title, kind, list(edits.values()), effects[topic])
        for topic in order
        for title, kind, edits in [topics[topic]]
    ]
    return changes, list(trial.examples())


def _rank(topic: Topic) -> int:
    return 0 if topic.kind in _DECIDING else 2 if topic.kind == "input" else 1


def _weight(topic: Topic, effect: Effect | None) -> float:
    """A point moves about one decision in a hundred. A limit matters where few applicants are."""
    measured = effect.flipped + effect.points / 100 + effect.repriced / 10 if effect else 0.0
    return measured + (0.05 if topic.kind in _DECIDING else 0.0)


class _Trial:
    def __init__(self, before: Model | None, after: Model) -> None:
        self._models = [before, after] if before else [after]
        self._applications = _made_up([model.document for model in self._models])
        self._past = PastApplications(self._applications)
        self._scores = [self._scored(model) for model in self._models]
        self._compiled = 0

    def effect_of(self, topic: Topic, changed: ChangedTopic) -> Effect | None:
        paths = [path for path in changed.edits if not _is_wording(path)]
        if not paths:
            return None
        is_adjustment = topic.kind == "network" and not any(
            model.document.network_share for model in self._models
        )
        if topic.kind == "factor" or is_adjustment:
            return self._effect_of_points(topic)
        if len(self._models) == 1 or (topic.kind == "input" and changed.kind != "changed"):
            return None
        if self._compiled >= _MOST_COMPILED:
            return None
        self._compiled += 1
        for side in (1, 0):  # Take the change out of the new model, or else put it in the old.
            own, other = self._models[side].document, self._models[1 - side].document
            with suppress(ModelError):
                mixed = Model(_with_parts(own, other, paths))
                return _effect(self._scores[side], self._scored(mixed))
        return None

    def examples(self) -> Iterator[Example]:
        """A middling one of each kind of flip, the commonest kind first."""
        old, new = self._scores[0], self._scores[-1]
        rows = np.flatnonzero((old.decision != new.decision) & _accepted(old, new))
        kinds = old.decision[rows] * 3 + new.decision[rows]
        found, counts = np.unique(kinds, return_counts=True)
        for kind in found[np.argsort(-counts, kind="stable")][:_MOST_EXAMPLES]:
            alike = rows[kinds == kind]
            middle = alike[np.argsort(np.abs(new.score - old.score)[alike])[len(alike) // 2]]
            yield _example(self._models, self._applications[middle])

    def _scored(self, model: Model) -> Scores:
        return model.decide(self._past.batch_for(model), reasons=False)

    def _effect_of_points(self, topic: Topic) -> Effect:
        """Points add, so no model need be compiled. Of a first model, how far they spread."""
        points = [
            _points_of(topic, model.document, scores)
            for model, scores in zip(self._models, self._scores, strict=True)
        ]
        if len(points) == 1:
            return Effect(_mean(np.abs(points[0] - _mean(points[0]))))
        moves, policy = points[1] - points[0], self._models[1].document.policy
        cuts = [cut for cut in (policy.approve_from, policy.decline_below) if cut] if policy else []
        score, crossed = self._scores[1].score, np.zeros(len(moves), bool)
        for cut in cuts:
            crossed |= (score >= cut) != (score - moves >= cut)
        return Effect(_mean(np.abs(moves)), _mean(crossed[np.isfinite(moves)]))


def _made_up(documents: list[Document]) -> list[dict[str, Any]]:
    """Each has the fields of both models, and those that both take are drawn for the older."""
    crowds = [
        [
            each.fields_of(application_of(each, row))
            for row in Applicants(each).like_training(APPLICANTS).T
        ]
        for each in documents
    ]
    applications = []
    for drawn in zip(*crowds, strict=False):
        fields, application = {**drawn[-1], **drawn[0]}, dict[str, Any]()
        for each in documents:
            application = each.application_of({n: fields[n] for n in each.paths}, application)
        applications.append(application)
    return applications


def _is_wording(path: Path) -> bool:
    is_term = path[-2:-1] == ("terms",) or path[0] in ("rules", "grades")
    key = path[0] if path[0] == "training" else path[-1]
    return not is_term and (key in _WORDING or key.startswith("reason"))


def _with_parts(own: Document, other: Document, paths: Collection[Path]) -> Document:
    """A section, or an entry of one, is taken whole."""
    sections: dict[str, Any] = {}
    for section, *inner in paths:
        theirs = getattr(other, section)
        if not (inner and isinstance(theirs, dict)):
            sections[section] = theirs
            continue
        entries = sections.setdefault(section, dict(getattr(own, section)))
        if inner[0] in theirs:
            entries[inner[0]] = theirs[inner[0]]
        else:
            entries.pop(inner[0], None)
    return own.replace(**sections)


def _points_of(topic: Topic, document: Document, scores: Scores) -> Floats:
    if topic.kind == "network" and document.network_limit:
        return scores.adjustment
    if topic.kind == "factor" and topic.name in document.factors:
        return scores.factor_points[:, list(document.factors).index(topic.name)]
    return np.zeros(len(scores.score))


def _accepted(*sides: Scores) -> np.ndarray:
    rows = np.ones(len(sides[0].score), bool)
    rows[[row for scores in sides for row in scores.errors]] = False
    return rows


def _effect(own: Scores, other: Scores) -> Effect:
    flipped, repriced = own.decision != other.decision, np.zeros(len(own.score), bool)
    for ours, theirs in ((own.grade, other.grade), (own.offers, other.offers)):
        if ours.size or theirs.size:
            is_alike = ours.shape == theirs.shape
            same = is_alike and np.isclose(ours, theirs, equal_nan=True).reshape(len(ours), -1)
            repriced |= ~np.all(same, axis=-1 if is_alike else None)
    repriced &= ~flipped
    flipped[list(own.errors.keys() ^ other.errors.keys())] = True
    return Effect(_mean(np.abs(own.score - other.score)), _mean(flipped), _mean(repriced))


def _mean(values: np.ndarray) -> float:
    known = values[np.isfinite(values)]
    return round(float(known.mean()), 4) if len(known) else 0.0


def _example(models: list[Model], application: dict[str, Any]) -> Example:
    sent = [inputs_only(model.document, application) for model in models]
    old, new = (model.score(own) for model, own in zip(models, sent, strict=True))
    side = int(new.decision == "decline" or old.decision == "approve")
    stricter, document = (old, new)[side], models[side].document
    fields = document.fields_of(sent[side])
    values: dict[str, float | str | None] = {}
    rules = {
        reason.text: rule
        for reason in stricter.reasons
        if reason.points is None
        and (rule := document.crisp_rules.get(reason.code))
        and rule.action.lower() == stricter.decision
    }
    tested = [name for rule in rules.values() for name in inputs_of(rule)]
    for name in tested + _telling_inputs(old, new, stricter):
        if name in fields and len(values) < _MOST_VALUES:
            values[document.inputs[name].label or name.replace("_", " ")] = fields[name]
    warnings = stricter.warnings if stricter.decision == "refer" else []
    return Example(
        Answer(old.decision, old.score, sent[0]),
        Answer(new.decision, new.score, sent[1]),
        next(iter([*rules, *(warning.message for warning in warnings)]), None),
        values,
    )


def _telling_inputs(old: Result, new: Result, stricter: Result) -> list[str]:
    """Those whose contributions moved the most, and then the largest."""

    def weight(name: str) -> tuple[float, float]:
        move = new.contributions.get(name, 0.0) - old.contributions.get(name, 0.0)
        return round(abs(move), 1), abs(stricter.contributions[name])

    return sorted(stricter.contributions, key=weight, reverse=True)
