"""Easy checks for roc. Code that passes one holds part of the idea, and keeps some credit."""

import numpy as np
from numpy.random import Generator

from outvote.checks import Work, as_array, idea

from .solution import average_precision, pr_curve, rank_auc, roc_curve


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


@idea(
    "rank_auc",
    "In an easier check, with well-spaced scores between 0 and 1, your result was about right. Is "
    "it exact for scores that are close, tied or of any size, and for classes of any size?",
)
def ranks_spaced_scores(student: Work, rng: Generator) -> None:
    for _ in range(6):
        scored = spaced_scores(rng)
        assert abs(as_array(student.rank_auc(*scored), ()) - rank_auc(*scored)) < 0.04


@idea(
    "average_precision",
    "In an easier check, with well-spaced scores between 0 and 1, your result was about right. "
    "Which points do you add up when the scores are close, tied or of any size?",
)
def adds_up_spaced_steps(student: Work, rng: Generator) -> None:
    for _ in range(6):
        scored = spaced_scores(rng)
        found = as_array(student.average_precision(*scored), ())
        assert abs(found - average_precision(*scored)) < 0.02


@idea(
    "cheapest_threshold",
    "In an easier check, with well-spaced scores, your threshold moved to the right gap when the "
    "costs changed. Which thresholds do you try, and on which side is a score that equals one?",
)
def follows_the_costs(student: Work, rng: Generator) -> None:
    truth = np.array([0, 0, 1, 0, 1, 0, 1, 1], bool)
    for lowest in (0.05, 0.25):
        scores, rows = lowest + np.arange(8) / 10, rng.permutation(8)
        for fp_cost, fn_cost, gap in [(1.0, 5.0, 1), (5.0, 1.0, 5)]:
            found = student.cheapest_threshold(truth[rows], scores[rows], fp_cost, fn_cost)
            assert scores[gap] - 0.001 <= as_array(found, ()) <= scores[gap + 1] + 0.001
