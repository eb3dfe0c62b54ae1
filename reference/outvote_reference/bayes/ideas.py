"""Easy checks for bayes. Code that passes one holds part of the idea, and keeps some credit."""

import numpy as np
from numpy.random import Generator

from outvote.checks import Work, as_array, idea

from .solution import naive_bayes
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
