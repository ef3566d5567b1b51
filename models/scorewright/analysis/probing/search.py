"""Finding where requirements on inputs hold together, without walking the grid.

This is backtracking with unit propagation (DPLL), over sets of each input's cells.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TypeAlias

RULE_BUDGET = 5_000  # Requirements looked at for one rule; an ordinary one takes ten.


@dataclass(frozen=True, slots=True)
class Among:
    """The input at `position` is in this set of cells. `~cells` is the set of all others."""

    position: int
    cells: int


@dataclass(frozen=True, slots=True)
class Every:
    parts: tuple["Requirement", ...]


@dataclass(frozen=True, slots=True)
class Some:
    parts: tuple["Requirement", ...]


Requirement: TypeAlias = Among | Every | Some
Box: TypeAlias = list[int]  # A set of cells for each input; any choice from them will do.


def opposite(requirement: Requirement) -> Requirement:
    if isinstance(requirement, Among):
        return Among(requirement.position, ~requirement.cells)
    parts = tuple(map(opposite, requirement.parts))
    return Some(parts) if isinstance(requirement, Every) else Every(parts)


class Search:
    """The problem is NP-hard, so it stops after looking at `budget` requirements."""

    def __init__(self, budget: int) -> None:
        self._budget = budget

    @property
    def gave_up(self) -> bool:
        return self._budget < 0

    def boxes(self, requirements: Sequence[Requirement], within: Box) -> Iterator[Box]:
        """Disjoint boxes that together hold all that meets the requirements."""
        stack = [(list(requirements), list(within))]
        while stack and not self.gave_up:
            wanted, box = stack.pop()
            choices = self._propagate(wanted, box)
            if choices:
                first = min(choices, key=lambda choice: len(choice.parts)).parts[0]
                stack.append(([opposite(first), *choices], box.copy()))
                stack.append(([first, *choices], box))
            elif choices is not None:
                yield box

    def settle(self, requirement: Requirement, box: Box) -> Requirement | bool:
        """True if it holds all over the box, False if nowhere, and otherwise what is left of it."""
        self._budget -= 1
        if isinstance(requirement, Among):
            cells = box[requirement.position]
            shared = cells & requirement.cells
            return requirement if 0 != shared != cells else shared != 0
        decisive, left = isinstance(requirement, Some), []
        for part in requirement.parts:
            settled = self.settle(part, box)
            if settled is decisive:
                return decisive
            if not isinstance(settled, bool):
                left.append(settled)
        if len(left) < 2:
            return left[0] if left else not decisive
        return type(requirement)(tuple(left))

    def _propagate(self, wanted: list[Requirement], box: Box) -> list[Some] | None:
        """Narrow the box by all that is forced. Gives the open choices, or None at a dead end."""
        while True:
            choices: list[Some] = []
            stale = False
            for requirement in wanted:
                settled = self.settle(requirement, box)
                if settled is False:
                    return None
                if isinstance(settled, Among):
                    box[settled.position] &= settled.cells
                    stale = stale or bool(choices)
                elif isinstance(settled, Every):
                    wanted += settled.parts
                elif isinstance(settled, Some):
                    choices.append(settled)
            if not stale:
                return choices
            wanted = list(choices)
