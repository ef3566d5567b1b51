"""Run a command, and print its seconds, CPU seconds and peak megabytes.

A child's peak memory starts from its parent's, so a process as small as this must be the parent.
"""

import resource
import subprocess
import sys
import time

started = time.perf_counter()
if status := subprocess.call(sys.argv[1:], stdout=subprocess.DEVNULL):
    sys.exit(status)
seconds, usage = time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN)
print([seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e6])
