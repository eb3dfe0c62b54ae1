"""Easy checks for trees. Code that passes one holds part of the idea, and keeps some credit."""

import numpy as np
from numpy.random import Generator

from outvote.checks import Work, idea

from .visible import as_number

STANDS_OUT = (
    "In an easier check you found several splits that leave each side pure. Which candidates do "
    "you try, and how do you score each?"
)
CUTS = (2, 3, 5, 7, 9, 10)


def shuffled_values(rng: Generator) -> np.ndarray:
    return rng.permutation(12) + 1.0


@idea("best_threshold", STANDS_OUT)
def finds_a_pure_split(student: Work, rng: Generator) -> None:
    for cut in CUTS:
        values = shuffled_values(rng)
        threshold = student.best_threshold(values, (values > cut).astype(int))
        assert cut <= as_number(threshold) <= cut + 1


@idea("best_attribute", STANDS_OUT)
def finds_a_pure_column(student: Work, rng: Generator) -> None:
    for column in (1, 0, 2, 1, 2, 0):
        X = np.column_stack([shuffled_values(rng) for _ in range(3)])
        y = (X[:, column] > 6).astype(int)
        assert as_number(student.best_attribute(X, y, np.zeros(3, bool))) == column


@idea("regression_threshold", STANDS_OUT)
def finds_a_step(student: Work, rng: Generator) -> None:
    for cut in CUTS:
        values = shuffled_values(rng)
        threshold = student.regression_threshold(values, np.where(values > cut, 9.0, 1.0))
        assert cut <= as_number(threshold) <= cut + 1
