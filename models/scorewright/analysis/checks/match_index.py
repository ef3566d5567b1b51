"""Whether data and rules fit: the mean match index, on the data and on the extended set."""

from collections import Counter
from collections.abc import Iterable, Iterator

import numpy as np

from scorewright.analysis.checks.findings import Finding, Severity
from scorewright.analysis.checks.match_causes import HEALTHY_MATCH, diagnose, healthy_match
from scorewright.analysis.probing.applicants import Applicants
from scorewright.compiled import Floats
from scorewright.model import Model
from scorewright.scoring.batch import Batch

LEAST_ROWS = 30  # The mean of fewer is uncertain by more than 0.1 either way.
_SAMPLE_ROWS = 2_000  # Kept for the diagnosis, and as many probes: shares to within 2%.


class MatchIndex:
    """Reads the data once. The means cover every row, and the diagnosis a `sample`."""

    def __init__(self, model: Model, applicants: Applicants, batches: Iterable[Batch]) -> None:
        self._model, self._random = model, np.random.default_rng(0)
        self.sample, self._lots = np.empty((len(model.document.inputs), 0)), np.empty(0)
        self._causes: Counter[str] = Counter()
        self.rows, self._total = 0, 0.0
        for batch in batches:
            self._add(batch)
        self.refused = self._causes.total()
        self.mean = self.extended_mean = None
        if self.rows:
            # A probe has each input at an end of its range, a corner of a term or a crossing.
            box = [axis.probes or axis.everything for axis in applicants.axes]
            self._probes = applicants.only_accepted(applicants.draw(box, _SAMPLE_ROWS))
            on_probes = model.rules.infer(self._probes).match_index
            self.mean = self._total / self.rows
            # Data and probes weigh the same, or a large file would outweigh the probes.
            extended = (self.mean + on_probes.mean()) / 2 if len(on_probes) else self.mean
            self.extended_mean = float(extended)

    def findings(self) -> Iterator[Finding]:
        document = self._model.document
        low, high = healthy_match(document)
        if self.refused:
            cause, _ = self._causes.most_common(1)[0]
            message = (
                f"{self.refused:,} of {self.refused + self.rows:,} rows cannot be scored, and were "
                f"left out. The commonest cause: {cause}."
            )
            yield Finding("refused_rows", "warning", message, "Score the file to see each cause.")
        if self.mean is None or self.extended_mean is None or self.rows < LEAST_ROWS:
            message = (
                f"Too few rows to judge the match index: {self.rows}, where it takes {LEAST_ROWS}."
            )
            yield Finding("too_few_rows", "info", message, "Check with more applications.")
        elif not low <= self.mean <= high:
            yield self._verdict(self.mean, "the data", self.sample)
        elif not low <= self.extended_mean <= high:
            where = "the data extended with probes"
            yield self._verdict(self.extended_mean, where, np.hstack([self.sample, self._probes]))
        elif self.mean > HEALTHY_MATCH[1] and document.training is None:
            # Factors may match in full, but terms that never met data may also be misplaced.
            finding = self._verdict(self.mean, "the data", self.sample)
            if finding.cause != "general_rules":
                yield finding

    def _add(self, batch: Batch) -> None:
        self._causes.update(errors[0].message for errors in batch.errors.values())
        values = np.ascontiguousarray(np.delete(batch.values, list(batch.errors), axis=1))
        self.rows += values.shape[1]
        self._total += float(self._model.rules.infer(values).match_index.sum())
        lots = np.append(self._lots, self._random.random(values.shape[1]))
        kept = np.argsort(lots)[:_SAMPLE_ROWS]
        self.sample, self._lots = np.hstack([self.sample, values]).take(kept, axis=1), lots[kept]

    def _verdict(self, mean: float, where: str, values: Floats) -> Finding:
        is_low = mean < HEALTHY_MATCH[0]
        cause = diagnose(self._model, np.ascontiguousarray(values), is_low)
        severity: Severity = "warning" if mean else "error"
        verdict = (
            f"The mean match index on {where} is {mean:.3f}, "
            + (f"under {HEALTHY_MATCH[0]}" if is_low else f"over {HEALTHY_MATCH[1]}")
            if mean
            else f"The rule base never fires on any of the {self.rows:,} rows"
        )
        if cause.factor:
            verdict = verdict if mean else f"Some factor is silent for all {self.rows:,} rows"
            verdict += f". The factor that matches worst is `{cause.factor}`"
        return Finding(
            "match_index_low" if is_low else "match_index_high",
            severity,
            f"{verdict}. The likely cause: {cause.evidence}.",
            cause.advice,
            list(cause.rules),
            list(cause.inputs),
            cause=cause.code,
        )
