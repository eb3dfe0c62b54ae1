"""Easy checks for forests. Code that passes one holds part of the idea, and keeps some credit."""

import numpy as np
from numpy.random import Generator

from outvote.checks import Work, as_array, as_parts, idea

from .solution import Predictor

ADDS_UP = (
    "In an easier check your models added up to a good fit. But each round must be the one in the "
    "docstring. Work one by hand: the start, the learner's targets, the step, and what you "
    "return."
)


@idea(
    "best_split",
    "In an easier check you found several splits that leave each side pure. Which columns and "
    "thresholds do you try, and how do you score each?",
)
def finds_a_pure_split(student: Work, rng: Generator) -> None:
    for column, cut in [(1, 2), (0, 5), (2, 7), (1, 9), (2, 3), (0, 10)]:
        X = np.column_stack([rng.permutation(12) + 1.0 for _ in range(3)])
        split = student.best_split(X, (X[:, column] > cut).astype(int), np.arange(3))
        found, threshold = (as_array(part, ()) for part in as_parts(split, "column", "threshold"))
        assert found == column and cut <= threshold <= cut + 1


def stump(X: np.ndarray, y: np.ndarray) -> Predictor:
    """Fit one step to the first column, by least squares."""
    x, y = np.asarray(X)[:, 0], np.ravel(y)

    def step(at: float) -> Predictor:
        low, high = y[x <= at].mean(), y[x > at].mean()
        return lambda rows: np.where(np.asarray(rows)[:, 0] <= at, low, high)

    return min(map(step, np.unique(x)[:-1]), key=lambda model: np.sum((model(X) - y) ** 2))


def bump(rng: Generator) -> tuple[np.ndarray, np.ndarray]:
    """Draw rows whose class is 1 in the middle only, which no single step can fit."""
    x = rng.permutation(12)
    return x[:, None] * 1.0, ((x > 3) & (x < 8)).astype(int)


def answers_of(predictor: object, X: np.ndarray) -> np.ndarray:
    assert callable(predictor)
    return np.ravel(predictor(X))


@idea("boost_squared", ADDS_UP)
def fits_a_bump(student: Work, rng: Generator) -> None:
    X, y = bump(rng)
    errors = answers_of(student.boost_squared(stump, X, 4.0 * y, 20, 0.5), X) - 4 * y
    assert errors.std() < 0.5


@idea("boost_logistic", ADDS_UP)
def separates_a_bump(student: Work, rng: Generator) -> None:
    X, y = bump(rng)
    assert np.array_equal(answers_of(student.boost_logistic(stump, X, y, 20, 1.0), X) > 0.5, y)
