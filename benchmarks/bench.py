"""What the parts of one run share: its options, its scratch folder and its trained models."""

import tempfile
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path

import numpy as np
import polars as pl
from sklearn.preprocessing import StandardScaler

import scorewright
from benchmarks.databases import empty_database
from benchmarks.environments import peer_command, released_command
from benchmarks.timing import SCOREWRIGHT, Usage, run_command
from scorewright import Model, Result
from scorewright_service.demo import example
from scorewright_service.store.database import open_database
from scorewright_service.usecases.publishing import publish

OUTCOME = "bad"
DEMO = "demo"
SMALL = DEMO, "credit_data"
LARGE = "polish_5year"
QUICK_ROWS = 600


class Case:
    """A table of applications, and the model that a bare `train` makes from it.

    Each thing is made when a part first asks for it, and then kept.
    """

    def __init__(self, data: Path, folder: Path, command: Path = SCOREWRIGHT) -> None:
        self.name, self.data, self.folder, self.command = data.stem, data, folder, command

    def __str__(self) -> str:
        inputs, rules = self.model.document.asked_inputs, self.model.document.rules
        return f"{self.name}, {len(inputs)} inputs and {len(rules)} rules"

    @cached_property
    def frame(self) -> pl.DataFrame:
        return pl.read_csv(self.data, infer_schema_length=None)

    @cached_property
    def training(self) -> Usage:
        output = self.folder / f"{self.name}.yaml"
        # The peers have every column too, and so has the last release unless it is told not to.
        keep = ["--keep-protected"] if self.command == SCOREWRIGHT else []
        return run_command(
            self.command, "train", self.data, "--target", OUTCOME, *keep, "-o", output
        )

    @cached_property
    def released(self) -> "Case":
        """The same table, with the model that the last release makes from it."""
        (folder := self.folder / "released").mkdir()
        return type(self)(self.data, folder, released_command())

    @cached_property
    def lightgbm_training(self) -> Usage:
        return run_command(*peer_command("lightgbm", "lightgbm_cli.py"), self.folder, self.data)

    @cached_property
    def model_file(self) -> Path:
        _ = self.training
        return self.folder / f"{self.name}.yaml"

    @cached_property
    def model(self) -> Model:
        return scorewright.load(self.model_file)

    @cached_property
    def applications(self) -> list[dict]:
        """The rows that the model accepts."""
        rows = self.frame.select(*self.model.document.asked_inputs).to_dicts()
        results = zip(rows, self.model.score_many(rows, reasons=False), strict=True)
        return [row for row, result in results if isinstance(result, Result)]

    @cached_property
    def encoded(self) -> Path:
        """The same inputs for the peers, one-hot, filled in and standardised, with the outcomes."""
        inputs = self.frame.select(*self.model.document.asked_inputs)
        filled = inputs.to_dummies(pl.selectors.string()).cast(float).fill_null(strategy="mean")
        features = StandardScaler().fit_transform(filled.to_numpy(order="c"))
        np.savez(self.folder / "encoded.npz", features=features, target=self.frame[OUTCOME])
        return self.folder / "encoded.npz"


class DemoCase(Case):
    """The demo's written rules, and the network that it trains beside them."""

    @cached_property
    def model_file(self) -> Path:
        path = self.folder / f"{DEMO}.yaml"
        script = f"import {example.__name__} as demo; demo.train_example().save({str(path)!r})"
        run_command(self.command.with_name("python"), "-c", script)
        return path


class Bench:
    def __init__(self, options: Namespace, scratch: Path) -> None:
        self.options, self.scratch = options, scratch
        self._cases: dict[str, Case] = {}

    def size(self, full: int, quick: int) -> int:
        return quick if self.options.quick else full

    def folder(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self.scratch))

    def cases(self, *usual: str) -> list[Case]:
        return [self.case(name) for name in self.options.sets or usual]

    def case(self, name: str) -> Case:
        if name not in self._cases:
            folder = self.folder()
            kind = DemoCase if name == DEMO else Case
            self._cases[name] = kind(self._data(name, folder), folder)
        return self._cases[name]

    @contextmanager
    def database(self, model: Model) -> Iterator[str]:
        """The URL of a new database, in which the model is active."""
        with empty_database(self.options.postgresql, self.scratch) as url:
            with open_database(url) as database:
                publish(database, model.document)
            yield url

    def _data(self, name: str, folder: Path) -> Path:
        if name == DEMO:
            outcome = (pl.col(example.OUTCOME) == "bad").cast(int).alias(OUTCOME)
            demo = pl.read_csv(example.DATA).select(*example.APPLICATION, outcome)
            demo.write_csv(path := folder / f"{DEMO}.csv")
            return path
        whole = (self.options.data / f"{name}.csv").resolve(strict=True)
        if not self.options.quick:
            return whole
        rows = pl.read_csv(whole, infer_schema=False)
        rows.sample(min(len(rows), QUICK_ROWS), seed=0).write_csv(folder / whole.name)
        return folder / whole.name
