"""Easy checks for kernels. Code that passes one holds part of the idea, and keeps some credit."""

import numpy as np
from numpy.random import Generator

from outvote.checks import Work, as_array, idea

from .solution import squared_distances


def on_a_rising_line(x: np.ndarray, y: np.ndarray) -> bool:
    return bool(np.corrcoef(x.ravel(), y.ravel())[0, 1] > 1 - 1e-6)


@idea(
    "polynomial_kernel",
    "In an easier check your entries were the right power of something that grows in step with "
    "a·b. What do you add to a·b, or multiply it by?",
)
def power_of_a_line(student: Work, rng: Generator) -> None:
    for degree in (2, 3):
        A, B = rng.uniform(0, 2, (2, 4, 3))
        gram = as_array(student.polynomial_kernel(A, B, degree), (4, 4))
        assert on_a_rising_line(A @ B.T, gram ** (1 / degree))


@idea(
    "gaussian_kernel",
    "In an easier check your entries fell off with the squared distance, as a Gaussian does. How "
    "does `width` enter your exponent?",
)
def gaussian_of_some_width(student: Work, rng: Generator) -> None:
    A, B = rng.uniform(0, 1, (2, 4, 3))
    gram = as_array(student.gaussian_kernel(A, B, 2.0), (4, 4))
    assert on_a_rising_line(squared_distances(A, B), -np.log(gram))
