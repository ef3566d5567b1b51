"""Tasks in a real child process."""

import os
import subprocess
import sys
import time
from contextlib import closing

import psutil
import pytest

from scorewright_service.errors import NotFound, Unavailable
from scorewright_service.runtime import task_runner
from scorewright_service.runtime.child import Child, report_progress
from scorewright_service.tasks.sources import read_upload


def own_pid(_):
    return os.getpid()


def count_to_two(_, progress):
    progress("One", 0.5)
    progress("Two", 1)
    return "done"


def hang(_):
    time.sleep(600)


def quote_an_applicant(_):
    raise ValueError("marker-" + "income")


def test_results_progress_and_errors_cross_but_applicant_data_does_not(database, capfd):
    url = database.engine.url.render_as_string(hide_password=False)
    child = Child(url, niceness=5)
    assert child.call(count_to_two, progress=report_progress) == "done"
    assert child.step == ("Two", 1.0)
    process = psutil.Process(child.process.pid)
    assert process.nice() == min(19, psutil.Process().nice() + 5)
    assert url not in " ".join(process.cmdline())
    with pytest.raises(NotFound, match="the data set has been deleted"):
        child.call(read_upload, "none")
    with pytest.raises(RuntimeError, match=r"^quote_an_applicant$"):
        child.call(quote_an_applicant)
    child.kill()
    logged = capfd.readouterr().err
    assert "ValueError" in logged
    assert "marker-income" not in logged


def test_a_task_past_its_time_is_killed_and_the_next_gets_a_new_process(tmp_path):
    with closing(task_runner.TaskRunner(f"sqlite:///{tmp_path}/s.db")) as tasks:
        first = tasks.run(own_pid)
        assert tasks.run(own_pid) == first != os.getpid()
        tasks._child._timeout = 0.1
        with pytest.raises(Unavailable, match="was stopped"):
            tasks.run(hang)
        assert not psutil.pid_exists(first)
        assert tasks.run(own_pid) != first


def test_a_serving_worker_loads_no_heavy_code():
    code = "import sys, scorewright_service.api.server; print(*sys.modules)"
    run = subprocess.run([sys.executable, "-c", code], capture_output=True, check=True, text=True)
    loaded = run.stdout.split()
    assert "scorewright_service.tasks.learning" in loaded
    heavy = {"polars", "sklearn", "skfuzzy", "matplotlib", "scipy.special"}
    heavy |= {"scorewright.learning", "scorewright.neural.training"}
    assert heavy.isdisjoint(loaded)
