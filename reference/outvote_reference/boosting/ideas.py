"""Easy checks for boosting. Code that passes one holds part of the idea, and keeps some credit."""

import numpy as np
from numpy.random import Generator

from outvote.checks import Work, as_array, as_parts, idea

from .solution import Predictor
from .visible import fitted_stump, looking_up, numbered_rows


@idea(
    "best_stump",
    "In an easier check you found the column and the threshold of several perfect stumps. Which "
    "stumps do you try, with which sign, and how do you weigh their mistakes?",
)
def finds_a_perfect_stump(student: Work, rng: Generator) -> None:
    for column, cut in [(1, 3), (0, 5), (2, 7), (1, 9), (2, 4), (0, 8)]:
        X = np.column_stack([rng.permutation(12) + 1.0 for _ in range(3)])
        y = np.where(X[:, column] > cut, 1, -1)
        feature, threshold, _ = fitted_stump(student, X, y, np.full(12, 1 / 12))
        assert feature == column and cut <= threshold <= cut + 1


@idea(
    "adaboost",
    "In an easier check you moved weight to the rows that were wrong, as AdaBoost does. Work two "
    "rounds by hand, and compare each ε, each α and the new weights.",
)
def moves_weight_to_mistakes(student: Work, rng: Generator) -> None:
    y, given = rng.choice([-1, 1], 10), []
    wrong = [rng.permutation(10) < 2, rng.permutation(10) < 1]

    def learner(X: object, labels: object, weights: np.ndarray) -> Predictor:
        given.append(np.ravel(weights))
        return looking_up(np.where(wrong[len(given) > 1], -y, y))

    _, alphas = as_parts(student.adaboost(learner, numbered_rows(10), y, 2), "predictors", "alphas")
    assert as_array(alphas, (None,))[0] > 0
    assert given[1][wrong[0]].min() > given[1][~wrong[0]].max() > 0
