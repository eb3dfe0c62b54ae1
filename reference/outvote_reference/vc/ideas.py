"""Easy checks for vc. Code that passes one holds part of the idea, and keeps some credit."""

import numpy as np
from numpy.random import Generator

from outvote.checks import Work, as_parts, idea


@idea(
    "separating_hyperplane",
    "In an easier check, with a wide gap through the origin, your hyperplanes separated the "
    "points. What if the gap is narrow or lies elsewhere, and how do you know that there is none?",
)
def separates_across_a_wide_gap(student: Work, rng: Generator) -> None:
    for along, across in [((1, 1), (1, -1)), ((1, -1), (1, 1)), ((1, 0), (0, -1))]:
        labels = rng.permutation(np.repeat([-1, 1], 4))
        # Each class trails along the gap, so the line between the means is not enough.
        steps = np.empty(8)
        steps[np.argsort(labels)] = [-3, 2, 5, 6, -2, 3, 4, 6]
        points = labels[:, None] * (np.outer(steps, along) + 2 * np.array(across))
        w, b = as_parts(student.separating_hyperplane(points, labels), "w", "b")
        assert np.all(labels * (points @ np.ravel(w) + b) > 0)
