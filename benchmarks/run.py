"""Time each feature through each interface, beside its peer, and print Markdown tables.

Exits with 1 if a target is missed or a part fails. It needs Linux, the `test` extra, and `wrk` and
`chromium` on PATH. Peers are installed on first use, each in an environment of its own under
~/.cache/scorewright-benchmarks; the last release comes from this repository's history. Databases
and books lie under the current folder while it runs, so that a commit meets a real disk; they
take up to 5 GB.
"""

import argparse
import compileall
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from benchmarks import report
from benchmarks.bench import Bench
from benchmarks.environments import REPOSITORY
from benchmarks.parts import (
    accuracy,
    check,
    cli,
    console,
    features,
    http,
    impact,
    inference,
    library,
    limits,
    reasons,
    records,
    seals,
    sign_on,
    simd,
    training,
)

PARTS = {
    "training": training.run,  # First, so that the models are trained beside their peers.
    "library": library.run,
    "inference": inference.run,
    "simd": simd.run,
    "cli": cli.run,
    "first-run": cli.first_run,
    "single": http.single,
    "batch": http.batch,
    "decision-log": http.decision_log,
    "sign-on": sign_on.run,
    "check": check.run,
    "impact": impact.run,
    "records": records.run,
    "sealing": seals.sealing,
    "audit": seals.audit,
    "console": console.run,
    "limits": limits.run,
    "features": features.run,
    "reasons": reasons.run,
    "accuracy": accuracy.run,
    "tuning": accuracy.tuning,
}
LONG_PARTS = {
    "memory": http.memory,
    "ten-million": cli.ten_million,
    "large-training": training.large,
}
ALL_PARTS = PARTS | LONG_PARTS


def read_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("data", metavar="DATA", type=Path, help="a folder of CSV files, the outcome in `bad`")
    add("--only", metavar="PART", nargs="+", choices=ALL_PARTS, help="%(choices)s")
    add("--long", action="store_true", help="add the last three parts")
    add("--quick", action="store_true", help="every part at toy sizes, to show that it runs")
    add("--postgresql", metavar="URL", help="a server to make databases on, in place of SQLite")
    add("--sets", metavar="NAME", nargs="+", help="`demo`, or files in DATA without their .csv")
    add("--rules", metavar="FILE", nargs="+", type=Path, default=[], help="more for `inference`")
    options = parser.parse_args()
    if not options.data.is_dir():
        parser.error(f"{options.data} is not a folder")
    return options


def main() -> None:
    options = read_options()
    names = options.only or (ALL_PARTS if options.long or options.quick else PARTS)
    for folder in "models", "service", "migrations":  # As installing did for the peers.
        compileall.compile_dir(REPOSITORY / folder, quiet=1)
    report.print_header(options.postgresql, quick=options.quick)
    with tempfile.TemporaryDirectory(dir=Path.cwd(), prefix=".benchmark-") as scratch:
        bench = Bench(options, Path(scratch))
        passed = report.print_parts(
            {name: ALL_PARTS[name](bench) for name in names}, quick=options.quick
        )
    sys.exit(0 if passed else 1)


if __name__ == "__main__":
    main()
