"""Timing in alternating rounds: of calls here, of jobs in a peer's process, and of commands."""

import json
import os
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from benchmarks.environments import peer_command

SCOREWRIGHT = Path(sys.executable).with_name("scorewright")


class Usage(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float


def in_turns(rounds: int, *jobs: Callable[[], Any]) -> list[Any]:
    """The median of each job's figure, or of each of its named figures.

    The jobs take turns, so that a slow spell of the machine falls on all of them.
    """

    def median(runs: tuple) -> Any:
        middle = np.median(runs, axis=0).tolist()
        return type(runs[0])(*middle) if isinstance(middle, list) else middle

    results = [[job() for job in jobs] for _ in range(rounds)]
    return [median(runs) for runs in zip(*results, strict=True)]


def run_command(*command: str | Path, **variables: str) -> Usage:
    """What a command costs, start-up included."""
    launcher = [sys.executable, Path(__file__).with_name("launcher.py")]
    done = subprocess.run(
        [*launcher, *command], capture_output=True, text=True, env=os.environ | variables
    )
    if done.returncode:
        raise RuntimeError(f"{' '.join(map(str, command))} failed: {done.stderr}")
    return Usage(*json.loads(done.stdout))


@contextmanager
def peer_jobs(name: str, script: str, folder: Path, **variables: str) -> Iterator[Callable]:
    """Start a script that ends in `jobs.serve`. Yields what has it time a job, in seconds."""
    command, pipe = [*peer_command(name, script), folder], subprocess.PIPE
    with subprocess.Popen(
        command, stdin=pipe, stdout=pipe, text=True, env=os.environ | variables
    ) as process:

        def answer() -> str:
            if not (line := process.stdout.readline()):
                raise RuntimeError(f"{script} has stopped")
            return line

        def time_job(*job: str | int) -> float:
            print(json.dumps(job), file=process.stdin, flush=True)
            return float(answer())

        answer()  # Its start-up must not run beside a timing.
        yield time_job
