"""`scorewright score` on a CSV file, start-up included, beside LightGBM or the last release."""

import random
from functools import partial
from pathlib import Path
from typing import NamedTuple

from benchmarks.bench import DEMO, LARGE, Bench, Case
from benchmarks.environments import RELEASE, peer_command
from benchmarks.report import Line, Lines, Peer, Target, against
from benchmarks.timing import Usage, in_turns, run_command


class Job(NamedTuple):
    rows: int
    reasons: bool
    rounds: int = 1
    times: float | None = None  # The ratio to reach.
    ending: str = ".csv"
    released: bool = False  # LightGBM would take minutes, so the peer is the last release.


JOBS = [
    Job(10, reasons=True, rounds=5, times=0.7),
    Job(1_000_000, reasons=False, rounds=3, times=2),
    Job(1_000_000, reasons=True, times=2.5, released=True),
]
TAIWAN_JOBS = [
    Job(50_000, reasons=True),
    Job(1_000_000, reasons=False, ending=".parquet"),
    Job(100_000, reasons=False, ending=".xlsx"),
]
MEGABYTES = Target("under", 1000)
CACHE_SETTINGS = "NUMBA_CACHE_DIR", "XDG_CACHE_HOME", "TMPDIR"


def run(bench: Bench) -> Lines:
    for case in bench.cases(DEMO, "taiwan", LARGE):
        yield from _compare(bench, case, JOBS + TAIWAN_JOBS if case.name == "taiwan" else JOBS)


def ten_million(bench: Bench) -> Lines:
    yield from _compare(bench, bench.case("taiwan"), [Job(10_000_000, reasons=False)])


def first_run(bench: Bench) -> Lines:
    for case in bench.cases("taiwan"):
        yield f"{case}. Ten rows with no compiled code, less the same run once it is cached."
        book = _draw_book(case, 10)

        def compiling(own: Case, book: Path = book) -> float:
            empty = dict.fromkeys(CACHE_SETTINGS, str(bench.folder()))
            first, second = (_score(own, book, **empty).seconds for _ in range(2))
            return first - second

        yield against("Seconds", compiling(case), Peer(RELEASE, compiling(case.released)), 2)


def _score(case: Case, *arguments: str | Path, **variables: str) -> Usage:
    return run_command(case.command, "score", case.model_file, *arguments, **variables)


def _lightgbm(case: Case, *arguments: str | Path) -> Usage:
    _ = case.lightgbm_training
    return run_command(*peer_command("lightgbm", "lightgbm_cli.py"), case.folder, *arguments)


def _compare(bench: Bench, case: Case, jobs: list[Job]) -> Lines:
    yield f"{case}. LightGBM's script holds the whole file, validates nothing and writes less."
    for own in case, case.released:  # The first run after an install compiles the kernels.
        _score(own, _draw_book(case, 10))
    for job in jobs:
        rows = bench.size(job.rows, min(job.rows, 1000))
        book, output = _draw_book(case, rows), case.folder / f"scored{job.ending}"
        arguments = [book, "-o", output, *([] if job.reasons else ["--no-reasons"])]
        name = "LightGBM `pred_contrib`" if job.reasons else "LightGBM"
        peer = partial(_lightgbm, case, *arguments)
        if job.released:
            name, peer = RELEASE, partial(_score, case.released, *arguments)
        ours, theirs = in_turns(bench.size(job.rounds, 1), partial(_score, case, *arguments), peer)
        for file in book, output:
            file.unlink()
        label = f"{rows:,} rows to {job.ending} {'with' if job.reasons else 'without'} reasons"
        seconds, cpu, megabytes = (Peer(name, each) for each in theirs)
        timed = f"{label}, seconds", ours.seconds, seconds
        yield against(*timed, job.times) if job.times else Line(*timed)
        yield Line(f"{label}, CPU seconds", ours.cpu_seconds, cpu)
        yield Line(f"{label}, peak MB", ours.megabytes, megabytes, MEGABYTES)


def _draw_book(case: Case, rows: int) -> Path:
    header, *lines = case.data.read_bytes().splitlines()
    draw, book = random.Random(rows), case.folder / "book.csv"
    with book.open("wb") as file:
        file.write(header + b"\n")
        file.writelines(draw.choice(lines) + b"\n" for _ in range(rows))
    return book
