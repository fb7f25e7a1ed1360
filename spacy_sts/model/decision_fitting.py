"""The one way of fitting a decision: a logistic regression on the rises of its curves."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from spacy_sts.compare.decision import FALLING, FREE, RISING, Curve, Decision, Evidence
from spacy_sts.support.arrays import Floats

_SEGMENTS = 5
_Bounds = tuple[float | None, float | None]
_BOUNDS: dict[int, _Bounds] = {RISING: (0, None), FREE: (None, None), FALLING: (None, 0)}
_SHIFT_AND_STRETCH = np.array([2, 0.4])
"""How far a field's log odds are expected to lie from the start's."""
_LEAST_STRETCH = 0.05


class _Basis(NamedTuple):
    """One curve as columns: how far along each segment a case is, and whether it is unknown."""

    knots: Floats
    columns: Floats
    typical: Floats
    """The mean of the known cases' segments. An unknown case counts as typical, to begin with."""


def _knots(values: Floats) -> Floats:
    """At even shares of the distinct values, so that a rare flag or count still gets its own."""
    distinct = np.unique(values[~np.isnan(values)].round(4))
    if not len(distinct):
        return np.zeros(1)
    return np.unique(np.quantile(distinct, np.linspace(0, 1, _SEGMENTS + 1), method="nearest"))


def _basis(values: Floats, knots: Floats) -> _Basis:
    unknown = np.isnan(values)
    along = ((values[:, None] - knots[:-1]) / np.diff(knots)).clip(0, 1)
    typical = along[~unknown].sum(0) / max((~unknown).sum(), 1)
    centred = np.where(unknown[:, None], 0, along - typical)
    return _Basis(knots, np.column_stack([centred, unknown]), typical)


def _moved(start: Curve | None, basis: _Basis, steps: Floats) -> Curve:
    odds = np.append(0, steps[:-1].cumsum()) - steps[:-1] @ basis.typical
    unknown = steps[-1]
    if start:
        odds, unknown = odds + start.odds, unknown + start.unknown
    return Curve(basis.knots.tolist(), odds.round(4).tolist(), round(float(unknown), 4))


def _likeliest(
    table: Floats,
    offsets: Floats,
    labels: Floats,
    shares: Floats,
    restraint: float,
    bounds: Sequence[_Bounds],
) -> Floats:
    from scipy.optimize import minimize
    from scipy.special import expit

    def cost(steps: Floats) -> tuple[float, Floats]:
        odds = offsets + table @ steps
        total = shares @ (np.logaddexp(0, odds) - labels * odds) + restraint * steps @ steps / 2
        return float(total), table.T @ (shares * (expit(odds) - labels)) + restraint * steps

    return np.asarray(minimize(cost, np.zeros(table.shape[1]), jac=True, bounds=bounds).x)


def recalibrated(start: Decision, evidence: Evidence, labels: Floats) -> Decision:
    """With its log odds shifted and stretched as a whole, which few labels can already tell."""
    odds, ones = start.log_odds(evidence), np.ones(len(labels))
    table = np.column_stack([ones, odds]) * _SHIFT_AND_STRETCH
    bounds = [_BOUNDS[FREE], ((_LEAST_STRETCH - 1) / _SHIFT_AND_STRETCH[1], None)]
    steps = _likeliest(table, odds, labels, ones, 1, bounds)
    shift, stretch = (steps * _SHIFT_AND_STRETCH + (0, 1)).round(4).tolist()
    curves = {
        name: Curve(old.knots, [stretch * each for each in old.odds], stretch * old.unknown)
        for name, old in start.curves.items()
        if not np.isnan(evidence[name]).all()
    }
    return replace(start, curves={**start.curves, **curves}, bias=stretch * start.bias + shift)


def fit_decision(
    evidence: Evidence,
    labels: Floats,
    signs: Mapping[str, int],
    *,
    weights: Floats | None = None,
    start: Decision | None = None,
    restraint: float = 1.0,
) -> Decision:
    """The likeliest curves for the labels, which are 0 or 1. The threshold stays the start's.

    Args:
        signs: The evidence to weigh, and whether more of it may only raise or lower the chance.
            That keeps a decision sane on cases unlike those that it was fitted on.
        weights: Of the cases.
        start: A decision to move from, in place of one that knows nothing.
        restraint: How firmly each segment is held to the start: the precision of its prior.
    """
    start = start or Decision({}, 0.0)
    bases, bounds = {}, list[_Bounds]()
    for name, sign in signs.items():
        old = start.curves.get(name)
        knots = np.array(old.knots) if old else _knots(evidence[name])
        bases[name] = _basis(evidence[name], knots)
        low, high = _BOUNDS[sign]
        for rise in np.diff(old.odds) if old else np.zeros(len(knots) - 1):
            bounds.append((None if low is None else -rise, None if high is None else -rise))
        bounds.append(_BOUNDS[FREE])
    table = np.column_stack([*(each.columns for each in bases.values()), np.ones(len(labels))])
    shares = np.ones(len(labels)) if weights is None else weights
    bounds.append(_BOUNDS[FREE])
    steps = _likeliest(table, start.log_odds(evidence), labels, shares, restraint, bounds)
    own = np.split(steps, np.cumsum([each.columns.shape[1] for each in bases.values()]))
    curves = {
        name: _moved(start.curves.get(name), basis, part)
        for (name, basis), part in zip(bases.items(), own, strict=False)
    }
    bias = round(start.bias + float(steps[-1]), 4)
    return replace(start, curves={**start.curves, **curves}, bias=bias)


def least_chance_for(precision: float, chances: Floats, labels: Floats) -> float | None:
    """The lowest threshold at which that share of the yeses is right, if there is one."""
    order = np.argsort(-chances, kind="stable")
    ranked, right = chances[order], labels[order].cumsum() / np.arange(1, len(order) + 1)
    reaching = ranked[(right >= precision) & np.append(np.diff(ranked) < 0, True)]
    return float(reaching[-1]) if len(reaching) else None
