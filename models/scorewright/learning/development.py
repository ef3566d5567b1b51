"""The record that a trained model keeps of how it was made."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import fields

import msgspec
import numpy as np

from scorewright.document import Document
from scorewright.document.base import MAX_TEXT_LENGTH, printable
from scorewright.document.training import CAUTIONS, Development, Outcome
from scorewright.learning.options import TrainingOptions
from scorewright.learning.preparation.sample import TableSample
from scorewright.learning.summary import Fit, Note, OutOfTime, Proxy


def with_development_record(
    document: Document,
    sample: TableSample,
    options: TrainingOptions,
    left_out: Mapping[str, str],
    proxies: Sequence[Proxy],
    fit: Fit,
    out_of_time: OutOfTime | None,
) -> Document:
    assert document.training
    record = Development(
        data_hash=_hash_of(sample),
        rows=len(sample),
        defaults=sample.defaults,
        outcome=Outcome(
            column=sample.target, bad=tuple(sample.default_is), good=tuple(sample.repaid_is)
        ),
        options=_given(options),
        columns_left_out={printable(name): why for name, why in left_out.items() if name.strip()},
        rows_left_out=sample.left_out,
        proxies=tuple(proxy.message for proxy in proxies),
        auc=round((fit.figures.get("blend") or fit.figures["rules"]).auc.value, 3),
        later_auc=round(out_of_time.figures.auc.value, 3) if out_of_time else None,
        cautions=tuple(_caution(note) for note in fit.notes if note.code in CAUTIONS),
    )
    return document.replace(training=document.training.model_copy(update={"development": record}))


def _caution(note: Note) -> str:
    if note.code == "likely_special_code":  # Its figure may be one applicant's.
        return f"`{note.column}` may hold a special code that is not declared"
    return note.finding[:MAX_TEXT_LENGTH]


def _hash_of(sample: TableSample) -> str:
    """Of the numbers and not of the file, so it is the same however that was saved."""
    *inputs, outcomes, weights = (
        hashlib.sha256(
            np.where(np.isnan(each), np.nan, each + 0.0).astype("<f8").tobytes()
        ).digest()
        for each in (*sample.values, sample.defaulted, sample.weights)
    )
    return hashlib.sha256(b"".join([*sorted(inputs), outcomes, weights])).hexdigest()


def _given(options: TrainingOptions) -> dict[str, str]:
    usual = TrainingOptions()
    pairs = (
        (field.name, _json(getattr(options, field.name)), _json(getattr(usual, field.name)))
        for field in fields(options)
    )
    return {name: text for name, text, default in pairs if text != default and name != "name"}


def _json(value: object) -> str:
    return msgspec.json.encode(value, enc_hook=_plain).decode()[:MAX_TEXT_LENGTH]


def _plain(value: object) -> object:
    """Python's callers may give NumPy's numbers, a frame's index or any mapping."""
    return dict(value) if isinstance(value, Mapping) else np.asarray(value).tolist()
