"""Time `scorewright score` from CSV to a file, start-up included, and measure its peak memory.

    python benchmarks/portfolio.py DATA [--model MODEL] [--ten-million]

DATA is a folder that holds taiwan.csv, with the outcome in `bad`. The books are its rows, drawn
at random. Without a model, one is trained on it first. Exits with 1 if a target is missed.
"""

import argparse
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

SCOREWRIGHT = str(Path(sys.executable).with_name("scorewright"))
MAX_MEGABYTES = 1000


class Case(NamedTuple):
    rows: int
    reasons: bool
    repeats: int
    max_seconds: float | None = None
    ending: str = ".csv"


class Run(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float


CASES = [
    Case(10, reasons=True, repeats=5, max_seconds=1.5),
    Case(1_000_000, reasons=False, repeats=3, max_seconds=8),
    Case(1_000_000, reasons=True, repeats=1, max_seconds=60),
    Case(1_000_000, reasons=False, repeats=1, ending=".parquet"),
    Case(100_000, reasons=False, repeats=1, ending=".xlsx"),
]
TEN_MILLION = Case(10_000_000, reasons=False, repeats=1)


def measure(*arguments: str | Path) -> Run:
    """A child's peak memory starts from its parent's, so this script imports nothing heavy."""
    start = time.perf_counter()
    with subprocess.Popen([SCOREWRIGHT, *arguments], stderr=subprocess.PIPE, text=True) as child:
        messages = child.stderr.read() if child.stderr else ""
        _, status, usage = os.wait4(child.pid, 0)
    if status:
        sys.exit(messages)
    unit = 1 if sys.platform == "darwin" else 1024
    cpu_seconds = usage.ru_utime + usage.ru_stime
    return Run(time.perf_counter() - start, cpu_seconds, usage.ru_maxrss * unit / 1e6)


def draw_book(sample: Path, rows: int, folder: Path) -> Path:
    book = folder / f"{rows}.csv"
    if not book.exists():
        header, *lines = sample.read_bytes().splitlines(keepends=True)
        draw = random.Random(rows)
        with book.open("wb") as file:
            file.write(header)
            file.writelines(draw.choice(lines) for _ in range(rows))
    return book


def run_case(case: Case, model: Path, book: Path) -> bool:
    """Print the case's line of the table, and say whether it met its targets."""
    options = ["-o", str(book.with_name("scored" + case.ending))]
    options += [] if case.reasons else ["--no-reasons"]
    runs = [measure("score", model, book, *options) for _ in range(case.repeats)]
    run = Run(*map(statistics.median, zip(*runs, strict=True)))
    met = run.seconds < (case.max_seconds or float("inf")) and run.megabytes < MAX_MEGABYTES
    print(
        f"| {case.rows:,} | {case.ending} | {'yes' if case.reasons else 'no'} | {run.seconds:.2f} "
        f"| {run.cpu_seconds:.2f} | {run.megabytes:.0f} | {'met' if met else 'missed'} |",
        flush=True,
    )
    return met


def main() -> None:
    parser = argparse.ArgumentParser(description="Time `scorewright score`.")
    parser.add_argument("data", type=Path, help="a folder that holds taiwan.csv")
    parser.add_argument("--model", type=Path, help="a model trained on taiwan.csv")
    parser.add_argument("--ten-million", action="store_true", help="needs 5 GB of disk")
    arguments = parser.parse_args()
    sample = arguments.data / "taiwan.csv"

    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        model = arguments.model or folder / "taiwan.yaml"
        if not arguments.model:
            measure("train", sample, "--target", "bad", "-o", model)
        # The first run after an install compiles the kernels.
        measure("score", model, draw_book(sample, 10, folder), "-o", folder / "scored.csv")
        print("| Rows | Output | Reasons | Seconds | CPU seconds | Peak MB | Targets |")
        print("|--:|---|---|--:|--:|--:|---|")
        cases = [*CASES, TEN_MILLION] if arguments.ten_million else CASES
        met = [run_case(case, model, draw_book(sample, case.rows, folder)) for case in cases]
    sys.exit(0 if all(met) else 1)


if __name__ == "__main__":
    main()
