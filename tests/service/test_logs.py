import json
import subprocess
import sys
import threading

FLOOD = """
import logging, sys
from scorewright_service import logs
logs._MAX_WAITING = 100
logs.log_to(logs.JsonLog())
for number in range(5000):
    logging.warning("%d", number)
print(flush=True)
sys.stdin.read()
"""


def test_lines_that_nobody_reads_are_dropped_whole_and_counted():
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([sys.executable, "-c", FLOOD], **pipes) as process:
        process.stdout.readline()  # all 5,000 calls have returned
        watchdog = threading.Timer(60, process.kill)  # A lost count must fail, and not hang.
        watchdog.start()
        written = dropped = 0
        while written + dropped < 5000:
            first, *rest = json.loads(process.stderr.readline())["message"].split()
            written, dropped = written + (not rest), dropped + (int(first) if rest else 0)
        watchdog.cancel()
    assert written + dropped == 5000
    assert min(written, dropped) >= 100
