"""The result line that every part gives, and the Markdown that is printed from it."""

import operator
import os
import platform
import re
import time
import traceback
from collections.abc import Iterator, Mapping
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple

import psutil

from benchmarks.databases import database_version
from benchmarks.environments import RELEASE, REQUIREMENTS

RELATIONS = {
    "under": operator.lt,
    "at most": operator.le,
    "at least": operator.ge,
    "over": operator.gt,
}
COLUMNS = "| Figure | Scorewright | Peer | Its figure | Ratio | Target | |\n|-|-:|-|-:|-:|-|-|"
QUICK = "**A quick run at toy sizes: its figures mean nothing, and no target is judged.**"


class Target(NamedTuple):
    relation: str
    bound: float


class Peer(NamedTuple):
    name: str
    value: float


class Line(NamedTuple):
    figure: str
    ours: float
    peer: Peer | None = None
    target: Target | None = None
    more_is_better: bool = False

    @property
    def missed(self) -> bool:
        if self.target is None:
            return False
        return not RELATIONS[self.target.relation](self.ours, self.target.bound)

    def __str__(self) -> str:
        beside, judged = ["", "", ""], ["", ""]
        if self.peer:
            name, theirs = self.peer
            ratio = self.ours / theirs if self.more_is_better else theirs / self.ours
            beside = [name, _number(theirs), _number(ratio, 3)]
        if self.target:
            relation, bound = self.target
            judged = [f"{relation} {_number(bound)}", "MISSED" if self.missed else "met"]
        return f"| {' | '.join([self.figure, _number(self.ours), *beside, *judged])} |"


def against(figure: str, ours: float, peer: Peer, times: float, *, more_is_better=False) -> Line:
    """A line whose target is a ratio of at least `times`."""
    if more_is_better:
        return Line(figure, ours, peer, Target("at least", peer.value * times), more_is_better)
    return Line(figure, ours, peer, Target("at most", peer.value / times))


Lines = Iterator[Line | str]  # A text is the title of a new table.


def print_header(postgresql: str | None, *, quick: bool) -> None:
    processor = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    ours = ("scorewright", "numpy", "numba", "polars", "fastapi", "uvicorn")
    print(
        "# Benchmarks\n",
        f"- Machine: {processor[1] if processor else platform.machine()}, {os.cpu_count()} cores, "
        f"{psutil.virtual_memory().total / 2**30:.0f} GiB, "
        f"{platform.freedesktop_os_release()['PRETTY_NAME']}, "
        f"load average {os.getloadavg()[0]:.1f} at the start",
        f"- Python {platform.python_version()}, {database_version(postgresql)}, "
        + ", ".join(f"{name} {version(name)}" for name in ours),
        f"- Peers: {RELEASE}, "
        + ", ".join(pins[0].replace("==", " ") for pins in REQUIREMENTS.values()),
        "- A ratio is how many times better we are: under 1, the peer wins.",
        *(["", QUICK] if quick else []),
        sep="\n",
        flush=True,
    )


def print_parts(parts: Mapping[str, Lines], *, quick: bool = False) -> bool:
    """Run each part, printing as it goes. True if none failed or missed a target."""
    errors = []
    for name, lines in parts.items():
        print(f"\n## {name}", flush=True)
        started, subject = time.perf_counter(), ""
        try:
            for line in lines:
                if isinstance(line, str):
                    subject = re.split(r"[,.] ", line)[0]
                    print(f"\n{line}\n\n{COLUMNS}", flush=True)
                    continue
                judged = line._replace(target=None) if quick else line
                print(judged, flush=True)
                if judged.missed:
                    errors.append(f"MISSED in {name}, {subject}: {line.figure}")
        except Exception as error:
            traceback.print_exc()
            errors.append(f"FAILED: {name}, with {error!r}")
        print(f"\n`{name}` took {time.perf_counter() - started:.0f} s.")
    print("\n## Summary\n", *(f"- {detail}" for detail in errors), sep="\n")
    if quick:
        print(QUICK)
    elif not errors:
        print("Every target was met.")
    return not errors


def _number(value: float, digits: int = 4) -> str:
    return f"{value:,.0f}" if abs(value) >= 10 ** (digits - 1) else f"{value:.{digits}g}"
