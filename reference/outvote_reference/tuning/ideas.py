"""Easy checks for tuning. Code that passes one holds part of the idea, and keeps some credit."""

import numpy as np
from numpy.random import Generator

from outvote.checks import Work, as_array, as_indices, as_parts, idea

from .solution import Learner, Predictor, fit_ridge, standardise


@idea(
    "fit_ridge",
    "In an easier check, with standardised features and a small penalty, your w was about right. "
    "Does your method reach the exact minimum on any features, with an unpenalised bias?",
)
def near_on_standardised_rows(student: Work, rng: Generator) -> None:
    for weights in ([2, -1], [-1, 3, 1]):
        X = rng.normal(size=(20, len(weights)))
        X = standardise(X, X)
        y = X @ weights + rng.normal(1, 0.3, 20)
        w, _ = as_parts(student.fit_ridge(X, y, 1.0), "w", "b")
        best, _ = fit_ridge(X, y, 1.0)
        assert np.linalg.norm(np.ravel(w) - best) <= 0.15 * np.linalg.norm(best)


@idea(
    "three_way_split",
    "In an easier check you kept two random sets of rows apart from the training rows. How large "
    "must each set be, how often does each row occur, and from which generator do you draw?",
)
def keeps_two_sets_apart(student: Work, rng: Generator) -> None:
    parts = as_parts(student.three_way_split(200, 40, 40, rng), "training", "validation", "test")
    sets = (set(as_indices(np.ravel(part), (None,), 201)) for part in parts)
    first, second, training = sorted(sets, key=len)
    assert len(training) >= 90 and not training & (first | second)
    assert len(first - second) >= 15
    assert all(np.unique(np.diff(sorted(rows))).size > 2 for rows in (first, second))


Rounds = list[tuple[set[int], set[int]]]  # the rows that each predictor trained on, and was asked


def numbered(n: int) -> tuple[np.ndarray, np.ndarray]:
    """Return rows that hold their own number, which is also their target."""
    return np.tile(np.arange(n * 1.0)[:, None], 2), np.arange(n * 1.0)


def watched(rounds: Rounds, miss: float) -> Learner:
    """Return a learner that notes its rounds, and is off by less the more rows it has.

    A larger `miss` makes it worse on new rows, but better on those that it trained on.
    """

    def learner(X: np.ndarray, y: np.ndarray) -> Predictor:
        seen, asked = np.asarray(X, int)[:, 0], set[int]()
        assert np.array_equal(seen, np.ravel(y))
        rounds.append((set(seen), asked))

        def predict(rows: np.ndarray) -> np.ndarray:
            numbers = np.asarray(rows, int)[:, 0]
            asked.update(numbers)
            return numbers + np.where(np.isin(numbers, seen), 1000 / miss, miss) / len(seen)

        return predict

    return learner


def squared_loss(y: np.ndarray, predicted: np.ndarray) -> float:
    return float(np.mean((np.ravel(y) - np.ravel(predicted)) ** 2))


@idea(
    "grid_search",
    "In an easier check you tested on rows that were held out, fold by fold, and chose the best "
    "learner. Which rows make up each fold, and how do its losses become the number you return?",
)
def chooses_on_held_out_rows(student: Work, rng: Generator) -> None:
    for misses in ([20, 10, 30], [30, 20, 10]):
        rounds: Rounds = []
        learners = [watched(rounds, miss) for miss in misses]
        result = student.grid_search(learners, squared_loss, *numbered(20), 5)
        best = result[0] if isinstance(result, list | tuple) else result
        assert as_array(best, ()) == np.argmin(misses)
        tested = {frozenset(seen) for seen, asked in rounds if asked - seen}
        assert len(tested) >= 3 and min(map(len, tested)) > 10


@idea(
    "learning_curve",
    "In an easier check you trained afresh for each size, and your losses followed. Which rows do "
    "you train on, and on which rows, with which loss, do you measure each curve?",
)
def trains_for_each_size(student: Work, rng: Generator) -> None:
    (X, y), sizes = numbered(50), [10, 20, 40]
    rounds: Rounds = []
    data = X[:40], y[:40], X[40:], y[40:]
    result = student.learning_curve(watched(rounds, 40), squared_loss, *data, sizes)
    validated = [len(seen) for seen, asked in rounds if max(seen) < 40 <= max(asked, default=0)]
    assert len(set(validated)) >= 3
    curves = np.array(result, float, ndmin=2)
    assert any(len(curve) == 3 and np.all(np.diff(curve) < 0) for curve in [*curves, *curves.T])
