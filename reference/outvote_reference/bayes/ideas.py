"""Easy checks for bayes. Code that passes one holds part of the idea, and keeps some credit."""

import numpy as np
from numpy.random import Generator

from outvote.checks import Work, as_array, idea

from .solution import log_conditionals, naive_bayes
from .visible import answers_of


@idea(
    "naive_bayes",
    "In an easier check, with two classes and large counts, your predictor was right. What do you "
    "do with small counts, with counts of 0, and with further classes and values?",
)
def right_with_large_counts(student: Work, rng: Generator) -> None:
    y = (rng.random(400) < 0.4).astype(int)
    chances = np.array([[0.2, 0.8, 0.3, 0.6], [0.8, 0.3, 0.6, 0.2]])
    X = (rng.random((400, 4)) < chances[y]).astype(int)
    rows = rng.permutation(np.unique(X, axis=0))
    found = as_array(answers_of(student.naive_bayes(X, y, 2, 2, 1.0), rows), (len(rows),))
    assert np.sum(found != naive_bayes(X, y, 2, 2)(rows)) <= 1


def as_chances(result: object, size: int) -> np.ndarray:
    """Return the numbers in a result as probabilities, whether or not it holds their logarithms."""
    values = as_array(np.ravel(np.asarray(result)), (size,))
    return np.exp(values) if values.max() <= 0 else values


@idea(
    "log_class_prior",
    "In an easier check, with two classes and large counts, you found about the right share for "
    "each. What do you do with small counts and with further classes, and what do you return?",
)
def finds_the_shares(student: Work, rng: Generator) -> None:
    for ones in (50, 130, 170):
        y = (rng.permutation(200) < ones).astype(int)
        found = as_chances(student.log_class_prior(y, 2, 1.0), 2)
        assert np.allclose(found, [1 - ones / 200, ones / 200], atol=0.03)


@idea(
    "log_conditionals",
    "In an easier check, with two classes and large counts, your table held about the right "
    "shares. Where does each belong, and in what form? What about small counts, or more values?",
)
def finds_the_shares_in_each_class(student: Work, rng: Generator) -> None:
    y = (rng.permutation(200) < 70).astype(int)
    X = (rng.random((200, 3)) < np.array([[0.1, 0.7, 0.4], [0.8, 0.9, 0.25]])[y]).astype(int)
    found = as_chances(student.log_conditionals(X, y, 2, 2, 1.0), 12)
    due = np.exp(log_conditionals(X, y, 2, 2, 1.0))
    assert np.allclose(np.sort(found), np.sort(due, axis=None), atol=0.04)
