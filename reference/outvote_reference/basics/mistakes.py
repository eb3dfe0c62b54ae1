"""Wrong solutions that beginners write, each with words that leave the fix to them."""

from typing import Any

import numpy as np

from outvote.checks import mistake

from .solution import (
    Labels,
    Learner,
    Predictor,
    Table,
    class_means,
    distances,
    error_rate,
    holdout_errors,
    majority_learner,
    nearest_mean_learner,
    rows_of_class,
)

Errors = tuple[float, float]

RETURNS_LABELS = (
    "You return a result, not a function. A learner does not know yet which rows it will be asked "
    "about, so it returns a function that takes them."
)
IGNORES_NEW_ROWS = (
    "Your predictor answers for the training rows. Which table should the inner function look at?"
)


@mistake("error_rate", "That is the share of correct predictions. Which ones should you count?")
def counts_the_right_ones(truth: Labels, predicted: Labels) -> float:
    return float(np.mean(truth == predicted))


@mistake(
    "error_rate",
    "That is the number of mistakes. A rate compares it with the number of examples.",
    credit="understanding",
)
def counts_without_dividing(truth: Labels, predicted: Labels) -> float:
    return float(np.sum(truth != predicted))


@mistake(
    "error_rate",
    "You subtract labels, but a label is only a name. Predicting 2 for class 0 is one mistake.",
)
def subtracts_labels(truth: Labels, predicted: Labels) -> float:
    return float(np.mean(np.abs(truth - predicted)))


@mistake("error_rate", "The operator // rounds down to a whole number. Which one divides exactly?")
def floor_division(truth: Labels, predicted: Labels) -> float:
    return int(np.sum(truth != predicted)) // len(truth)


@mistake("rows_of_class", "That is the mask. Now use it to pick rows of the table.")
def returns_the_mask(X: Table, y: Labels, label: int) -> Any:
    return y == label


@mistake("rows_of_class", "You pick from the labels. Which array holds the features?")
def picks_labels(X: Table, y: Labels, label: int) -> Any:
    return y[y == label]


@mistake("rows_of_class", "You keep the rows of the other classes. Where should the mask be True?")
def keeps_the_others(X: Table, y: Labels, label: int) -> Table:
    return X[y != label]


@mistake("rows_of_class", "You use the label as a row number. Which rows have that label in y?")
def label_as_row_number(X: Table, y: Labels, label: int) -> Any:
    return X[label]


@mistake("rows_of_class", "You stop at the first row of the class. Is your return inside a loop?")
def first_row_only(X: Table, y: Labels, label: int) -> Table:
    return X[y == label][:1]


@mistake(
    "class_means",
    "You average all the features into one number for each class. Give mean an axis.",
    credit="understanding",
)
def mean_without_axis(X: Table, y: Labels) -> Table:
    return np.array([rows_of_class(X, y, k).mean() for k in range(y.max() + 1)])


@mistake(
    "class_means",
    "The last class is missing. Does range include its end?",
    credit="promise",
)
def misses_the_last_class(X: Table, y: Labels) -> Table:
    return class_means(X, y)[:-1]


@mistake(
    "class_means",
    "You average within each example. Which axis runs down the rows?",
    credit="understanding",
)
def mean_along_rows(X: Table, y: Labels) -> Any:
    return [rows_of_class(X, y, k).mean(axis=1) for k in range(y.max() + 1)]


@mistake(
    "class_means",
    "You divide by the number of all examples. How many does the class have?",
    credit="understanding",
)
def divides_by_all_rows(X: Table, y: Labels) -> Table:
    return np.array([rows_of_class(X, y, k).sum(axis=0) / len(X) for k in range(y.max() + 1)])


@mistake(
    "class_means",
    "Your means have lost their fractions. An array of integers cuts off what you store in it.",
    credit="form",
)
def stores_means_as_integers(X: Table, y: Labels) -> Table:
    return class_means(X, y).astype(X.dtype)


@mistake(
    "distances",
    "These are the squared distances. What is the last step of Pythagoras' theorem?",
    credit="understanding",
)
def forgets_the_root(X: Table, centres: Table) -> Table:
    return distances(X, centres) ** 2


@mistake(
    "distances",
    "You add up the sizes of the differences. Square them, add, and only then take the root.",
)
def adds_absolute_differences(X: Table, centres: Table) -> Any:
    return np.abs(X[:, None] - centres).sum(axis=2)


@mistake(
    "distances",
    "You add the differences before you square them, so a positive one cancels a negative one.",
    credit="understanding",
)
def squares_the_sum(X: Table, centres: Table) -> Any:
    return np.sqrt((X[:, None] - centres).sum(axis=2) ** 2)


@mistake(
    "distances",
    "Your table has a row for each centre. It should have a row for each row of X.",
    credit="form",
)
def a_row_for_each_centre(X: Table, centres: Table) -> Table:
    return distances(X, centres).T


@mistake("majority_learner", RETURNS_LABELS)
def returns_the_label(X: Table, y: Labels) -> Any:
    return np.bincount(y).argmax()


@mistake("majority_learner", IGNORES_NEW_ROWS, credit="understanding")
def one_label_for_each_training_row(X: Table, y: Labels) -> Predictor:
    return lambda new_X: majority_learner(X, y)(X)


@mistake(
    "majority_learner",
    "Your predictor gives a single label. It must give one for each row that it is asked about.",
    credit="promise",
)
def one_label_in_all(X: Table, y: Labels) -> Any:
    return lambda new_X: np.bincount(y).argmax()


@mistake("majority_learner", "That is how often the label occurs. Compare max with argmax.")
def answers_with_the_count(X: Table, y: Labels) -> Predictor:
    return lambda new_X: np.full(len(new_X), np.bincount(y).max())


@mistake("majority_learner", "That is the largest label. Which label occurs most often?")
def answers_with_the_largest_label(X: Table, y: Labels) -> Predictor:
    return lambda new_X: np.full(len(new_X), y.max())


@mistake(
    "majority_learner",
    "You answer with a position among the labels that occur. Which label is at that position?",
    credit="promise",
)
def position_among_present_labels(X: Table, y: Labels) -> Predictor:
    return lambda new_X: np.full(len(new_X), np.unique(y, return_counts=True)[1].argmax())


@mistake("nearest_mean_learner", RETURNS_LABELS)
def returns_training_predictions(X: Table, y: Labels) -> Any:
    return nearest_mean_learner(X, y)(X)


@mistake("nearest_mean_learner", IGNORES_NEW_ROWS, credit="understanding")
def measures_the_training_rows(X: Table, y: Labels) -> Predictor:
    return lambda new_X: nearest_mean_learner(X, y)(X)


@mistake("nearest_mean_learner", "You choose the farthest mean. Compare argmax with argmin.")
def farthest_mean(X: Table, y: Labels) -> Predictor:
    return lambda new_X: distances(new_X, class_means(X, y)).argmax(axis=1)


@mistake("nearest_mean_learner", "That is the smallest distance. Which class is at that distance?")
def answers_with_the_distance(X: Table, y: Labels) -> Predictor:
    return lambda new_X: distances(new_X, class_means(X, y)).min(axis=1)


@mistake(
    "nearest_mean_learner",
    "You find the nearest row for each mean. Which axis gives one answer for each row?",
    credit="understanding",
)
def nearest_row_for_each_mean(X: Table, y: Labels) -> Predictor:
    return lambda new_X: distances(new_X, class_means(X, y)).argmin(axis=0)


@mistake("nearest_mean_learner", "You look for the nearest example, and not the nearest mean.")
def nearest_example(X: Table, y: Labels) -> Predictor:
    return lambda new_X: y[distances(new_X, X).argmin(axis=1)]


@mistake(
    "holdout_errors",
    "The learner sees test rows, so they no longer stand for new examples.",
    by_symptom=True,
)
def learns_from_all_rows(learner: Learner, X: Table, y: Labels, n_train: int) -> Errors:
    wrong = learner(X, y)(X) != y
    return wrong[:n_train].mean(), wrong[n_train:].mean()


@mistake("holdout_errors", "Your two errors have changed places.", credit="form")
def gives_test_error_first(learner: Learner, X: Table, y: Labels, n_train: int) -> Errors:
    training, test = holdout_errors(learner, X, y, n_train)
    return test, training


@mistake(
    "holdout_errors",
    "Your test error includes the training rows. Which rows are new to the predictor?",
    credit="understanding",
)
def measures_on_all_rows(learner: Learner, X: Table, y: Labels, n_train: int) -> Errors:
    predict = learner(X[:n_train], y[:n_train])
    return error_rate(y[:n_train], predict(X[:n_train])), error_rate(y, predict(X))


@mistake(
    "holdout_errors",
    "These are the shares of correct predictions, and not the error rates.",
    credit="understanding",
)
def gives_accuracies(learner: Learner, X: Table, y: Labels, n_train: int) -> Errors:
    training, test = holdout_errors(learner, X, y, n_train)
    return 1 - training, 1 - test
