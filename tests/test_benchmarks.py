"""The benchmarks' verdicts, and that the command still runs. Nothing here is timed."""

import math
import shutil
import subprocess
import sys

import pytest

from benchmarks.report import Line, Peer, Target, against, print_parts
from benchmarks.timing import Usage, in_turns, run_command

MET = Line("Quick", 1, target=Target("under", 2))
MISSED = Line("Slow", 3, target=Target("under", 2))


@pytest.mark.parametrize(
    ("relation", "met"),
    [("under", [1]), ("at most", [1, 2]), ("at least", [2, 3]), ("over", [3])],
)
def test_a_target_is_met_only_on_its_side_of_the_bound(relation, met):
    lines = [Line("", value, target=Target(relation, 2)) for value in (1, 2, 3, math.nan)]
    assert [line.ours for line in lines if not line.missed] == met


def test_the_ratio_is_under_one_where_the_peer_wins():
    assert str(Line("ms", 4, Peer("Other", 1))) == "| ms | 4 | Other | 1 | 0.25 |  |  |"
    rate = Line("Rate", 3000, Peer("Other", 2000), Target("at least", 4000), more_is_better=True)
    assert str(rate) == "| Rate | 3,000 | Other | 2,000 | 1.5 | at least 4,000 | MISSED |"


def test_a_ratio_is_a_target_in_either_direction():
    peer = Peer("Other", 6)
    assert [against("Seconds", ours, peer, 2).missed for ours in (3, 4)] == [False, True]
    rates = [against("Rate", ours, peer, 2, more_is_better=True) for ours in (11, 12)]
    assert [rate.missed for rate in rates] == [True, False]


def test_a_miss_fails_the_run_unless_it_is_quick(capsys):
    assert print_parts({"a": [MET, Line("No target", 4, Peer("Other", 1))]})
    assert not print_parts({"a": ["demo, a small model.", MISSED, MET]})
    assert "MISSED in a, demo: Slow" in capsys.readouterr().out
    assert print_parts({"a": [MISSED]}, quick=True)
    assert "figures mean nothing" in capsys.readouterr().out


@pytest.mark.parametrize("quick", [False, True])
def test_a_failing_part_fails_the_run_and_loses_no_other(capsys, quick):
    def broken():
        yield Line("Before", 1)
        raise OSError("no server")

    assert not print_parts({"a": broken(), "b": [MET]}, quick=quick)
    printed = capsys.readouterr().out
    assert all(text in printed for text in ("| Before |", "| Quick |", "FAILED: a", "no server"))


def test_jobs_take_turns_and_each_gets_its_medians():
    figures = iter([1, Usage(5, 1, 7), 9, Usage(4, 3, 8), 2, Usage(60, 2, 9)])
    number, usage = in_turns(3, figures.__next__, figures.__next__)
    assert (number, usage.seconds, usage.cpu_seconds, usage.megabytes) == (2, 5, 2, 8)


def test_a_command_is_charged_its_own_memory_alone():
    assert 50 < run_command(sys.executable, "-c", "b'x' * 50_000_000").megabytes < 90


def test_a_failed_command_gives_no_figures():
    with pytest.raises(RuntimeError, match="ZeroDivisionError"):
        run_command(sys.executable, "-c", "1 / 0")


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("wrk"), reason="needs wrk")
def test_the_parts_that_need_no_peer_and_no_data_run(tmp_path, pytestconfig):
    parts = ["check", "impact", "records", "limits", "features", "reasons", "tuning", "memory"]
    parts += ["sign-on"]
    command = [sys.executable, pytestconfig.rootpath / "benchmarks" / "run.py", tmp_path]
    command += ["--quick", "--sets", "demo", "--only", *parts]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert done.stdout.count(" took ") == len(parts)
    assert not list(tmp_path.iterdir())
