"""`scorewright score` from CSV to a file, beside a LightGBM user's script, start-up included."""

import random
from functools import partial
from pathlib import Path
from typing import NamedTuple

from benchmarks.bench import DEMO, LARGE, Bench, Case
from benchmarks.environments import peer_command
from benchmarks.report import Line, Lines, Peer, Target
from benchmarks.timing import SCOREWRIGHT, in_turns, run_command


class Job(NamedTuple):
    rows: int
    reasons: bool
    rounds: int = 1
    seconds: Target | None = None
    ending: str = ".csv"
    slow_peer: bool = False  # It takes minutes, so it runs only with --long.


TAIWAN_JOBS = [
    Job(10, reasons=True, rounds=5, seconds=Target("under", 1.5)),
    Job(10, reasons=False, rounds=3),
    Job(1_000_000, reasons=False, rounds=3, seconds=Target("under", 8)),
    Job(50_000, reasons=True),
    Job(1_000_000, reasons=True, seconds=Target("under", 60), slow_peer=True),
    Job(1_000_000, reasons=False, ending=".parquet"),
    Job(100_000, reasons=False, ending=".xlsx"),
]
OTHER_JOBS = [
    Job(10, reasons=True, rounds=3),
    Job(1_000_000, reasons=False),
    Job(50_000, reasons=True),
]
MEGABYTES = Target("under", 1000)


def run(bench: Bench) -> Lines:
    for case in bench.cases(DEMO, "taiwan", LARGE):
        yield from _compare(bench, case, TAIWAN_JOBS if case.name == "taiwan" else OTHER_JOBS)


def ten_million(bench: Bench) -> Lines:
    yield from _compare(bench, bench.case("taiwan"), [Job(10_000_000, reasons=False)])


def _compare(bench: Bench, case: Case, jobs: list[Job]) -> Lines:
    yield f"{case}. The peer's script holds the whole file, validates nothing and writes less."
    _ = case.lightgbm_training
    commands = (
        partial(run_command, SCOREWRIGHT, "score", case.model_file),
        partial(run_command, *peer_command("lightgbm", "lightgbm_cli.py"), case.folder),
    )
    # The first run after an install compiles the kernels.
    commands[0](_draw_book(case, 10), "-o", case.folder / "scored.csv")
    for job in jobs:
        rows = bench.size(job.rows, min(job.rows, 1000))
        book, output = _draw_book(case, rows), case.folder / f"scored{job.ending}"
        arguments = [book, "-o", output, *([] if job.reasons else ["--no-reasons"])]
        alone = job.slow_peer and not bench.options.long
        turns = (partial(command, *arguments) for command in (commands[:1] if alone else commands))
        ours, *theirs = in_turns(bench.size(job.rounds, 1), *turns)
        for file in book, output:
            file.unlink()
        label = f"{rows:,} rows to {job.ending} {'with' if job.reasons else 'without'} reasons"
        name = "LightGBM `pred_contrib`" if job.reasons else "LightGBM"
        seconds, cpu, megabytes = [None] * 3 if alone else [Peer(name, each) for each in theirs[0]]
        yield Line(f"{label}, seconds", ours.seconds, seconds, job.seconds)
        yield Line(f"{label}, CPU seconds", ours.cpu_seconds, cpu)
        yield Line(f"{label}, peak MB", ours.megabytes, megabytes, MEGABYTES)


def _draw_book(case: Case, rows: int) -> Path:
    header, *lines = case.data.read_bytes().splitlines()
    draw, book = random.Random(rows), case.folder / "book.csv"
    with book.open("wb") as file:
        file.write(header + b"\n")
        file.writelines(draw.choice(lines) + b"\n" for _ in range(rows))
    return book
