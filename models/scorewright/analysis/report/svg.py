"""Matplotlib figures as SVG to put inside a page.

Only our own words and numbers are drawn. Users' names stand in the HTML beside a chart, where no
font lacks their script and `$` starts no formula.
"""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from io import StringIO
from threading import Lock
from typing import NamedTuple

import matplotlib.style
from markupsafe import Markup
from matplotlib.axes import Axes
from matplotlib.figure import Figure

INK, GREY, PALE = "#1d2733", "#66717e", "#e3e7ec"
BLUE, ORANGE, GREEN, PURPLE = "#1f5fa8", "#c8560e", "#17805f", "#8a4f9e"

_STYLE = {
    "svg.fonttype": "none",
    "svg.hashsalt": "scorewright",  # The same chart gives the same text.
    "font.size": 8,
    "text.color": INK,
    "axes.edgecolor": GREY,
    "axes.labelcolor": INK,
    "axes.linewidth": 0.6,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.formatter.useoffset": False,
    "xtick.color": GREY,
    "ytick.color": GREY,
    "legend.frameon": False,
    "lines.linewidth": 1.4,
}
_NO_METADATA = dict.fromkeys(("Creator", "Date", "Format", "Type"))
# Matplotlib keeps its settings and its fonts for the whole process.
_DRAWING = Lock()


class Pen(NamedTuple):
    """Lines differ in their dashes too, for a grey printer and for colour-blind readers."""

    colour: str
    dashes: tuple[float, ...]

    @property
    def linestyle(self) -> tuple[float, tuple[float, ...]]:
        return 0, self.dashes


def pen(index: int) -> Pen:
    colours, dashes = (BLUE, ORANGE, GREEN, PURPLE, INK), ((), (4, 1.5), (1, 1.3), (5, 1.3, 1, 1.3))
    return Pen(colours[index % len(colours)], dashes[index % len(dashes)])


@contextmanager
def canvas(width: float, height: float, left: float = 0.58, bottom: float = 0.42) -> Iterator[Axes]:
    """Axes to draw on. Sizes are in inches; fixed margins cost far less than fitted ones."""
    with _DRAWING, matplotlib.style.context(["default", _STYLE]):
        box = (left / width, bottom / height, 1 - (left + 0.2) / width, 1 - (bottom + 0.1) / height)
        yield Figure((width, height)).add_axes(box)


def inline(axes: Axes, description: str) -> Markup:
    """The finished chart. Call it before leaving the `canvas`."""
    text = StringIO()
    assert isinstance(axes.figure, Figure)
    axes.figure.savefig(text, format="svg", metadata=_NO_METADATA, transparent=True)
    box, body = re.findall(r'<svg [^>]*(viewBox="[^"]*")[^>]*>(.*)', text.getvalue(), re.S)[0]
    # Every chart numbers its groups alike, and names fonts where the page's own should serve.
    body = re.sub(r"""(?<=<g) id="[^"]*"|font-family: [^;"]*;?|(?<=>)\s+(?=<)""", "", body)
    return Markup('<svg role="img" aria-label="{}" {}>{}').format(
        description, Markup(box), Markup(body)
    )
