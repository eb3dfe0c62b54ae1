"""Easy checks for roc. Code that passes one holds part of the idea, and keeps some credit."""

import numpy as np
from numpy.random import Generator

from outvote.checks import Work, idea

from .solution import pr_curve, roc_curve


def spaced_scores(rng: Generator) -> tuple[np.ndarray, np.ndarray]:
    """Draw scores so far apart that any fine grid of thresholds separates them."""
    return rng.permutation(8) < 4, rng.permutation(np.linspace(0.15, 0.85, 8))


def inner_points(curve: object) -> set[tuple[float, float]]:
    """Return the points with neither a first value of 0 nor a second of 0, in no order."""
    assert isinstance(curve, list | tuple | np.ndarray)
    points = np.round(np.column_stack([curve[0], curve[1]]) * 1.0, 3).tolist()
    return {(across, up) for across, up in points if across > 0 and up > 0} - {(1, 1)}


@idea(
    "roc_curve",
    "In an easier check, with well-spaced scores, your inner points were those of the right "
    "curve. Which points are due, how often, in what order, and with which thresholds?",
)
def traces_the_curve(student: Work, rng: Generator) -> None:
    for _ in range(4):
        scored = spaced_scores(rng)
        assert inner_points(student.roc_curve(*scored)) == inner_points(roc_curve(*scored))


@idea(
    "pr_curve",
    "In an easier check, with well-spaced scores, your inner points lay on the right curve. Which "
    "points are due, how often, and in what order?",
)
def traces_precision(student: Work, rng: Generator) -> None:
    for _ in range(4):
        scored = spaced_scores(rng)
        found, due = inner_points(student.pr_curve(*scored)), inner_points(pr_curve(*scored))
        assert found <= due and len(due - found) <= 1
