"""Who changes places between two sets of answers to the same applications."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import msgspec
import numpy as np
from numpy.typing import ArrayLike, NDArray

from scorewright.analysis.statistics.metrics import Estimate, rate
from scorewright.analysis.statistics.offer_changes import GradeMove, OfferChange, OfferChanges
from scorewright.compiled import Floats
from scorewright.document import Document
from scorewright.scoring.result import DECISIONS

ANSWERS = (*DECISIONS, "refused")
MAX_EXAMPLES = 20  # For each swap set: about what a person opens and reads.


_APPROVE, _DECLINE, REFUSED = map(ANSWERS.index, ("approve", "decline", "refused"))
_PAIRS = len(ANSWERS) ** 2
# In points. The middle bin holds the scores that did not move, as they are rounded to 0.01.
_SHIFT_EDGES = (-40, -20, -10, -5, -1, -0.005, 0.005, 1, 5, 10, 20, 40)


class Totals(msgspec.Struct, frozen=True):
    """One model's answers. The approval rate is of all rows, refused ones too."""

    approve: int
    refer: int
    decline: int
    refused: int
    approval_rate: float | None
    mean_score: float | None


class Shift(msgspec.Struct, frozen=True):
    """After minus before, where both give a score. The first and last bins are open."""

    rows: int
    mean: float
    mean_absolute: float
    lowest: float
    highest: float
    edges: tuple[float, ...]
    counts: list[int]


class Flip(msgspec.Struct, frozen=True):
    """One application that changes its answer, with its two scores."""

    id: str
    before: float | None
    after: float | None


class Swap(msgspec.Struct, frozen=True):
    """The applications that go from one answer to another."""

    before: str
    after: str
    rows: int
    share: float
    with_outcome: int
    defaults: int
    default_rate: Estimate | None
    note: str | None
    examples: list[Flip]


class Impact(msgspec.Struct, frozen=True, omit_defaults=True):
    """`grades` and `offers` are None unless one of the models has them."""

    rows: int
    flipped: int
    before: Totals
    after: Totals
    shift: Shift | None
    swaps: list[Swap]
    notes: list[str]
    grades: list[GradeMove] | None = None
    offers: list[OfferChange] | None = None


class Side(NamedTuple):
    """One model's answers, as indices into ANSWERS, and its scores, with NaN for none."""

    answer: NDArray[np.uint8]
    score: Floats

    @classmethod
    def of(cls, decisions: Sequence[str | None], scores: Sequence[float | None]) -> Self:
        """From stored results; a refused application has no decision."""
        answers = [ANSWERS.index(decision or "refused") for decision in decisions]
        return cls(np.array(answers, np.uint8), np.array(scores, np.float64))


class Swaps:
    """Add any number of pieces, then ask for the impact. Memory does not grow with the rows.

    `defaulted` is 1, 0, or NaN where the outcome is unknown. `ids` name the rows in examples.
    Grades and offers are added to `offers`, where the models that gave the answers are known.
    """

    def __init__(self, *documents: Document) -> None:
        self.offers = OfferChanges(*documents)
        self._rows, self._known, self._defaults = np.zeros((3, _PAIRS), np.int64)
        self._scored, self._score_sums = np.zeros((2, 2))
        self._shifts = np.zeros(len(_SHIFT_EDGES) + 1, np.int64)
        self._moved = self._moved_absolute = 0.0
        self._lowest, self._highest = np.inf, -np.inf
        self._examples: dict[int, list[tuple[float, Flip]]] = {}

    def add_results(
        self,
        before: Side,
        after: Side,
        defaulted: ArrayLike | None = None,
        ids: Sequence[str] | None = None,
    ) -> None:
        pairs = before.answer * len(ANSWERS) + after.answer
        moves = after.score - before.score
        for pair in np.unique(pairs[before.answer != after.answer]).tolist():
            self._keep_examples(pair, np.flatnonzero(pairs == pair), before, after, ids)
        self._rows += np.bincount(pairs, minlength=_PAIRS)
        if defaulted is not None:
            outcomes = np.asarray(defaulted, np.float64)
            self._known += np.bincount(pairs[~np.isnan(outcomes)], minlength=_PAIRS)
            self._defaults += np.bincount(pairs[outcomes == 1], minlength=_PAIRS)
        self._scored += [np.isfinite(side.score).sum() for side in (before, after)]
        self._score_sums += [np.nansum(side.score) for side in (before, after)]
        self._add_moves(moves[~np.isnan(moves)].round(2))

    def impact(self) -> Impact:
        table = self._rows.reshape(len(ANSWERS), -1)
        swaps = [self._swap(pair) for pair in sorted(self._examples)]
        return Impact(
            rows=int(table.sum()),
            flipped=sum(swap.rows for swap in swaps),
            before=self._totals(0, table.sum(axis=1).tolist()),
            after=self._totals(1, table.sum(axis=0).tolist()),
            shift=self._shift(),
            swaps=sorted(swaps, key=lambda swap: -swap.rows),
            notes=self._notes(),
            grades=self.offers.grade_moves(),
            offers=self.offers.offer_changes(),
        )

    def _add_moves(self, moves: Floats) -> None:
        bins = np.digitize(moves, _SHIFT_EDGES)
        self._shifts += np.bincount(bins, minlength=len(self._shifts))
        self._moved += float(moves.sum())
        self._moved_absolute += float(np.abs(moves).sum())
        self._lowest = float(moves.min(initial=self._lowest))
        self._highest = float(moves.max(initial=self._highest))

    def _keep_examples(
        self, pair: int, rows: NDArray[np.intp], old: Side, new: Side, ids: Sequence[str] | None
    ) -> None:
        sizes = np.nan_to_num(np.abs(new.score[rows] - old.score[rows]))
        kept, first_number = self._examples.setdefault(pair, []), int(self._rows.sum()) + 1
        for place in np.argsort(-sizes, kind="stable")[:MAX_EXAMPLES]:
            row = int(rows[place])
            name = str(first_number + row if ids is None else ids[row])
            kept.append((sizes[place], Flip(name, _plain(old.score[row]), _plain(new.score[row]))))
        kept[:] = sorted(kept, key=lambda example: -example[0])[:MAX_EXAMPLES]

    def _totals(self, side: int, counts: list[int]) -> Totals:
        approve, refer, decline, refused = counts
        scored = self._scored[side]
        mean = round(float(self._score_sums[side] / scored), 2) if scored else None
        approval_rate = approve / sum(counts) if any(counts) else None
        return Totals(approve, refer, decline, refused, approval_rate, mean)

    def _shift(self) -> Shift | None:
        if not (rows := int(self._shifts.sum())):
            return None
        mean, absolute = round(self._moved / rows, 2), round(self._moved_absolute / rows, 2)
        counts = self._shifts.tolist()
        return Shift(rows, mean, absolute, self._lowest, self._highest, _SHIFT_EDGES, counts)

    def _swap(self, pair: int) -> Swap:
        before, after = divmod(pair, len(ANSWERS))
        rows, known, defaults = (int(n[pair]) for n in (self._rows, self._known, self._defaults))
        return Swap(
            before=ANSWERS[before],
            after=ANSWERS[after],
            rows=rows,
            share=rows / int(self._rows.sum()),
            with_outcome=known,
            defaults=defaults,
            default_rate=rate(defaults, known) if known else None,
            note=_outcome_note(before, rows, known),
            examples=[flip for _, flip in self._examples[pair]],
        )

    def _notes(self) -> list[str]:
        if not self._rows.any():
            return ["There are no applications to compare on."]
        return [] if self._known.any() else ["No outcome is known, so there are no default rates."]


def _outcome_note(before: int, rows: int, known: int) -> str | None:
    if known == rows:
        return None
    if known:
        return f"The rate covers the {known:,} of {rows:,} whose outcome is known."
    if before == _DECLINE:
        return "Declined applicants got no loan and have no outcome, so their risk is unknown."
    return "No outcome is known for these applicants" + (" yet." if before == _APPROVE else ".")


def _plain(score: float) -> float | None:
    return None if np.isnan(score) else float(score)
