"""Easy checks for bagging. Code that passes one holds part of the idea, and keeps some credit."""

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
