"""Easy checks for forests. Code that passes one holds part of the idea, and keeps some credit."""

import numpy as np
from numpy.random import Generator

from outvote.checks import Work, as_array, as_indices, as_parts, idea

from .solution import Predictor, predict_tree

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


@idea(
    "random_split",
    "In an easier check your column changed from call to call, and each split left its sides pure. "
    "How many columns do you draw, from which ones, how, and from which generator?",
)
def splits_on_changing_columns(student: Work, rng: Generator) -> None:
    x, columns = rng.permutation(8) + 1.0, set()
    X, y = x[:, None] + [0, 10, 20, 30], (x > 2).astype(int)
    for each in rng.spawn(20):
        split = student.random_split(X, y, 2, each)
        column, threshold = (as_array(part, ()) for part in as_parts(split, "column", "threshold"))
        assert 2 <= threshold - 10 * column <= 3
        columns.add(int(column))
    assert len(columns) > 1


@idea(
    "random_forest",
    "In an easier check each of your trees fitted a sample of its own. How many trees and rows are "
    "due, how does each node choose its split, and from which generator do you draw?",
)
def grows_each_tree_on_a_sample(student: Work, rng: Generator) -> None:
    X, y = np.column_stack([rng.permutation(16) + 1.0 for _ in range(3)]), np.arange(16) % 2
    trees, replicates = as_parts(student.random_forest(X, y, 5, 1, rng), "trees", "replicates")
    samples = [as_indices(np.ravel(rows), (None,), 16) for rows in replicates]
    right = [predict_tree(tree, X) == y for tree in trees]
    assert len(right) == len(samples) and len({frozenset(rows) for rows in samples}) >= 3
    assert all(
        len(rows) >= 8 and fits[rows].all() for fits, rows in zip(right, samples, strict=True)
    )
    assert not np.all(right)


@idea(
    "permutation_importance",
    "In an easier check you mixed up the column that the predictor uses, and it stood out from one "
    "that is not used. Which tables does `predict` get, how many, and what do you compare?",
)
def finds_the_column_in_use(student: Work, rng: Generator) -> None:
    def stands_out(used: int) -> bool:
        X, given = np.column_stack([rng.permutation(60) + 1.0 for _ in range(3)]), []

        def predict(rows: np.ndarray) -> np.ndarray:
            given.append(np.array(rows)[:, used])
            return (given[-1] > 30).astype(int)

        values, y = X[:, used].copy(), (X[:, used] > 30).astype(int)
        rises = as_array(np.ravel(student.permutation_importance(predict, X, y, 5, rng)), (3,))
        moved = [set(column) for column in given if not np.array_equal(column, values)]
        mixed = any(len(column) > 20 and column <= set(values) for column in moved)
        return mixed and bool(abs(rises[used] - rises[0]) > 0.2)

    assert stands_out(1) and stands_out(2)
