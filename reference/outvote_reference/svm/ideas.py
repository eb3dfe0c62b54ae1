"""Easy checks for svm. Code that passes one holds part of the idea, and keeps some credit."""

import numpy as np
from numpy.random import Generator

from outvote.checks import Work, as_array, as_parts, idea

from .solution import dual_objective, smo_step, solve_dual, solve_svr, svr_dual_objective
from .visible import Array, as_feasible, as_feasible_pulls


def two_clouds(rng: Generator, n: int) -> tuple[Array, Array]:
    """Draw (gram, y) with Gaussian similarities, for which most examples are support vectors."""
    y = rng.permutation(np.repeat([-1, 1], n // 2))
    X = rng.normal(y[:, None], 1, (n, 2))
    return np.exp(-np.sum((X[:, None] - X) ** 2, axis=2)), y


@idea(
    "smo_step",
    "In an easier check, from multipliers of 0 with opposite labels and no bound in reach, your "
    "step was right. Which of those conditions does your code rely on?",
)
def right_first_step(student: Work, rng: Generator) -> None:
    for _ in range(3):
        gram, y = two_clouds(rng, 4)
        start = np.zeros(4), y, gram, 100.0, int(y.argmax()), int(y.argmin())
        assert np.allclose(as_array(student.smo_step(*start), (4,)), smo_step(*start), rtol=0.01)


@idea(
    "solve_dual",
    "In an easier check your multipliers were feasible, and reached most of the best dual "
    "objective. Does `kkt_violations` find your result here optimal, with its b?",
)
def climbs_most_of_the_way(student: Work, rng: Generator) -> None:
    reached = []
    for _ in range(4):
        gram, y = two_clouds(rng, 8)
        alpha, _ = as_feasible(student.solve_dual(gram, y, 2.0), y, 2.0)
        best, _ = solve_dual(gram, y, 2.0)
        reached.append(dual_objective(alpha, y, gram) / dual_objective(best, y, gram))
    assert np.mean(reached) >= 0.6


@idea(
    "hard_margin",
    "In an easier check, with a wide gap, your w pointed the right way. Are its length and b "
    "right, also for a narrow gap? How do you know that there is no gap at all?",
)
def points_across_the_widest_gap(student: Work, rng: Generator) -> None:
    """The best w lies along the first axis, until the points are turned."""
    X = np.array([[0.8, 0.5], [0.8, -0.5], [1.1, 1.5], [-0.8, 0], [-1, -1.2], [-1.1, -1.5]])
    y = np.repeat([1, -1], 3)
    for angle in (0.5, 2.0, 4.0):
        turn = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
        rows = rng.permutation(6)
        w = np.ravel(as_parts(student.hard_margin(X[rows] @ turn, y[rows]), "w", "b")[0])
        assert w @ turn[0] > 0.99 * np.linalg.norm(w)


@idea(
    "solve_svr",
    "In an easier check your multipliers were feasible, and reached most of the best dual "
    "objective. Does your result here meet all four KKT conditions, with its b?",
)
def pulls_most_of_the_way(student: Work, rng: Generator) -> None:
    reached = []
    for slope in (0.5, -0.6, 0.6):
        x = rng.permutation(np.linspace(-2, 2, 6))
        gram, targets = np.outer(x, x), slope * x + rng.normal(0, 0.05, 6)
        beta, _ = as_feasible_pulls(student.solve_svr(gram, targets, 1.0, 0.5), 6, 1.0)
        best, _ = solve_svr(gram, targets, 1.0, 0.5)
        found, due = (svr_dual_objective(each, targets, gram, 0.5) for each in (beta, best))
        reached.append(found / due)
    assert np.mean(reached) >= 0.6
