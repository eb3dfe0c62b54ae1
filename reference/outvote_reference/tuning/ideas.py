"""Easy checks for tuning. Code that passes one holds part of the idea, and keeps some credit."""

import numpy as np
from numpy.random import Generator

from outvote.checks import Work, as_parts, idea

from .solution import fit_ridge, standardise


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
