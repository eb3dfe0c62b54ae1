"""Easy checks for svm. Code that passes one holds part of the idea, and keeps some credit."""

import numpy as np
from numpy.random import Generator

from outvote.checks import Work, as_array, idea

from .solution import dual_objective, smo_step, solve_dual
from .visible import Array, as_feasible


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
