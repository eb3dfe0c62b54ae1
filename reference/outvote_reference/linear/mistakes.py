"""Wrong solutions that students really write, each with words that leave the fix to them."""

import math
from collections.abc import Callable

import numpy as np

from outvote.checks import mistake

from .solution import (
    Classes,
    Labels,
    Matrix,
    Vector,
    classify,
    discriminant,
    fit_logistic,
    gradient_descent,
    logistic_gradient,
    logistic_loss,
    nearest_mean,
    one_against_one,
    signed_distance,
)

Pair = tuple[Vector, float]
Function = Callable[[Vector], float]
Gradient = Callable[[Vector], Vector]

NO_BIAS = "The bias plays no part in your result. Where does b enter the score?"
MINUS_BIAS = "You subtract the bias, as some books do. Which sign has it in this lesson's score?"
OVERFLOWS = (
    "Your exponential overflows before the logarithm can undo it. About how large is "
    "ln(1 + exp(z)) for a large z?"
)
SUMS = "You add up over the rows, so your result grows with N. What does the loss do instead?"


@mistake("discriminant", NO_BIAS, credit="understanding")
def score_without_bias(X: Matrix, w: Vector, b: float) -> Vector:
    return X @ w


@mistake("discriminant", MINUS_BIAS, credit="form")
def score_minus_bias(X: Matrix, w: Vector, b: float) -> Vector:
    return X @ w - b


@mistake("discriminant", "You multiply entry by entry. What does a dot product do after that?")
def products_not_summed(X: Matrix, w: Vector, b: float) -> Matrix:
    return X * w + b


@mistake(
    "discriminant",
    "You add the bias once for each feature. How often is it in the score?",
    credit="understanding",
)
def bias_inside_the_sum(X: Matrix, w: Vector, b: float) -> Vector:
    return np.sum(X * w + b, axis=1)


@mistake(
    "classify", "A row on the boundary gets 0 from you, the sign of 0. Is 0 a label?", credit="form"
)
def sign_of_zero(X: Matrix, w: Vector, b: float) -> Vector:
    return np.sign(discriminant(X, w, b))


@mistake(
    "classify",
    "You give −1 to a score of exactly 0. What does the docstring give it?",
    credit="form",
)
def boundary_is_negative(X: Matrix, w: Vector, b: float) -> Labels:
    return np.where(discriminant(X, w, b) > 0, 1, -1)


@mistake(
    "classify",
    "Your labels are 0 and 1, or False and True. Which two does this lesson use?",
    credit="form",
)
def zero_and_one(X: Matrix, w: Vector, b: float) -> Labels:
    return (discriminant(X, w, b) >= 0).astype(int)


@mistake("classify", NO_BIAS, credit="understanding")
def label_without_bias(X: Matrix, w: Vector, b: float) -> Labels:
    return classify(X, w, 0)


@mistake(
    "signed_distance",
    "That is the score, which doubles when w and b do. Does a distance?",
    credit="understanding",
)
def score_for_distance(X: Matrix, w: Vector, b: float) -> Vector:
    return discriminant(X, w, b)


@mistake(
    "signed_distance",
    "You divide by w·w. How is that related to the length of w?",
    credit="understanding",
)
def divides_by_squared_length(X: Matrix, w: Vector, b: float) -> Vector:
    return discriminant(X, w, b) / (w @ w)


@mistake(
    "signed_distance",
    "Your distances are never negative. How would one tell the two sides?",
    credit="understanding",
)
def unsigned_distance(X: Matrix, w: Vector, b: float) -> Vector:
    return np.abs(signed_distance(X, w, b))


@mistake(
    "signed_distance",
    "You count b in the length. Does b affect the boundary's direction?",
    credit="understanding",
)
def bias_in_the_length(X: Matrix, w: Vector, b: float) -> Vector:
    return discriminant(X, w, b) / np.linalg.norm(np.append(w, b))


@mistake(
    "signed_distance",
    "You scale w·x but not b, which moves the boundary. Check the brackets.",
    credit="understanding",
)
def bias_not_scaled(X: Matrix, w: Vector, b: float) -> Vector:
    return X @ w / np.linalg.norm(w) + b


@mistake(
    "signed_distance",
    "You divide only b by the length of w. Check the brackets.",
    credit="understanding",
)
def only_bias_scaled(X: Matrix, w: Vector, b: float) -> Vector:
    return X @ w + b / np.linalg.norm(w)


@mistake(
    "signed_distance",
    "You add up the absolute values of the weights. Is that the Euclidean length of w?",
    credit="understanding",
)
def manhattan_length(X: Matrix, w: Vector, b: float) -> Vector:
    return discriminant(X, w, b) / np.abs(w).sum()


@mistake("signed_distance", "You divide by the length of x. Which vector sets the scores' scale?")
def length_of_the_example(X: Matrix, w: Vector, b: float) -> Vector:
    return discriminant(X, w, b) / np.linalg.norm(X, axis=1)


@mistake("signed_distance", NO_BIAS, credit="understanding")
def distance_without_bias(X: Matrix, w: Vector, b: float) -> Vector:
    return signed_distance(X, w, 0)


@mistake("signed_distance", MINUS_BIAS, credit="form")
def distance_minus_bias(X: Matrix, w: Vector, b: float) -> Vector:
    return signed_distance(X, w, -b)


@mistake("scaling_quiz", "The distance has w in its denominator too. What happens to the 10?")
def distances_scale() -> str:
    return "c"


@mistake(
    "nearest_mean",
    "Your rule favours the farther mean. Towards which class should w point?",
    credit="understanding",
)
def points_to_the_negatives(X: Matrix, y: Labels) -> Pair:
    return nearest_mean(X, -y)


@mistake(
    "nearest_mean",
    "Your b has the wrong sign. What must the score of the midpoint be?",
    credit="form",
)
def bias_of_the_wrong_sign(X: Matrix, y: Labels) -> Pair:
    w, b = nearest_mean(X, y)
    return w, -b


@mistake(
    "nearest_mean",
    "Your boundary passes through the mean of all the rows. Is that halfway between the two means "
    "when one class is larger?",
    credit="understanding",
)
def through_the_overall_mean(X: Matrix, y: Labels) -> Pair:
    w, _ = nearest_mean(X, y)
    return w, -w @ X.mean(axis=0)


@mistake(
    "nearest_mean",
    "Your b is twice too large for your w. Where is halfway between the means?",
    credit="understanding",
)
def midpoint_not_halved(X: Matrix, y: Labels) -> Pair:
    w, b = nearest_mean(X, y)
    return w, 2 * b


@mistake(
    "largest_discriminant",
    "You return the largest score. Whose score is it?",
    credit="understanding",
)
def score_for_class(X: Matrix, W: Matrix, b: Vector) -> Vector:
    return np.max(X @ W.T + b, axis=1)


@mistake(
    "largest_discriminant",
    "You find the best row for each class. Check the axis.",
    credit="understanding",
)
def best_row_of_each_class(X: Matrix, W: Matrix, b: Vector) -> Classes:
    return np.argmax(X @ W.T + b, axis=0)


@mistake("largest_discriminant", NO_BIAS, credit="understanding")
def largest_without_bias(X: Matrix, W: Matrix, b: Vector) -> Classes:
    return np.argmax(X @ W.T, axis=1)


@mistake("largest_discriminant", NO_BIAS, credit="understanding")
def last_largest_without_bias(X: Matrix, W: Matrix, b: Vector) -> Classes:
    return len(W) - 1 - np.argmax(X @ W[::-1].T, axis=1)


@mistake(
    "largest_discriminant",
    "You compare signed distances. What does the rule compare?",
    credit="understanding",
)
def largest_distance(X: Matrix, W: Matrix, b: Vector) -> Classes:
    return np.argmax((X @ W.T + b) / np.linalg.norm(W, axis=1), axis=1)


@mistake(
    "largest_discriminant",
    "Your search starts from a best score of 0. What if all are less?",
    credit="promise",
)
def best_starts_at_zero(X: Matrix, W: Matrix, b: Vector) -> Classes:
    return np.argmax(np.maximum(X @ W.T + b, 0), axis=1)


@mistake(
    "largest_discriminant",
    "You number the classes from 1. Where does the docstring start?",
    credit="form",
)
def classes_from_one(X: Matrix, W: Matrix, b: Vector) -> Classes:
    return np.argmax(X @ W.T + b, axis=1) + 1


def pairwise_wins(X: Matrix, pairs: Classes, W: Matrix, b: Vector, n_classes: int) -> Matrix:
    winners = np.where(X @ W.T + b > 0, pairs[:, 0], pairs[:, 1])
    return np.eye(n_classes)[winners].sum(axis=1)


@mistake("one_against_one", "You take the class with the most wins, even if it lost a comparison.")
def most_wins(X: Matrix, pairs: Classes, W: Matrix, b: Vector, n_classes: int) -> Classes:
    return pairwise_wins(X, pairs, W, b, n_classes).argmax(axis=1)


@mistake(
    "one_against_one",
    "You give −1 only when classes tie for the most wins. Among five classes, can the one with "
    "the most wins have a loss?",
)
def sole_leader(X: Matrix, pairs: Classes, W: Matrix, b: Vector, n_classes: int) -> Classes:
    wins = pairwise_wins(X, pairs, W, b, n_classes)
    leaders = wins == wins.max(axis=1, keepdims=True)
    return np.where(leaders.sum(axis=1) == 1, wins.argmax(axis=1), -1)


@mistake(
    "one_against_one",
    "You give each comparison to the losing class. Which class wins at a positive score?",
    credit="understanding",
)
def losers_win(X: Matrix, pairs: Classes, W: Matrix, b: Vector, n_classes: int) -> Classes:
    return one_against_one(X, pairs, -W, -b, n_classes)


@mistake(
    "one_against_one",
    "You count only the wins of a pair's first class. Can the second win?",
    credit="understanding",
)
def second_never_wins(X: Matrix, pairs: Classes, W: Matrix, b: Vector, n_classes: int) -> Classes:
    wins = (X @ W.T + b > 0) @ np.eye(n_classes)[pairs[:, 0]]
    return np.where(wins.max(axis=1) == n_classes - 1, wins.argmax(axis=1), -1)


@mistake("logistic_loss", SUMS, credit="understanding")
def total_loss(X: Matrix, y: Labels, w: Vector, b: float) -> float:
    return len(X) * logistic_loss(X, y, w, b)


@mistake(
    "logistic_loss",
    "Your loss is high where the prediction is right. Check the exponent's sign.",
    credit="understanding",
)
def rewards_errors(X: Matrix, y: Labels, w: Vector, b: float) -> float:
    return logistic_loss(X, -y, w, b)


@mistake(
    "logistic_loss",
    "You use the score in place of the functional margin. Where do the labels enter?",
    credit="understanding",
)
def loss_without_labels(X: Matrix, y: Labels, w: Vector, b: float) -> float:
    return logistic_loss(X, np.ones_like(y), w, b)


@mistake(
    "logistic_loss",
    "The label multiplies w·x but not b. Check the brackets in the functional margin.",
    credit="understanding",
)
def label_misses_the_bias(X: Matrix, y: Labels, w: Vector, b: float) -> float:
    return np.logaddexp(0, -(y * (X @ w) + b)).mean()


@mistake("logistic_loss", NO_BIAS, credit="understanding")
def loss_without_bias(X: Matrix, y: Labels, w: Vector, b: float) -> float:
    return logistic_loss(X, y, w, 0)


@mistake("logistic_loss", OVERFLOWS)
def loss_raises_overflow(X: Matrix, y: Labels, w: Vector, b: float) -> float:
    return sum(math.log(1 + math.exp(-m)) for m in y * discriminant(X, w, b)) / len(X)


@mistake("logistic_loss", OVERFLOWS)
def loss_overflows(X: Matrix, y: Labels, w: Vector, b: float) -> float:
    return np.log(1 + np.exp(-y * discriminant(X, w, b))).mean()


@mistake(
    "logistic_loss",
    "Your loss is too small where m is very negative. A probability saturates at 0 or 1 there, so "
    "a clip or an epsilon limits the loss. Can you work from m itself, with no limit?",
    by_symptom=True,
)
def clipped_cross_entropy(X: Matrix, y: Labels, w: Vector, b: float) -> float:
    chance_of_label = 1 / (1 + np.exp(-y * discriminant(X, w, b)))
    return -np.log(np.maximum(chance_of_label, 1e-12)).mean()


@mistake(
    "logistic_loss",
    "You get nan when the margins are huge. A probability saturates at 0 or 1 there, the "
    "logarithm of 0 is infinite, and 0 times infinity is nan. Can you avoid the infinity?",
)
def cross_entropy_of_zero(X: Matrix, y: Labels, w: Vector, b: float) -> float:
    p, t = 1 / (1 + np.exp(-discriminant(X, w, b))), (y + 1) / 2
    return -np.mean(t * np.log(p) + (1 - t) * np.log(1 - p))


@mistake(
    "logistic_loss",
    "That cross-entropy is for labels 0 and 1. What are the labels here?",
    credit="understanding",
)
def cross_entropy_for_zero_one(X: Matrix, y: Labels, w: Vector, b: float) -> float:
    p = 1 / (1 + np.exp(-discriminant(X, w, b)))
    return -np.mean(y * np.log(p) + (1 - y) * np.log(1 - p))


@mistake("logistic_loss", "You use base 2. Which logarithm does ln stand for?", credit="form")
def loss_in_bits(X: Matrix, y: Labels, w: Vector, b: float) -> float:
    return logistic_loss(X, y, w, b) / np.log(2)


def from_slopes(X: Matrix, slopes: Vector) -> Pair:
    return slopes @ X / len(X), slopes.mean()


@mistake("logistic_gradient", SUMS, credit="understanding")
def total_gradient(X: Matrix, y: Labels, w: Vector, b: float) -> Pair:
    dw, db = logistic_gradient(X, y, w, b)
    return len(X) * dw, len(X) * db


@mistake(
    "logistic_gradient",
    "Your gradient has the wrong sign. Does the loss rise or fall as the functional margin grows?",
    credit="understanding",
)
def downhill_gradient(X: Matrix, y: Labels, w: Vector, b: float) -> Pair:
    dw, db = logistic_gradient(X, y, w, b)
    return -dw, -db


@mistake(
    "logistic_gradient",
    "Rows with a large positive margin count most in your gradient. Check the exponent's sign.",
    credit="understanding",
)
def right_rows_count_most(X: Matrix, y: Labels, w: Vector, b: float) -> Pair:
    return logistic_gradient(X, y, -w, -b)


@mistake(
    "logistic_gradient",
    "A factor of the chain rule is missing. How does the functional margin vary with g(x)?",
    credit="understanding",
)
def chain_without_label(X: Matrix, y: Labels, w: Vector, b: float) -> Pair:
    return from_slopes(X, -1 / (1 + np.exp(y * discriminant(X, w, b))))


@mistake(
    "logistic_gradient",
    "Probability minus label is for labels 0 and 1. What are they here?",
    credit="understanding",
)
def formula_for_zero_one(X: Matrix, y: Labels, w: Vector, b: float) -> Pair:
    return from_slopes(X, 1 / (1 + np.exp(-discriminant(X, w, b))) - y)


@mistake(
    "logistic_gradient", "You divide one huge exponential by another. Can you cancel it first?"
)
def infinity_over_infinity(X: Matrix, y: Labels, w: Vector, b: float) -> Pair:
    powers = np.exp(-y * discriminant(X, w, b))
    return from_slopes(X, -y * powers / (1 + powers))


@mistake(
    "numerical_gradient",
    "You compute a forward difference. A central difference takes a step in both directions.",
    credit="understanding",
)
def forward_difference(f: Function, point: Vector, h: float) -> list[float]:
    return [(f(point + h * e) - f(point)) / h for e in np.eye(len(point))]


@mistake(
    "numerical_gradient",
    "You divide by h. How far apart are the two places that you compare?",
    credit="understanding",
)
def divides_by_h(f: Function, point: Vector, h: float) -> list[float]:
    return [(f(point + h * e) - f(point - h * e)) / h for e in np.eye(len(point))]


@mistake(
    "numerical_gradient",
    "You divide by 2 and then multiply by h. Check the brackets.",
    credit="understanding",
)
def multiplies_by_h(f: Function, point: Vector, h: float) -> list[float]:
    return [(f(point + h * e) - f(point - h * e)) / 2 * h for e in np.eye(len(point))]


@mistake(
    "numerical_gradient",
    "You change all the entries at once. How many change in a partial derivative?",
)
def nudges_everything(f: Function, point: Vector, h: float) -> list[float]:
    return [(f(point + h) - f(point - h)) / (2 * h)] * len(point)


@mistake(
    "numerical_gradient",
    "You do not restore an entry of the point before you go on to the next one.",
    credit="promise",
)
def nudges_pile_up(f: Function, point: Vector, h: float) -> list[float]:
    steps = h * np.eye(len(point))
    places = point - np.cumsum(steps, axis=0) + steps
    return [(f(p + e) - f(p - e)) / (2 * h) for p, e in zip(places, steps, strict=True)]


@mistake(
    "numerical_gradient",
    "All your differences are 0. Are your two points one array under two names?",
)
def nudges_cancel(f: Function, point: Vector, h: float) -> Vector:
    return np.zeros(len(point))


@mistake(
    "gradient_descent",
    "You step in the direction in which the function rises. Which way does the gradient point?",
    credit="understanding",
)
def ascends(gradient: Gradient, start: Vector, step_size: float, n_steps: int) -> Matrix:
    return gradient_descent(gradient, start, -step_size, n_steps)


@mistake("gradient_descent", "Your path lacks its first row. Where does it begin?", credit="form")
def omits_the_start(gradient: Gradient, start: Vector, step_size: float, n_steps: int) -> Matrix:
    return gradient_descent(gradient, start, step_size, n_steps)[1:]


@mistake(
    "gradient_descent",
    "Your path is a step short. How many points do n steps visit?",
    credit="form",
)
def omits_the_end(gradient: Gradient, start: Vector, step_size: float, n_steps: int) -> Matrix:
    return gradient_descent(gradient, start, step_size, n_steps)[:-1]


@mistake(
    "gradient_descent",
    "You return only the last point. The whole path is asked for.",
    credit="promise",
)
def only_the_end(gradient: Gradient, start: Vector, step_size: float, n_steps: int) -> Vector:
    return gradient_descent(gradient, start, step_size, n_steps)[-1]


@mistake(
    "gradient_descent",
    "Every row of your path is the last point. Does `-=` make a new array, or change the one that "
    "is already in your list?",
    credit="promise",
)
def steps_in_place(gradient: Gradient, start: Vector, step_size: float, n_steps: int) -> Matrix:
    return np.tile(gradient_descent(gradient, start, step_size, n_steps)[-1], (n_steps + 1, 1))


@mistake(
    "gradient_descent",
    "You use the gradient at the start for every step. At which point should each step take it?",
    credit="understanding",
)
def stale_gradient(gradient: Gradient, start: Vector, step_size: float, n_steps: int) -> Matrix:
    return gradient_descent(lambda _: gradient(start), start, step_size, n_steps)


@mistake("step_size_quiz", "That is the limit for u. What has happened to v by then?")
def limit_of_the_gentle_side() -> float:
    return 0.333


@mistake("step_size_quiz", "There v reaches 0 in one step. Can a path overshoot and yet converge?")
def start_of_the_zigzag() -> float:
    return 0.0625


@mistake(
    "fit_logistic",
    "Your steps raise the loss. Which way does the gradient point?",
    credit="understanding",
)
def maximises_the_loss(X: Matrix, y: Labels, step_size: float, n_steps: int) -> Pair:
    return fit_logistic(X, y, -step_size, n_steps)


@mistake(
    "fit_logistic", "You stop one step early. Which row of the path is the last?", credit="form"
)
def one_step_short(X: Matrix, y: Labels, step_size: float, n_steps: int) -> Pair:
    return fit_logistic(X, y, step_size, n_steps - 1)


@mistake(
    "fit_logistic",
    "Your steps are N times too long. Is the loss a sum or a mean?",
    credit="understanding",
)
def descends_the_total_loss(X: Matrix, y: Labels, step_size: float, n_steps: int) -> Pair:
    return fit_logistic(X, y, len(X) * step_size, n_steps)


@mistake("fit_logistic", "Your bias stays at 0. It has a derivative too.", credit="understanding")
def bias_never_moves(X: Matrix, y: Labels, step_size: float, n_steps: int) -> Pair:
    w = np.zeros(X.shape[1])
    for _ in range(n_steps):
        w = w - step_size * logistic_gradient(X, y, w, 0)[0]
    return w, 0.0


@mistake(
    "fit_logistic",
    "You move w, and only then work out db. Where are both derivatives taken?",
    credit="promise",
)
def moves_one_after_the_other(X: Matrix, y: Labels, step_size: float, n_steps: int) -> Pair:
    w, b = np.zeros(X.shape[1]), 0.0
    for _ in range(n_steps):
        w = w - step_size * logistic_gradient(X, y, w, b)[0]
        b = b - step_size * logistic_gradient(X, y, w, b)[1]
    return w, b
