"""Easy checks for linear. Code that passes one holds part of the idea, and keeps some credit."""

import numpy as np
from numpy.random import Generator

from outvote.checks import Work, as_parts, idea

from .solution import fit_logistic


@idea(
    "fit_logistic",
    "In an easier check, after many steps, your w pointed the right way. Compare the rest with the "
    "docstring: where you start, what each step does, and how many you take.",
)
def finds_the_direction(student: Work, rng: Generator) -> None:
    for weights in ([2, -1], [-1, 0.5, 2]):
        X = rng.normal(size=(40, len(weights)))
        y = np.where(X @ weights > rng.logistic(size=40), 1, -1)
        w = np.ravel(as_parts(student.fit_logistic(X, y, 0.1, 200), "w", "b")[0])
        best, _ = fit_logistic(X, y, 0.1, 200)
        assert w @ best > 0.97 * np.linalg.norm(w) * np.linalg.norm(best)
