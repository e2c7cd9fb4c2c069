"""Families whose mean is any smooth function of all parents together: a Gaussian process.

These cost far too much for the chains, so they are tried once, along the chains' causal order.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy.linalg.lapack import spotrf, spotri, spotrs
from scipy.optimize import minimize
from scipy.spatial import KDTree
from scipy.special import expit

from ..arrays import Floats, Indices, Singles
from ..kernels.regression import TINY
from ..scaling import standardise
from .model import FittedGraph

_MOST_ROWS, _MOST_CANDIDATES, _MOST_STEPS = 1000, 12, 25
_CURVED = 0.5  # the share of curved edges from which surfaces are tried
_WORTH_TRYING = 3.0  # z, for a surface in what the family leaves
# The log variances of the surface and of the noise, and a candidate's inverse length scale.
_START, _BOUNDS = (-0.3, -1.2, 0.7), ((-4, 2), (-5, 1), (0, 4))


def better_families(fitted: FittedGraph, order: Indices) -> Iterator[tuple[int, Indices, Floats]]:
    """Each child that a surface explains better, its candidates, and each one's probability."""
    model, n, edges = fitted.model, fitted.model.table.n, fitted.graph.matrix()
    if len(model.curved_edges(fitted.fits)[0]) <= _CURVED * edges.sum():
        return
    rows = np.linspace(0, n - 1, min(n, _MOST_ROWS)).round().astype(int)
    values, noises = model.design.rows[: model.p, rows], fitted.residuals()[:, rows]
    evenest = values.copy()  # one length scale must serve a candidate's whole range
    for variable in model.table.transforms:
        standardise(record := model.table.completed(variable)[rows])
        evenest[variable] = min(values[variable], record, key=lambda each: np.sum(each**4))
    price = model.prior._replace(n=len(rows), faint=0).penalties(1)[1]
    for place, child in enumerate(order.tolist()):
        candidates = order[:place][model.constraints.allowed[child, order[:place]]]
        ranks = edges[child, candidates] + abs(model.correlation[child, candidates])
        candidates = candidates[np.argsort(-ranks)[:_MOST_CANDIDATES]]
        if len(candidates) < 2 or fitted.discrete[child]:
            continue
        if _left_over(evenest[candidates], noises[child]) < _WORTH_TRYING:
            continue
        process = _Process(evenest[candidates], values[child])
        odds = process.evidence() - price
        odds[model.constraints.required[child, candidates]] = np.inf
        score = process.score - price * (odds > 0).sum()
        own = fitted.fits.scores[child] * len(rows) / n - price * edges[child].sum()
        if score > own:
            yield child, candidates, expit(odds)


def _kernel(points: Singles, log_variance: float) -> Singles:
    """Of coordinates × points, in units of the length scales."""
    halves, kernel = np.square(points).sum(axis=0) / 2, points.T @ points
    kernel -= halves
    kernel -= (halves - np.float32(log_variance))[:, None]
    # Smaller numbers would be subnormal after one product, and slow everything down.
    return np.exp(kernel.clip(-30, out=kernel), out=kernel)  # type: ignore[no-any-return]


def _left_over(candidates: Singles, noise: Singles) -> float:
    """z for each row's noise being like that of the row with the nearest candidates."""
    nearest = KDTree(candidates.T).query(candidates.T, k=2)[1]
    others = np.where(nearest[:, 0] == np.arange(len(noise)), nearest[:, 1], nearest[:, 0])
    products = (noise - noise.mean()) * (noise[others] - noise.mean())
    return float(products.sum() / np.sqrt(2 * products @ products + TINY))


class _Process:
    """With the variances and length scales that fit best. `score` is as for a family."""

    def __init__(self, candidates: Singles, child: Singles) -> None:
        self._candidates, self._child = candidates, child
        counts = 1, 1, len(candidates)
        found = minimize(
            self._loss_and_slopes,
            np.repeat(_START, counts),
            jac=True,
            method="L-BFGS-B",
            bounds=np.repeat(_BOUNDS, counts, axis=0),
            options={"maxfun": _MOST_STEPS, "ftol": 5e-4},
        )
        self._best, self._loss = found.x, self._solve(found.x)[0]
        self.score = float(child @ child) / 2 - self._loss

    def evidence(self) -> Floats:
        """What is lost without each candidate, in nats."""
        without = self._best * (1 - np.eye(len(self._best)))[2:]
        return np.array([self._solve(each)[0] - self._loss for each in without])

    def _solve(self, settings: Floats) -> tuple[float, Singles, Singles, Singles]:
        """Minus the log-likelihood; the kernel; the covariance's factor; the child, solved."""
        kernel = _kernel(self._candidates * settings[2:, None].astype(np.float32), settings[0])
        covariance = kernel.copy()
        covariance.flat[:: len(kernel) + 1] += np.exp(settings[1])
        factor = spotrf(covariance.T, lower=True, overwrite_a=True)[0]
        solved = spotrs(factor, self._child, lower=True)[0]
        loss = self._child @ solved / 2 + np.log(factor.diagonal()).sum()
        return float(loss), kernel, factor, solved

    def _loss_and_slopes(self, settings: Floats) -> tuple[float, Any]:
        """For ten rows, so that the first step has a fitting length."""
        loss, kernel, factor, solved = self._solve(settings)
        pull = spotri(factor, lower=True, overwrite_c=True)[0]
        pull += np.tril(pull, -1).T
        pull -= np.outer(solved, solved)
        of_noise, points = pull.trace() * np.exp(settings[1]) / 2, self._candidates
        pull *= kernel
        sums = pull.sum(axis=0)
        of_scales = ((points @ pull * points).sum(axis=1) - points**2 @ sums) * settings[2:]
        scale = 10 / len(solved)
        return loss * scale, np.array([sums.sum() / 2, of_noise, *of_scales]) * scale
