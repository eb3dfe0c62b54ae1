"""Easy checks for validation. Code that passes one holds part of the idea, and keeps credit."""

import numpy as np
from numpy.random import Generator

from outvote.checks import Work, as_array, as_indices, idea

from .solution import Predictor


def even_folds(result: object, n: int) -> list[np.ndarray]:
    """Return five or ten folds of about one size, which between them hold most of the rows."""
    assert isinstance(result, list | tuple | np.ndarray)
    folds = [as_indices(np.ravel(fold), (None,), n + 1) for fold in result if len(fold)]
    assert len(folds) in (5, 10) and len(set(np.concatenate(folds))) >= 0.9 * n
    assert all(0.4 * n < len(fold) * len(folds) < 1.6 * n for fold in folds)
    return folds


@idea(
    "k_folds",
    "In an easier check you spread most of the rows over folds of about one size. How many folds "
    "are due, how often does each row occur, and what decides where it goes?",
)
def spreads_the_rows(student: Work, rng: Generator) -> None:
    for n in (300, 400):
        even_folds(student.k_folds(n, 5, rng), n)


@idea(
    "stratified_folds",
    "In an easier check, with two classes and round counts, each fold got an even share of each "
    "class. What happens with more classes or with rows left over, and what decides a row's fold?",
)
def divides_each_class(student: Work, rng: Generator) -> None:
    for ones in (30, 40, 60, 70):
        y = (rng.permutation(100) < ones).astype(int)
        folds = even_folds(student.stratified_folds(y, 5, rng), 100)
        counts = [np.bincount(y[fold], minlength=2) for fold in folds]
        assert np.min(counts) > 0 and np.ptp(counts, axis=0).max() <= 1


@idea(
    "cross_validate",
    "In an easier check, with folds of one size, you tested each predictor on the rows that it had "
    "not trained on. Which folds do you use, and what do you report for each?",
)
def holds_out_each_fold(student: Work, rng: Generator) -> None:
    X, y = np.tile(np.arange(20.0)[:, None], 2), rng.permutation(20) % 2
    rounds: list[tuple[set[int], set[int]]] = []

    def learner(rows: np.ndarray, classes: np.ndarray) -> Predictor:
        seen, asked = np.asarray(rows, int)[:, 0], set[int]()
        assert np.array_equal(y[seen], np.ravel(classes))
        rounds.append((set(seen), asked))

        def predict(new_rows: np.ndarray) -> np.ndarray:
            numbers = np.asarray(new_rows, int)[:, 0]
            asked.update(numbers)
            return np.where(np.isin(numbers, seen), y[numbers], 1 - y[numbers])

        return predict

    result = student.cross_validate(learner, X, y, np.split(rng.permutation(20), 5))
    errors = as_array(np.ravel(result), (None,))
    assert np.isfinite(errors).all()
    assert len({frozenset(seen) for seen, _ in rounds}) >= 4
    assert all(10 < len(seen) < len(seen | asked) for seen, asked in rounds)
    if any(seen & asked for seen, asked in rounds):  # then only the held-out answers may count
        assert np.allclose(errors, 1)
