"""Easy checks for bagging. Code that passes one holds part of the idea, and keeps some credit."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from outvote.checks import Work, as_indices, idea


@idea(
    "bootstrap_indices",
    "In an easier check you did draw row numbers with replacement. How many draws are due, from "
    "which rows, and from which generator?",
)
def draws_with_replacement(student: Work, rng: Generator) -> None:
    first, second = (
        as_indices(np.ravel(student.bootstrap_indices(300, each)), (None,), 300)
        for each in rng.spawn(2)
    )
    assert 100 < len(set(first)) < 0.85 * len(first) and first.max() > 270
    assert set(first) != set(second)


@idea(
    "bag",
    "In an easier check you fitted each model to a random sample of its own, with the right "
    "targets. How many rows does each sample have, and from which generator are they drawn?",
)
def fits_each_model_to_a_sample(student: Work, rng: Generator) -> None:
    X, samples = np.tile(np.arange(60.0)[:, None], 3), []

    def learner(rows: np.ndarray, targets: np.ndarray) -> Callable[[np.ndarray], np.ndarray]:
        samples.append((np.asarray(rows)[:, 0], np.ravel(targets)))
        return lambda new_rows: np.zeros(len(new_rows))

    assert all(map(callable, student.bag(learner, X, 2 * X[:, 0], 10, rng)))
    assert len({frozenset(rows) for rows, _ in samples}) == 10
    assert all(np.array_equal(2 * rows, targets) for rows, targets in samples)
    assert any(len(set(rows)) < len(rows) for rows, _ in samples)
