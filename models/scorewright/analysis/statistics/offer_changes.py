"""How grades and offers move between two models, over the same applications."""

from collections import Counter
from collections.abc import Sequence

import msgspec
import numpy as np
from numpy.typing import NDArray

from scorewright.compiled import Floats
from scorewright.document import Document
from scorewright.scoring.offers import NO_GRADE
from scorewright.scoring.scores import Scores


class GradeMove(msgspec.Struct, frozen=True):
    """The applications that go from one grade to another. None is no grade."""

    before: str | None
    after: str | None
    rows: int
    share: float


class OfferChange(msgspec.Struct, frozen=True):
    """`rows` get this offer from both models; `gained` and `lost`, from only one.

    `mean_change` is over `rows`. The other two means are over all who get the offer.
    """

    name: str
    rows: int
    raised: int
    lowered: int
    gained: int
    lost: int
    mean_change: float | None
    mean_before: float | None
    mean_after: float | None


class OfferChanges:
    """Add any number of pieces. Grades and offers are matched by name, so the models may vary."""

    def __init__(self, *documents: Document) -> None:
        self._rows, self._is_graded = 0, False
        self._moves = Counter[tuple[str | None, str | None]]()
        self._sums: dict[str, Floats] = {}
        self._expect(documents)

    def _expect(self, documents: Sequence[Document]) -> None:
        for document in documents:
            self._is_graded |= bool(document.grades)
            for name in document.offers:
                self._sums.setdefault(name, np.zeros(8))

    def add(
        self, documents: Sequence[Document], scores: Sequence[Scores], accepted: NDArray[np.bool_]
    ) -> None:
        """Both pairs are before and after. `accepted` marks the rows that neither model refuses."""
        self._expect(documents)
        self._rows += len(accepted)
        if any(document.grades for document in documents):
            none = np.full(len(accepted), NO_GRADE)
            grades = [each.grade if len(each.grade) else none for each in scores]
            pairs = np.stack(grades, axis=1)[accepted]
            kinds, counts = np.unique(pairs, axis=0, return_counts=True)
            before, after = ([*document.grades, None] for document in documents)
            for (was, now), rows in zip(kinds.tolist(), counts.tolist(), strict=True):
                self._moves[before[was], after[now]] += rows
        for name, sums in self._sums.items():
            old, new = map(_offers, documents, scores, (name, name))
            old, new = old[accepted], new[accepted]
            moves = new - old
            given = [np.count_nonzero(~np.isnan(each)) for each in (moves, old, new)]
            sums += [
                *given,
                (moves > 0).sum(),
                (moves < 0).sum(),
                *np.nansum([moves, old, new], 1),
            ]

    def grade_moves(self) -> list[GradeMove] | None:
        if not self._is_graded:
            return None
        return [
            GradeMove(was, now, rows, rows / self._rows)
            for (was, now), rows in self._moves.most_common()
            if was != now
        ]

    def offer_changes(self) -> list[OfferChange] | None:
        changes = []
        for name, sums in self._sums.items():
            both, old, new, raised, lowered = map(int, sums[:5])
            totals = zip(sums[5:].tolist(), (both, old, new), strict=True)
            means = [total / rows if rows else None for total, rows in totals]
            changes.append(OfferChange(name, both, raised, lowered, new - both, old - both, *means))
        return changes or None


def _offers(document: Document, scores: Scores, name: str) -> Floats:
    if name not in document.offers:
        return np.full(len(scores.score), np.nan)
    return scores.offers[:, list(document.offers).index(name)]
