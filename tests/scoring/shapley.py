"""Exact Shapley values of a model's score, from every coalition of its scored inputs."""

from math import comb

import numpy as np

from scorewright.scoring.batch import Batch
from scorewright.scoring.reference import reference_applicant
from scorewright.tables.scoring.inputs import read_batch


def exact_shapley(model, applicant):
    """Points for each scored input. The rules must give an output for every coalition."""
    document = model.document
    players = [list(document.inputs).index(name) for name in document.scored_inputs]
    count = len(players)
    coalitions = np.arange(2**count)
    members = (coalitions >> np.arange(count)[:, None] & 1).astype(bool)
    values = np.repeat(reference_applicant(document)[:, None], len(coalitions), axis=1)
    values[players] = np.where(members, applicant[players, None], values[players])
    probability = model.decide(Batch(values, {}), reasons=False).probability_of_default
    points = document.scale.line.slope * np.log(probability / (1 - probability))
    weights = np.array([1 / (count * comb(count - 1, size)) for size in range(count)])
    sizes = members.sum(0)
    return np.array(
        [weights[sizes[~m]] @ (points[m] - points[~m]) for m in members],
    )


def first_reason_agreement(model, frame, every=1):
    """For the worst-scoring fifth, whether the first input among the reasons is the right one."""
    batch = read_batch(model, frame)
    scores = model.decide(batch)
    inputs = model.document.scored_inputs
    agrees = []
    for row in np.argsort(scores.score, kind="stable")[: len(frame) // 5 : every]:
        codes = [model.reasons[index].code for index in scores.reasons[row] if index >= 0]
        costliest = inputs[exact_shapley(model, batch.values[:, row]).argmin()]
        agrees.append(next(code for code in codes if code in inputs) == costliest)
    return np.array(agrees)
