"""Easy checks for bagging. Code that passes one holds part of the idea, and keeps some credit."""

from collections.abc import Callable
from itertools import product

import numpy as np
from numpy.random import Generator

from outvote.checks import Work, as_array, as_indices, idea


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
    "targets. Which rows and columns does the learner get, how many, and from which generator?",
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


@idea(
    "bagged_vote",
    "In an easier check, with two classes and five voters, you found each majority. What does your "
    "code do with more classes, and with any number of voters?",
)
def finds_the_majority(student: Work, rng: Generator) -> None:
    X = rng.permutation(list(product((0, 1), repeat=5)))
    voters = [lambda rows, j=j: np.asarray(rows)[:, j] for j in range(5)]
    found = as_array(np.ravel(student.bagged_vote(voters, X)), (32,))
    assert np.array_equal(found > 0, X.sum(axis=1) > 2)


@idea(
    "out_of_bag_error",
    "In an easier check, with two classes, your rate was right when the models that never saw a "
    "row all agreed. What if they disagree, if there are none, or if there are more classes?",
)
def asks_the_models_that_never_saw_it(student: Work, rng: Generator) -> None:
    for n_wrong in (2, 3, 6, 1):
        unseen = np.array([np.roll(np.arange(10) < 3, m) for m in range(10)])
        replicates = np.array([np.resize(np.flatnonzero(~rows), 10) for rows in unseen])
        y, wrong = rng.permutation(10) % 2, rng.permutation(10) < n_wrong
        predictions = np.where(unseen, y ^ wrong, rng.integers(2, size=(10, 10)))
        rate = as_array(student.out_of_bag_error(predictions, replicates, y), ())
        assert abs(rate - n_wrong / 10) < 0.02
