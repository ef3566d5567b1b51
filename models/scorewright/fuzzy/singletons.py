"""The centroid of singletons, which is their weighted mean, for many rule blocks in one pass."""

import math
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from scorewright.compiled import Floats, Records, inlined
from scorewright.document.shapes import Shape
from scorewright.fuzzy.membership import greater, rewritten

_SINGLETON = np.dtype([("block", np.uint64), ("position", np.float64), ("level", np.uint64)])


def singletons_of(blocks: Iterable[tuple[int, int, Sequence[Shape]]]) -> Records:
    """Each block is given by its row of the outputs, its first level, and its terms."""
    terms = [
        (block, shape.corners[0], level)
        for block, first, shapes in blocks
        for level, shape in enumerate(shapes, first)
    ]
    return np.array(sorted(terms), _SINGLETON)


@inlined
def centroids(
    terms: Records, levels: Floats, first: Any, rows: Any, area: Floats, outputs: Floats
) -> None:
    """Write a chunk's outputs [blocks, rows], NaN where no rule fires. It overwrites `levels`."""
    for index in range(len(terms)):
        block, position, level = terms[index].block, terms[index].position, terms[index].level
        if index == 0 or terms[index - 1].block != block:
            for row in range(rows):
                area[row] = outputs[block, first + row] = 0.0
        ends_block = index + 1 == len(terms) or terms[index + 1].block != block
        if not ends_block and terms[index + 1].position == position:
            # Two terms at one position are one point of the output set, as high as the higher.
            twin = terms[index + 1].level
            for row in range(rows):
                levels[twin, row] = rewritten(greater(levels[level, row], levels[twin, row]))
            continue
        for row in range(rows):
            area[row] += levels[level, row]
            outputs[block, first + row] += levels[level, row] * position
        if ends_block:
            for row in range(rows):
                mean = outputs[block, first + row] / area[row]
                outputs[block, first + row] = mean if area[row] > 0 else math.nan
