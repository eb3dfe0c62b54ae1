"""Likely wrong solutions, each with words that leave the fix to the student."""

import math

import numpy as np
from numpy.random import Generator

from outvote.checks import mistake

from .solution import (
    Ints,
    Learner,
    Loss,
    Matrix,
    Predictor,
    Vector,
    fit_ridge,
    grid_search,
    learning_curve,
    log_loss,
    nested_cv,
    positive_probability,
    reliability,
    standardise,
    three_way_split,
)

Split = tuple[Ints, Ints, Ints]
Pair = tuple[Vector, float]
Bins = tuple[Ints, Vector, Vector]
Curves = tuple[Vector, Vector]
Search = tuple[int, Vector]
Learners = list[Learner]

UNSCALED = (
    "New rows reach the predictor in their original units. Do you standardise them, with the "
    "training rows as they were before scaling?"
)
LOSS_REVERSED = (
    "You give the loss the predictions first. In which order does it take its arguments?"
)


@mistake(
    "three_way_split",
    "A row is used more than once, so held-out rows can leak into training. How can one shuffle "
    "give all three sets?",
    by_symptom=True,
)
def separate_draws(n: int, n_valid: int, n_test: int, rng: Generator) -> list[Ints]:
    return [rng.permutation(n)[:size] for size in (n - n_valid - n_test, n_valid, n_test)]


@mistake("three_way_split", "Some rows are in no set. Where does each slice end?", by_symptom=True)
def loses_a_row(n: int, n_valid: int, n_test: int, rng: Generator) -> Split:
    training, validation, test = three_way_split(n, n_valid, n_test, rng)
    return training, validation, test[:-1]


@mistake(
    "three_way_split",
    "Your second set has the size of the test set. In which order are the sets returned?",
    credit="form",
)
def sets_in_another_order(n: int, n_valid: int, n_test: int, rng: Generator) -> Split:
    return three_way_split(n, n_test, n_valid, rng)


@mistake(
    "three_way_split",
    "A set stays the same when the generator changes. Do you shuffle all the rows with `rng`, "
    "before you cut?",
    by_symptom=True,
)
def never_shuffles(n: int, n_valid: int, n_test: int, rng: Generator) -> list[Ints]:
    return np.split(np.arange(n), [n - n_valid - n_test, n - n_test])


@mistake(
    "three_way_split",
    "Some of your randomness does not come from `rng`, so your split cannot be repeated.",
    by_symptom=True,
)
def split_from_elsewhere(n: int, n_valid: int, n_test: int, rng: Generator) -> Split:
    return three_way_split(n, n_valid, n_test, np.random.default_rng())


def or_one(deviations: Vector) -> Vector:
    return np.where(deviations == 0, 1, deviations)


@mistake("standardise", "You use the means and deviations of `X` itself. What is `X_train` for?")
def own_statistics(X_train: Matrix, X: Matrix) -> Matrix:
    return standardise(X, X)


@mistake(
    "standardise",
    "Your means and deviations come from both arrays together. That is a leak: which rows may "
    "affect the scaling?",
)
def pooled_statistics(X_train: Matrix, X: Matrix) -> Matrix:
    return standardise(np.vstack([X_train, X]), X)


@mistake(
    "standardise",
    "You use one mean and one deviation for the whole table. Check the axis.",
    credit="understanding",
)
def one_scale_for_all(X_train: Matrix, X: Matrix) -> Matrix:
    return (X - X_train.mean()) / or_one(X_train.std())


@mistake(
    "standardise",
    "You divide by the variance. Which units does that leave?",
    credit="understanding",
)
def divides_by_variance(X_train: Matrix, X: Matrix) -> Matrix:
    return (X - X_train.mean(axis=0)) / or_one(X_train.var(axis=0))


@mistake(
    "standardise",
    "Your variance divides by N − 1, as pandas does. What does the docstring ask for?",
    credit="form",
)
def sample_deviation(X_train: Matrix, X: Matrix) -> Matrix:
    deviations = np.nan_to_num(X_train.std(axis=0, ddof=1))
    return (X - X_train.mean(axis=0)) / or_one(deviations)


@mistake("standardise", "You divide a constant column by 0. What should happen to that column?")
def divides_by_zero(X_train: Matrix, X: Matrix) -> Matrix:
    return (X - X_train.mean(axis=0)) / X_train.std(axis=0)


@mistake(
    "standardise", "You set a constant column to 0. What if a new row has another value there?"
)
def zeroes_constant_columns(X_train: Matrix, X: Matrix) -> Matrix:
    return standardise(X_train, X) * (X_train.std(axis=0) > 0)


@mistake(
    "standardise",
    "You divide a constant column by a tiny number, so a new value there becomes huge. What "
    "should happen to that column?",
)
def divides_by_epsilon(X_train: Matrix, X: Matrix) -> Matrix:
    return (X - X_train.mean(axis=0)) / (X_train.std(axis=0) + 1e-8)


@mistake("with_scaling", UNSCALED)
def scales_training_only(learner: Learner) -> Learner:
    return lambda X, y: learner(standardise(X, X), y)


@mistake(
    "with_scaling",
    "You scale the new rows with their own means and deviations. Then a row's prediction depends "
    "on the other test rows. Which rows should set the scale?",
)
def rescales_each_batch(learner: Learner) -> Learner:
    return lambda X, y: lambda rows: learner(standardise(X, X), y)(standardise(rows, rows))


@mistake("with_scaling", UNSCALED)
def overwrites_the_rows(learner: Learner) -> Learner:
    def learn(X: Matrix, y: Vector) -> Predictor:
        X = standardise(X, X)
        return lambda rows: learner(X, y)(standardise(X, rows))

    return learn


@mistake("with_scaling", "The learner is trained on unscaled rows, but predicts on scaled ones.")
def scales_new_rows_only(learner: Learner) -> Learner:
    return lambda X, y: lambda rows: learner(X, y)(standardise(X, rows))


@mistake(
    "with_scaling",
    "Training again changes an earlier predictor. Where do you keep each training's own scale?",
)
def shares_the_scale(learner: Learner) -> Learner:
    latest = {}

    def learn(X: Matrix, y: Vector) -> Predictor:
        latest["X"], predict = X, learner(standardise(X, X), y)
        return lambda rows: predict(standardise(latest["X"], rows))

    return learn


def ridge_weights(X: Matrix, y: Vector, penalty: float) -> Vector:
    return np.asarray(np.linalg.solve(X.T @ X + penalty * np.eye(X.shape[1]), X.T @ y), float)


@mistake(
    "fit_ridge",
    "You penalise the bias as if it were a weight. Which numbers are in the penalty?",
    credit="understanding",
)
def penalises_the_bias(X: Matrix, y: Vector, penalty: float) -> Pair:
    both = ridge_weights(np.column_stack([X, np.ones(len(X))]), y, penalty)
    return both[:-1], both[-1]


@mistake(
    "fit_ridge",
    "You solve for w without centring. How did the derivation remove the bias?",
    credit="understanding",
)
def never_centres(X: Matrix, y: Vector, penalty: float) -> Pair:
    w = ridge_weights(X, y, penalty)
    return w, float(np.mean(y - X @ w))


@mistake(
    "fit_ridge",
    "Your b is the mean target, which is right for centred rows only. What should the mean row's "
    "prediction be?",
    credit="understanding",
)
def bias_of_centred_rows(X: Matrix, y: Vector, penalty: float) -> Pair:
    return fit_ridge(X, y, penalty)[0], y.mean()


@mistake(
    "fit_ridge",
    "You minimise the mean squared error plus the penalty. Is it a mean in the docstring?",
    credit="form",
)
def mean_for_sum(X: Matrix, y: Vector, penalty: float) -> Pair:
    return fit_ridge(X, y, penalty * len(y))


@mistake(
    "fit_ridge",
    "You add the penalty to every entry of the matrix. Which entries does λI have?",
    credit="understanding",
)
def penalty_everywhere(X: Matrix, y: Vector, penalty: float) -> Pair:
    centred = X - X.mean(axis=0)
    w = np.linalg.pinv(centred.T @ centred + penalty) @ centred.T @ y
    return w, np.mean(y - X @ w)


@mistake("positive_probability", "That is the probability of class −1. Check the exponent's sign.")
def other_class(X: Matrix, w: Vector, b: float) -> Vector:
    return positive_probability(X, -w, -b)


@mistake(
    "positive_probability",
    "The bias plays no part in your result. Where does b enter?",
    credit="understanding",
)
def without_bias(X: Matrix, w: Vector, b: float) -> Vector:
    return positive_probability(X, w, 0)


@mistake(
    "positive_probability",
    "You negate w·x but not b. What does the minus sign apply to?",
    credit="understanding",
)
def bias_not_negated(X: Matrix, w: Vector, b: float) -> Vector:
    return positive_probability(X, w, -b)


@mistake("positive_probability", "A huge score gives you ∞/∞. Can you use only one exponential?")
def two_exponentials(X: Matrix, w: Vector, b: float) -> Vector:
    return np.exp(X @ w + b) / (1 + np.exp(X @ w + b))


@mistake("positive_probability", "`math.exp` raises an error above 709. What does `np.exp` do?")
def math_overflows(X: Matrix, w: Vector, b: float) -> list[float]:
    return [1 / (1 + math.exp(-score)) for score in X @ w + b]


@mistake(
    "log_loss",
    "You use a formula for labels 0 and 1. Which labels does `y` hold?",
    credit="understanding",
)
def zero_one_formula(y: Ints, p: Vector) -> float:
    return -np.mean(y * np.log(p) + (1 - y) * np.log(1 - p))


@mistake("log_loss", "You take the logarithm of p whatever the label is. What if it is −1?")
def ignores_labels(y: Ints, p: Vector) -> float:
    return float(-np.mean(np.log(p)))


@mistake("log_loss", "You add up over the examples. What does the loss do?", credit="understanding")
def total_loss(y: Ints, p: Vector) -> float:
    return log_loss(y, p) * len(y)


@mistake("log_loss", "Your logarithm has base 2. Which one is ln?", credit="form")
def in_bits(y: Ints, p: Vector) -> float:
    return log_loss(y, p) / np.log(2)


@mistake("log_loss", "You multiply ln 0 by 0, which gives nan. Which logarithms do you need?")
def zero_times_infinity(y: Ints, p: Vector) -> float:
    return -np.mean((y == 1) * np.log(p) + (y == -1) * np.log(1 - p))


def table_of(y: Ints, p: Vector, bins: Vector, n_bins: int) -> Bins:
    inside = bins == np.arange(n_bins)[:, None]
    counts = inside.sum(axis=1)
    return counts, inside @ p / counts, inside @ (1.0 * (y == 1)) / counts


@mistake("reliability", "A probability of 1 is in none of your bins. Which bin includes it?")
def loses_certainty(y: Ints, p: Vector, n_bins: int) -> Bins:
    return table_of(y, p, np.floor(p * n_bins), n_bins)


@mistake("reliability", "Your bins include their upper ends. Which end does the docstring include?")
def upper_ends(y: Ints, p: Vector, n_bins: int) -> Bins:
    return table_of(y, p, np.maximum(np.ceil(p * n_bins) - 1, 0), n_bins)


@mistake(
    "reliability",
    "You average the labels, which are −1 and +1. Is that the share of +1?",
    credit="understanding",
)
def mean_label(y: Ints, p: Vector, n_bins: int) -> Bins:
    counts, predicted, observed = reliability(y, p, n_bins)
    return counts, predicted, 2 * observed - 1


@mistake(
    "reliability",
    "Your `predicted` is the centre of each bin. Where in the bin do its examples lie?",
    credit="understanding",
)
def bin_centres(y: Ints, p: Vector, n_bins: int) -> Bins:
    counts, _, observed = reliability(y, p, n_bins)
    return counts, np.where(counts, (np.arange(n_bins) + 0.5) / n_bins, np.nan), observed


@mistake("reliability", "You give an empty bin a mean of 0. What is the mean of no examples?")
def zero_for_empty(y: Ints, p: Vector, n_bins: int) -> Matrix:
    return np.nan_to_num(reliability(y, p, n_bins))


@mistake("reliability", "You leave out the empty bins. How long should each array be?")
def drops_empty_bins(y: Ints, p: Vector, n_bins: int) -> list[np.ndarray]:
    parts = reliability(y, p, n_bins)
    return [part[parts[0] > 0] for part in parts]


@mistake(
    "calibration_error",
    "Every bin counts the same for you. Should a bin of 1 example count like a bin of 100?",
    credit="understanding",
)
def unweighted_gaps(y: Ints, p: Vector, n_bins: int) -> float:
    _, predicted, observed = reliability(y, p, n_bins)
    return float(np.nanmean(np.abs(predicted - observed)))


@mistake(
    "calibration_error", "Gaps of opposite signs cancel in your sum. When should you take |…|?"
)
def gaps_cancel(y: Ints, p: Vector, n_bins: int) -> float:
    return abs(np.mean(p - (y == 1)))


@mistake("calibration_error", "You compare each example with its own label. What are the bins for?")
def without_bins(y: Ints, p: Vector, n_bins: int) -> float:
    return np.mean(np.abs(p - (y == 1)))


@mistake("calibration_error", "An empty bin makes your sum nan, because 0 times nan is nan.")
def nan_from_empty_bins(y: Ints, p: Vector, n_bins: int) -> float:
    counts, predicted, observed = reliability(y, p, n_bins)
    return float(counts @ np.abs(predicted - observed) / len(y))


@mistake("calibration_error", "A probability of 1 is in none of your bins. Which bin includes it?")
def certainty_adds_nothing(y: Ints, p: Vector, n_bins: int) -> float:
    counts, predicted, observed = map(np.array, table_of(y, p, np.floor(p * n_bins), n_bins))
    return float(np.nansum(counts * np.abs(predicted - observed)) / len(y))


@mistake(
    "learning_curve",
    "Your training loss includes rows that the predictor never saw. Which was it trained on?",
    credit="understanding",
)
def training_loss_on_all(
    learner: Learner,
    loss: Loss,
    X: Matrix,
    y: Vector,
    X_valid: Matrix,
    y_valid: Vector,
    sizes: list[int],
) -> Curves:
    on_all = learning_curve(learner, loss, X, y, X, y, sizes)[1]
    return on_all, learning_curve(learner, loss, X, y, X_valid, y_valid, sizes)[1]


@mistake("learning_curve", "You train on all the rows at every size. What should grow with m?")
def trains_once(
    learner: Learner,
    loss: Loss,
    X: Matrix,
    y: Vector,
    X_valid: Matrix,
    y_valid: Vector,
    sizes: list[int],
) -> Curves:
    predict = learner(X, y)
    return learning_curve(lambda *_: predict, loss, X, y, X_valid, y_valid, sizes)


@mistake(
    "learning_curve",
    "You cut the validation set to m rows too. Which rows should every size be measured on?",
    credit="understanding",
)
def cuts_the_validation_set(
    learner: Learner,
    loss: Loss,
    X: Matrix,
    y: Vector,
    X_valid: Matrix,
    y_valid: Vector,
    sizes: list[int],
) -> Matrix:
    return np.hstack(
        [learning_curve(learner, loss, X, y, X_valid[:m], y_valid[:m], [m]) for m in sizes]
    )


@mistake("learning_curve", LOSS_REVERSED, credit="form")
def curve_with_loss_reversed(
    learner: Learner,
    loss: Loss,
    X: Matrix,
    y: Vector,
    X_valid: Matrix,
    y_valid: Vector,
    sizes: list[int],
) -> Curves:
    return learning_curve(learner, lambda a, b: loss(b, a), X, y, X_valid, y_valid, sizes)


def masks_of(n: int, k: int) -> list[np.ndarray]:
    return [np.arange(n) % k == fold for fold in range(k)]


def held_out_loss(learner: Learner, loss: Loss, X: Matrix, y: Vector, held: np.ndarray) -> float:
    return loss(y[held], learner(X[~held], y[~held])(X[held]))


def lowest_mean(losses: list[list[float]]) -> Search:
    means = np.mean(losses, axis=1)
    return int(means.argmin()), means


@mistake(
    "grid_search",
    "Each learner is trained on all the rows, so the held-out fold leaks into training. What "
    "should be kept from it?",
)
def trains_on_the_fold(learners: Learners, loss: Loss, X: Matrix, y: Vector, k: int) -> Search:
    masks = masks_of(len(y), k)
    return lowest_mean([[loss(y[m], learn(X, y)(X[m])) for m in masks] for learn in learners])


@mistake("grid_search", "You train on one fold and test on the rest. Which part is held out?")
def folds_reversed(learners: Learners, loss: Loss, X: Matrix, y: Vector, k: int) -> Search:
    masks = masks_of(len(y), k)
    return lowest_mean(
        [[held_out_loss(learn, loss, X, y, ~m) for m in masks] for learn in learners]
    )


@mistake(
    "grid_search", "Your folds are blocks of neighbouring rows. Where is row i?", credit="form"
)
def folds_in_blocks(learners: Learners, loss: Loss, X: Matrix, y: Vector, k: int) -> Search:
    rows = np.arange(len(y))
    masks = [np.isin(rows, block) for block in np.array_split(rows, k)]
    return lowest_mean([[held_out_loss(learn, loss, X, y, m) for m in masks] for learn in learners])


@mistake(
    "grid_search",
    "You choose the highest mean. Is a high loss good?",
    credit="understanding",
)
def highest_loss(learners: Learners, loss: Loss, X: Matrix, y: Vector, k: int) -> Search:
    _, means = grid_search(learners, loss, X, y, k)
    return int(means.argmax()), means


@mistake("grid_search", LOSS_REVERSED, credit="form")
def search_with_loss_reversed(
    learners: Learners, loss: Loss, X: Matrix, y: Vector, k: int
) -> Search:
    return grid_search(learners, lambda a, b: loss(b, a), X, y, k)


@mistake(
    "nested_cv",
    "You search once, on all the rows. That is a leak: the outer folds help to choose the learner "
    "that they then measure. Which rows may the search see?",
)
def searches_once(
    learners: Learners, loss: Loss, X: Matrix, y: Vector, k_outer: int, k_inner: int
) -> Vector:
    best, _ = grid_search(learners, loss, X, y, k_inner)
    return nested_cv([learners[best]], loss, X, y, k_outer, k_inner)


@mistake(
    "nested_cv",
    "You take the learner with the lowest loss on the outer fold. That is a leak: the fold chooses "
    "as well as measures. Where should the choice be made?",
)
def chooses_on_the_outer_fold(
    learners: Learners, loss: Loss, X: Matrix, y: Vector, k_outer: int, k_inner: int
) -> list[float]:
    masks = masks_of(len(y), k_outer)
    return [min(held_out_loss(learn, loss, X, y, m) for learn in learners) for m in masks]


@mistake(
    "nested_cv",
    "You return the winner's inner loss, which is optimistic. On which rows should it be measured?",
)
def reports_the_inner_loss(
    learners: Learners, loss: Loss, X: Matrix, y: Vector, k_outer: int, k_inner: int
) -> list[float]:
    masks = masks_of(len(y), k_outer)
    return [min(grid_search(learners, loss, X[~m], y[~m], k_inner)[1]) for m in masks]


@mistake(
    "nested_cv",
    "You train the winner on all the rows, so the outer fold leaks into training. Which rows may "
    "it see?",
)
def refits_on_everything(
    learners: Learners, loss: Loss, X: Matrix, y: Vector, k_outer: int, k_inner: int
) -> list[float]:
    losses = []
    for held in masks_of(len(y), k_outer):
        best, _ = grid_search(learners, loss, X[~held], y[~held], k_inner)
        losses.append(loss(y[held], learners[best](X, y)(X[held])))
    return losses


@mistake("nested_cv", "You return the mean. How many losses are asked for?", credit="form")
def mean_of_outer_losses(
    learners: Learners, loss: Loss, X: Matrix, y: Vector, k_outer: int, k_inner: int
) -> float:
    return float(np.mean(nested_cv(learners, loss, X, y, k_outer, k_inner)))


@mistake("cost_quiz", "You count the inner searches only. What happens after each search?")
def forgets_the_refits() -> int:
    return 360


@mistake("cost_quiz", "You train a winner only once. Does each outer round have its own?")
def one_refit() -> int:
    return 361


@mistake("cost_quiz", "You add the 6 values and the 4 widths. How many combinations are there?")
def adds_the_axes() -> int:
    return 155
