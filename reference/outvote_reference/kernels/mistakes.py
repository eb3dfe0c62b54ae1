"""Wrong solutions that students really write, each with words that leave the fix to them."""

from collections import Counter
from itertools import combinations, combinations_with_replacement

import numpy as np

from outvote.checks import mistake

from .solution import (
    Labels,
    Matrix,
    Measure,
    Rows,
    Solver,
    Vector,
    cross_validate_kernel,
    gaussian_kernel,
    held_out_scores,
    is_valid_gram,
    polynomial_kernel,
    spectrum,
    spectrum_kernel,
    squared_distances,
)

IGNORES_B = "You compare A with itself. Which rows do the columns of the result stand for?"
NAN_ON_EQUAL_ROWS = (
    "You get nan where two rows are equal. Rounding can leave their squared distance just below 0. "
    "Do you take a square root of it, and do you need one?"
)


@mistake("linear_kernel", "You pair A's rows with B's columns. Where are B's examples?")
def no_transpose(A: Matrix, B: Matrix) -> Matrix:
    return A @ B


@mistake("linear_kernel", "You compare features with features. Which side needs the transpose?")
def wrong_transpose(A: Matrix, B: Matrix) -> Matrix:
    return A.T @ B


@mistake("linear_kernel", "You compare row i only with row i. Every pair of rows needs an entry.")
def matching_rows_only(A: Matrix, B: Matrix) -> Vector:
    return np.sum(A * B, axis=1)


@mistake(
    "linear_kernel",
    "You add 1, as the polynomial kernel does. Does the linear one?",
    credit="understanding",
)
def linear_plus_one(A: Matrix, B: Matrix) -> Matrix:
    return A @ B.T + 1


@mistake("linear_kernel", IGNORES_B, credit="understanding")
def linear_ignores_b(A: Matrix, B: Matrix) -> Matrix:
    return A @ A.T


@mistake(
    "polynomial_kernel",
    "The constant is missing. Without it, where are the lower degrees?",
    credit="understanding",
)
def homogeneous(A: Matrix, B: Matrix, degree: int) -> Matrix:
    return (A @ B.T) ** degree


@mistake(
    "polynomial_kernel",
    "You add the 1 after taking the power. Check the brackets.",
    credit="understanding",
)
def one_added_last(A: Matrix, B: Matrix, degree: int) -> Matrix:
    return (A @ B.T) ** degree + 1


@mistake(
    "polynomial_kernel",
    "Your power applies to the 1 alone. Check the brackets.",
    credit="understanding",
)
def power_of_one(A: Matrix, B: Matrix, degree: int) -> Matrix:
    return A @ B.T + 1


@mistake("polynomial_kernel", "You always square. What is `degree` for?", credit="promise")
def always_quadratic(A: Matrix, B: Matrix, degree: int) -> Matrix:
    return polynomial_kernel(A, B, 2)


@mistake("polynomial_kernel", "You multiply by the degree. How does Python write a power?")
def times_the_degree(A: Matrix, B: Matrix, degree: int) -> Matrix:
    return (A @ B.T + 1) * degree


@mistake("polynomial_kernel", "You multiply the matrix by itself. The power is of each entry.")
def power_of_the_matrix(A: Matrix, B: Matrix, degree: int) -> Matrix:
    return np.linalg.matrix_power(A @ B.T + 1, degree)


@mistake(
    "polynomial_kernel",
    "You divide a·b by d, as scikit-learn does. Does the lesson?",
    credit="form",
)
def scaled_by_dimension(A: Matrix, B: Matrix, degree: int) -> Matrix:
    return polynomial_kernel(A / A.shape[1], B, degree)


def monomials(A: Matrix, constant: float, single: float, mixed: float) -> Matrix:
    products = [mixed * u * v for u, v in combinations(A.T, 2)]
    return np.column_stack([np.full(len(A), constant), single * A, A**2, *products])


@mistake(
    "quadratic_features",
    "Your monomials have no coefficients. Which terms of the expanded square have a 2?",
    credit="understanding",
)
def no_coefficients(A: Matrix) -> Matrix:
    return monomials(A, 1, 1, 1)


@mistake(
    "quadratic_features",
    "Your terms of degree one have no coefficient. Which do they have in the expansion?",
    credit="understanding",
)
def single_terms_unscaled(A: Matrix) -> Matrix:
    return monomials(A, 1, 1, 2**0.5)


@mistake(
    "quadratic_features",
    "Both φ(a) and φ(b) have your factor 2. What factor does their product then have?",
    credit="understanding",
)
def two_for_root_two(A: Matrix) -> Matrix:
    return monomials(A, 1, 2, 2)


@mistake(
    "quadratic_features",
    "Each product is 1 too small. Which term has no feature in it?",
    credit="understanding",
)
def no_constant(A: Matrix) -> Matrix:
    return monomials(A, 0, 2**0.5, 2**0.5)


@mistake(
    "quadratic_features",
    "No column mixes two features. What does squaring a sum give?",
    credit="understanding",
)
def no_mixed_terms(A: Matrix) -> Matrix:
    return monomials(A, 1, 2**0.5, 0)


@mistake(
    "quadratic_features",
    "You count each mixed term once, with no coefficient. How often does the square hold it?",
    credit="understanding",
)
def mixed_terms_unscaled(A: Matrix) -> Matrix:
    return monomials(A, 1, 2**0.5, 1)


@mistake(
    "quadratic_features",
    "You count each mixed term twice. Are (i, j) and (j, i) both there?",
    credit="understanding",
)
def mixed_terms_twice(A: Matrix) -> Matrix:
    return monomials(A, 1, 2**0.5, 2)


@mistake(
    "quadratic_features",
    "Your squares have the factor √2 too. Do they have a 2 in the expansion?",
    credit="understanding",
)
def root_two_on_squares(A: Matrix) -> Matrix:
    products = [u * v for u, v in combinations_with_replacement(A.T, 2)]
    return np.column_stack([np.ones(len(A)), 2**0.5 * np.column_stack([A, *products])])


@mistake(
    "quadratic_features",
    "You assume two features, as in the lesson. What if there are d?",
    credit="promise",
)
def two_features_only(A: Matrix) -> Matrix:
    return monomials(A[:, [0, 1]], 1, 2**0.5, 2**0.5)


@mistake("dimension_quiz", "That counts degree 3 alone. What about the lower degrees?")
def top_degree_only() -> int:
    return 2_332_880


@mistake(
    "squared_distances",
    "These are the distances themselves. Which power is asked for?",
    credit="understanding",
)
def not_squared(A: Matrix, B: Matrix) -> Matrix:
    return np.sqrt(squared_distances(A, B))


@mistake(
    "squared_distances",
    "You subtract a·b once. How often is it in (a − b)·(a − b)?",
    credit="understanding",
)
def cross_term_once(A: Matrix, B: Matrix) -> Matrix:
    return squared_distances(A, B) + A @ B.T


@mistake(
    "squared_distances",
    "That is the squared length of a + b. Check the sign of a·b.",
    credit="understanding",
)
def cross_term_added(A: Matrix, B: Matrix) -> Matrix:
    return squared_distances(A, -B)


@mistake(
    "squared_distances",
    "You add the differences and then square, so they can cancel.",
    credit="understanding",
)
def square_of_the_sum(A: Matrix, B: Matrix) -> Matrix:
    return np.subtract.outer(A.sum(axis=1), B.sum(axis=1)) ** 2


@mistake(
    "squared_distances",
    "You add the squared lengths of A and of B along the same axis. Which set belongs to the rows "
    "of the result?",
    credit="understanding",
)
def lengths_not_broadcast(A: Matrix, B: Matrix) -> Matrix:
    return np.sum(A**2, axis=1) + np.sum(B**2, axis=1) - 2 * A @ B.T


@mistake("squared_distances", NAN_ON_EQUAL_ROWS, by_symptom=True)
def squares_a_root(A: Matrix, B: Matrix) -> Matrix:
    return np.sqrt(np.sum(A**2, axis=1)[:, None] + np.sum(B**2, axis=1) - 2 * A @ B.T) ** 2


@mistake("gaussian_kernel", NAN_ON_EQUAL_ROWS, by_symptom=True)
def root_of_a_rounding_error(A: Matrix, B: Matrix, width: float) -> Matrix:
    return np.exp(-squares_a_root(A, B) / width)


@mistake(
    "gaussian_kernel",
    "You divide by 2·width², as for a standard deviation. See the formula.",
    credit="form",
)
def width_as_deviation(A: Matrix, B: Matrix, width: float) -> Matrix:
    return gaussian_kernel(A, B, 2 * width**2)


@mistake(
    "gaussian_kernel",
    "You square the width. Here it is on the scale of a squared distance.",
    credit="form",
)
def width_squared(A: Matrix, B: Matrix, width: float) -> Matrix:
    return gaussian_kernel(A, B, width**2)


@mistake(
    "gaussian_kernel",
    "You divide by twice the width. Is there a 2 in this lesson's formula?",
    credit="form",
)
def width_doubled(A: Matrix, B: Matrix, width: float) -> Matrix:
    return gaussian_kernel(A, B, 2 * width)


@mistake(
    "gaussian_kernel",
    "You multiply by the width, as by γ. Should a wider kernel decay faster?",
    credit="form",
)
def width_as_gamma(A: Matrix, B: Matrix, width: float) -> Matrix:
    return gaussian_kernel(A, B, 1 / width)


@mistake(
    "gaussian_kernel",
    "Your kernel grows with distance. Check the exponent's sign.",
    credit="understanding",
)
def grows_with_distance(A: Matrix, B: Matrix, width: float) -> Matrix:
    return np.exp(squared_distances(A, B) / width)


@mistake(
    "gaussian_kernel",
    "You use the plain distance. Which power of it is in the exponent?",
    credit="understanding",
)
def distance_not_squared(A: Matrix, B: Matrix, width: float) -> Matrix:
    return np.exp(-np.sqrt(squared_distances(A, B)) / width)


@mistake(
    "gaussian_kernel", "You square a distance that is squared already.", credit="understanding"
)
def distance_squared_twice(A: Matrix, B: Matrix, width: float) -> Matrix:
    return np.exp(-(squared_distances(A, B) ** 2) / width)


@mistake(
    "gaussian_kernel",
    "You divide after the exponential. What should equal rows get?",
    credit="understanding",
)
def width_outside(A: Matrix, B: Matrix, width: float) -> Matrix:
    return gaussian_kernel(A, B, 1) / width


@mistake("gaussian_kernel", IGNORES_B, credit="understanding")
def gaussian_ignores_b(A: Matrix, B: Matrix, width: float) -> Matrix:
    return gaussian_kernel(A, A, width)


@mistake("width_quiz", "How far is an example from itself?")
def forgets_the_diagonal() -> str:
    return "a"


@mistake(
    "cosine_normalise",
    "You divide by squared lengths. What does the diagonal hold?",
    credit="understanding",
)
def no_square_root(gram: Matrix) -> Matrix:
    return gram / np.outer(np.diag(gram), np.diag(gram))


@mistake(
    "cosine_normalise",
    "You use one example's length twice. Is your result symmetric?",
    credit="understanding",
)
def one_length_twice(gram: Matrix) -> Matrix:
    return gram / np.diag(gram)


@mistake("cosine_normalise", "You scale the matrix's rows to length 1. Is a row the same as φ(x)?")
def rows_to_unit_length(gram: Matrix) -> Matrix:
    return gram / np.linalg.norm(gram, axis=1, keepdims=True)


@mistake(
    "cosine_normalise",
    "You overwrite the diagonal while later entries still need it.",
    credit="promise",
)
def normalises_in_place(gram: Matrix) -> Matrix:
    for i, j in np.ndindex(gram.shape):
        gram[i, j] /= np.sqrt(gram[i, i] * gram[j, j])
    return gram


@mistake("is_valid_gram", "You accept a matrix that is not symmetric. Can a·b differ from b·a?")
def ignores_symmetry(matrix: Matrix) -> bool:
    return is_valid_gram((matrix + matrix.T) / 2)


@mistake(
    "is_valid_gram", "You accept every symmetric matrix here. What must hold for its eigenvalues?"
)
def symmetry_is_enough(matrix: Matrix) -> bool:
    return np.allclose(matrix, matrix.T)


@mistake("is_valid_gram", "You look at the signs of the entries. Can a dot product be negative?")
def entries_not_negative(matrix: Matrix) -> bool:
    return bool(np.allclose(matrix, matrix.T) and np.all(matrix >= 0))


@mistake(
    "is_valid_gram",
    "You test the determinant. What do two negative eigenvalues do to it?",
    credit="understanding",
)
def determinant_not_negative(matrix: Matrix) -> bool:
    return bool(np.allclose(matrix, matrix.T) and np.linalg.det(matrix) > -1e-8)


ZERO_IS_ALLOWED = "You reject an eigenvalue that is zero, or zero but for rounding. Is it allowed?"


@mistake("is_valid_gram", ZERO_IS_ALLOWED)
def must_be_definite(matrix: Matrix) -> bool:
    return bool(is_valid_gram(matrix) and np.linalg.eigvalsh(matrix).min() > 1e-8)


@mistake("is_valid_gram", ZERO_IS_ALLOWED)
def no_room_for_rounding(matrix: Matrix) -> bool:
    return bool(is_valid_gram(matrix) and np.linalg.eigvalsh(matrix).min() >= 0)


@mistake("spectrum", "You miss the last word. Where does it start?", credit="form")
def misses_the_last_word(sequence: str, k: int) -> dict[str, int]:
    return spectrum(sequence[:-1], k)


@mistake(
    "spectrum",
    "Your window runs off the end, and yields words of fewer than k letters.",
    credit="form",
)
def runs_off_the_end(sequence: str, k: int) -> dict[str, int]:
    return Counter(sequence[i : i + k] for i in range(len(sequence)))


@mistake(
    "spectrum", "Your window jumps k letters at a time. May words overlap?", credit="understanding"
)
def chops_into_words(sequence: str, k: int) -> dict[str, int]:
    return Counter(sequence[i : i + k] for i in range(0, len(sequence) - k + 1, k))


@mistake(
    "spectrum",
    "You skip a word's overlaps with itself, as str.count does. Try AA in AAA.",
    credit="promise",
)
def counts_without_overlaps(sequence: str, k: int) -> dict[str, int]:
    return {word: sequence.count(word) for word in spectrum(sequence, k)}


@mistake(
    "spectrum",
    "Every word gets 1 from you. What happens when you meet it again?",
    credit="understanding",
)
def presence_only(sequence: str, k: int) -> dict[str, int]:
    return dict.fromkeys(spectrum(sequence, k), 1)


@mistake(
    "spectrum_kernel",
    "You count the shared words, but not how often each occurs.",
    credit="understanding",
)
def shared_words(A: list[str], B: list[str], k: int) -> list[list[int]]:
    return [[len(spectrum(a, k).keys() & spectrum(b, k).keys()) for b in B] for a in A]


@mistake(
    "spectrum_kernel",
    "You take the smaller of two counts. What does a dot product do?",
    credit="understanding",
)
def smaller_count(A: list[str], B: list[str], k: int) -> list[list[int]]:
    return [[(Counter(spectrum(a, k)) & Counter(spectrum(b, k))).total() for b in B] for a in A]


@mistake(
    "spectrum_kernel",
    "You multiply the counts in the order that they come. Do both belong to the same word?",
)
def counts_not_matched(A: list[str], B: list[str], k: int) -> list[list[int]]:
    left, right = ([spectrum(text, k).values() for text in texts] for texts in (A, B))
    return [[sum(m * n for m, n in zip(a, b, strict=False)) for b in right] for a in left]


@mistake(
    "spectrum_kernel",
    "You match words only at the same position. Does a spectrum record positions?",
)
def same_position_only(A: list[str], B: list[str], k: int) -> list[list[int]]:
    return [
        [sum(a[i : i + k] == b[i : i + k] for i in range(len(a) - k + 1)) for b in B] for a in A
    ]


@mistake(
    "spectrum_kernel",
    "You miss the last word of each sequence. Where does it start?",
    credit="form",
)
def kernel_misses_the_last_word(A: list[str], B: list[str], k: int) -> Matrix:
    return spectrum_kernel([a[:-1] for a in A], [b[:-1] for b in B], k)


@mistake(
    "held_out_scores",
    "You train on the examples that you then score. What would such a score say about new data?",
    by_symptom=True,
)
def trains_on_everything(
    solver: Solver, gram: Matrix, y: Labels, C: float, held_out: Rows
) -> Vector:
    alpha, b = solver(gram, y, C)
    return gram[held_out] @ (alpha * y) + b


def training_parts(
    solver: Solver, gram: Matrix, y: Labels, C: float, held_out: Rows
) -> tuple[Matrix, Vector, Labels, float]:
    train = np.delete(np.arange(len(y)), held_out)
    alpha, b = solver(gram[train][:, train], y[train], C)
    return gram[held_out][:, train], alpha, y[train], b


@mistake(
    "held_out_scores",
    "Your scores leave out the training labels, so a negative example counts as a positive one.",
    credit="understanding",
)
def scores_without_labels(
    solver: Solver, gram: Matrix, y: Labels, C: float, held_out: Rows
) -> Vector:
    block, alpha, _, b = training_parts(solver, gram, y, C, held_out)
    return block @ alpha + b


@mistake(
    "held_out_scores",
    "Your scores leave out the bias b that the solver returns.",
    credit="understanding",
)
def scores_without_bias(
    solver: Solver, gram: Matrix, y: Labels, C: float, held_out: Rows
) -> Vector:
    block, alpha, labels, _ = training_parts(solver, gram, y, C, held_out)
    return block @ (alpha * labels)


@mistake(
    "held_out_scores",
    "You return labels. What does an AUC need in order to rank examples?",
    credit="understanding",
)
def labels_for_scores(solver: Solver, gram: Matrix, y: Labels, C: float, held_out: Rows) -> Vector:
    return np.sign(held_out_scores(solver, gram, y, C, held_out))


@mistake(
    "held_out_scores",
    "Your scores are in increasing order of index, as a mask gives them. `held_out` may be in any "
    "order.",
    credit="form",
)
def in_order_of_index(solver: Solver, gram: Matrix, y: Labels, C: float, held_out: Rows) -> Vector:
    return held_out_scores(solver, gram, y, C, np.sort(held_out))


@mistake("held_out_scores", "Two index arrays at once pick single entries. You need a whole block.")
def diagonal_for_block(solver: Solver, gram: Matrix, y: Labels, C: float, held_out: Rows) -> Vector:
    train = np.delete(np.arange(len(y)), held_out)
    return solver(gram[train, train], y[train], C)[0]


@mistake(
    "cross_validate_kernel",
    "You return the mean. One number for each fold is asked for.",
    credit="promise",
)
def mean_of_the_folds(
    solver: Solver, measure: Measure, gram: Matrix, y: Labels, C: float, folds: list[Rows]
) -> float:
    return cross_validate_kernel(solver, measure, gram, y, C, folds).mean()


@mistake(
    "cross_validate_kernel",
    "You measure predicted labels. What does the measure take?",
    credit="understanding",
)
def measures_the_signs(
    solver: Solver, measure: Measure, gram: Matrix, y: Labels, C: float, folds: list[Rows]
) -> list[float]:
    return [measure(y[f] == 1, np.sign(held_out_scores(solver, gram, y, C, f))) for f in folds]


@mistake(
    "cross_validate_kernel",
    "Your truth is True for both classes. Is −1 false in Python?",
    credit="promise",
)
def minus_one_is_true(
    solver: Solver, measure: Measure, gram: Matrix, y: Labels, C: float, folds: list[Rows]
) -> list[float]:
    return [measure(y[f].astype(bool), held_out_scores(solver, gram, y, C, f)) for f in folds]


@mistake(
    "cross_validate_kernel",
    "The measure raises an error on what you give it. Is your `truth` an array of booleans?",
)
def labels_for_truth(
    solver: Solver, measure: Measure, gram: Matrix, y: Labels, C: float, folds: list[Rows]
) -> list[float]:
    labels: np.ndarray = y
    return [measure(labels[f], held_out_scores(solver, gram, y, C, f)) for f in folds]


@mistake("cross_validate_kernel", "You train once, on every example. What must each fold not see?")
def one_model_for_all_folds(
    solver: Solver, measure: Measure, gram: Matrix, y: Labels, C: float, folds: list[Rows]
) -> list[float]:
    alpha, b = solver(gram, y, C)
    return [measure(y[f] == 1, gram[f] @ (alpha * y) + b) for f in folds]
