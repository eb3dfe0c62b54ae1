"""Wrong solutions that students write, each with words that leave the fix to them."""

from typing import Any

import numpy as np
from numpy.random import Generator

from outvote.checks import mistake

from .solution import (
    Classes,
    Flags,
    Floats,
    Indices,
    Learner,
    Predictor,
    Split,
    Tree,
    best_split,
    boost_logistic,
    boost_squared,
    gini,
    gini_decrease,
    grow_tree,
    logistic_residuals,
    out_of_bag_votes,
    permutation_importance,
    predict_tree,
    random_forest,
    random_split,
    sigmoid,
)

Forest = tuple[list[Tree], Any]

OTHER_RANDOMNESS = "Your draws do not come from rng, so the same seed does not repeat a result."
OWN_SEED = "You make a generator with a seed of your own, so every call draws the same. Use rng."
RATE_IN_TRAINING_ONLY = (
    "Your predictor adds the models at full size, although training added them times the rate. "
    "Both must compute the same function."
)
NO_RATE = "The learning rate has no effect. By how much should each new model change F?"


@mistake("gini", "That is the chance that two labels agree. Impurity is 0 for a pure node.")
def sum_of_squares(labels: Classes) -> float:
    return 1 - gini(labels)


@mistake("gini", "That is the misclassification rate, which looks only at the largest class.")
def misclassification_rate(labels: Classes) -> float:
    return float(1 - np.bincount(labels).max() / len(labels))


@mistake(
    "gini",
    "You square the counts of the classes. The formula needs their shares.",
    credit="understanding",
)
def squares_counts(labels: Classes) -> float:
    return float(1 - np.sum(np.bincount(labels) ** 2))


@mistake(
    "gini",
    "The formula 2p(1 − p) holds for two classes only. There may be more.",
    credit="understanding",
)
def two_classes_only(labels: Classes) -> float:
    share = np.mean(labels == 1)
    return float(2 * share * (1 - share))


@mistake(
    "gini_decrease",
    "Your two sides count equally. A side with more examples should count for more.",
    credit="understanding",
)
def unweighted_sides(labels: Classes, goes_left: Flags) -> float:
    return gini(labels) - (gini(labels[goes_left]) + gini(labels[~goes_left])) / 2


@mistake(
    "gini_decrease",
    "That is the impurity that remains after the split. By how much has it fallen?",
    credit="understanding",
)
def remaining_impurity(labels: Classes, goes_left: Flags) -> float:
    return gini(labels) - gini_decrease(labels, goes_left)


@mistake(
    "gini_decrease",
    "You subtract both impurities in full. What is each side's share?",
    credit="understanding",
)
def subtracts_both_sides(labels: Classes, goes_left: Flags) -> float:
    return gini(labels) - gini(labels[goes_left]) - gini(labels[~goes_left])


@mistake("gini_decrease", "Each side has the other side's weight.", credit="understanding")
def swapped_weights(labels: Classes, goes_left: Flags) -> float:
    share = float(np.mean(goes_left))
    return gini(labels) - (1 - share) * gini(labels[goes_left]) - share * gini(labels[~goes_left])


@mistake(
    "best_split",
    "You search every column of X. Which columns may this node use?",
    credit="understanding",
)
def searches_every_column(X: Floats, y: Classes, columns: Indices) -> Split:
    return best_split(X, y, np.arange(X.shape[1]))


@mistake(
    "best_split",
    "You return a position in `columns`. Which column of X is at that position?",
    credit="form",
)
def position_in_columns(X: Floats, y: Classes, columns: Indices) -> Split:
    return best_split(X[:, columns], y, np.arange(len(columns)))


@mistake("best_split", "You choose the smallest decrease. Should impurity fall a little or a lot?")
def smallest_decrease(X: Floats, y: Classes, columns: Indices) -> Split:
    splits = [(j, t) for j in columns for t in np.unique(X[:, j])[:-1]]
    return min(splits, key=lambda split: gini_decrease(y, X[:, split[0]] <= split[1]))


NO_GAIN = "You find no split when the best decrease is 0. What score does your search start from?"


@mistake("best_split", NO_GAIN)
def needs_a_positive_decrease(X: Floats, y: Classes, columns: Indices) -> Any:
    column, threshold = best_split(X, y, columns)
    helps = gini_decrease(y, X[:, column] <= threshold) > 1e-12
    return (column, threshold) if helps else (None, None)


@mistake("best_split", NO_GAIN)
def none_without_a_decrease(X: Floats, y: Classes, columns: Indices) -> Split | None:
    column, threshold = best_split(X, y, columns)
    return (column, threshold) if gini_decrease(y, X[:, column] <= threshold) > 1e-12 else None


@mistake(
    "best_split",
    "Your threshold is the first value of the right side. Which way does an equal value go?",
    credit="promise",
)
def threshold_on_the_right(X: Floats, y: Classes, columns: Indices) -> Split:
    column, threshold = best_split(X, y, columns)
    return column, X[X[:, column] > threshold, column].min()


@mistake(
    "random_split",
    "The best column of all wins every time. The search should see only the m that you draw.",
    by_symptom=True,
)
def draws_no_subset(X: Floats, y: Classes, m: int, rng: Generator) -> Split:
    return best_split(X, y, np.arange(X.shape[1]))


@mistake(
    "random_split",
    "Your search sometimes sees fewer than m different columns. Do you draw m of them, and "
    "without replacement?",
    by_symptom=True,
)
def draws_with_replacement(X: Floats, y: Classes, m: int, rng: Generator) -> Split:
    varying = np.flatnonzero(np.ptp(X, axis=0))
    return best_split(X, y, np.unique(rng.choice(varying, m)))


@mistake(
    "random_split",
    "You also draw constant columns, which cannot split. Leave them out before you draw.",
)
def draws_constant_columns(X: Floats, y: Classes, m: int, rng: Generator) -> Split:
    return best_split(X, y, rng.choice(X.shape[1], min(m, X.shape[1]), replace=False))


@mistake("random_split", "You ask for m columns even when fewer than m vary.")
def asks_for_too_many(X: Floats, y: Classes, m: int, rng: Generator) -> Split:
    return best_split(X, y, rng.choice(np.flatnonzero(np.ptp(X, axis=0)), m, replace=False))


@mistake("random_split", OTHER_RANDOMNESS, by_symptom=True, credit="promise")
def columns_from_another_generator(X: Floats, y: Classes, m: int, rng: Generator) -> Split:
    return random_split(X, y, m, np.random.default_rng())


@mistake(
    "random_forest",
    "Your trees are not grown on the rows that you report for them. Index both X and y with "
    "the replicate that you return, repeats included.",
    by_symptom=True,
)
def grows_on_all_rows(X: Floats, y: Classes, n_trees: int, m: int, rng: Generator) -> Forest:
    trees = [grow_tree(X, y, lambda X, y: random_split(X, y, m, rng)) for _ in range(n_trees)]
    return trees, rng.integers(len(X), size=(n_trees, len(X)))


@mistake(
    "random_forest",
    "Every tree gets each row once. A bootstrap replicate is drawn with replacement.",
    by_symptom=True,
    credit="understanding",
)
def rows_without_replacement(X: Floats, y: Classes, n_trees: int, m: int, rng: Generator) -> Forest:
    trees = [grow_tree(X, y, lambda X, y: random_split(X, y, m, rng)) for _ in range(n_trees)]
    return trees, [rng.permutation(len(X)) for _ in trees]


@mistake(
    "random_forest",
    "Your trees share a replicate. Draw new rows for each tree.",
    by_symptom=True,
    credit="understanding",
)
def one_replicate(X: Floats, y: Classes, n_trees: int, m: int, rng: Generator) -> Forest:
    rows = rng.integers(len(X), size=len(X))
    trees = [
        grow_tree(X[rows], y[rows], lambda X, y: random_split(X, y, m, rng)) for _ in range(n_trees)
    ]
    return trees, [rows] * n_trees


@mistake(
    "random_forest",
    "Your roots all use one column, as in plain bagging. Each node must draw its own m columns.",
    by_symptom=True,
    credit="understanding",
)
def plain_bagging(X: Floats, y: Classes, n_trees: int, m: int, rng: Generator) -> Forest:
    return random_forest(X, y, n_trees, X.shape[1], rng)


@mistake(
    "random_forest",
    "You draw the columns once for each tree. A random forest draws them again at every node.",
    by_symptom=True,
    credit="understanding",
)
def columns_for_each_tree(X: Floats, y: Classes, n_trees: int, m: int, rng: Generator) -> Forest:
    def tree_on(rows: Indices) -> Tree:
        order = rng.permutation(X.shape[1])
        return grow_tree(
            X[rows], y[rows], lambda X, y: best_split(X, y, order[np.ptp(X, axis=0)[order] > 0][:m])
        )

    replicates = rng.integers(len(X), size=(n_trees, len(X)))
    return [tree_on(rows) for rows in replicates], replicates


@mistake("random_forest", OWN_SEED, by_symptom=True, credit="promise")
def forest_from_own_seed(X: Floats, y: Classes, n_trees: int, m: int, rng: Generator) -> Forest:
    return random_forest(X, y, n_trees, m, np.random.default_rng(0))


@mistake("random_forest", OTHER_RANDOMNESS, by_symptom=True, credit="promise")
def forest_from_another_generator(
    X: Floats, y: Classes, n_trees: int, m: int, rng: Generator
) -> Forest:
    return random_forest(X, y, n_trees, m, np.random.default_rng())


@mistake("out_of_bag_votes", "Every tree votes on every row. Which trees have not seen the row?")
def all_trees_vote(trees: list[Tree], replicates: Indices, X: Floats, n_classes: int) -> Any:
    return sum(np.eye(n_classes)[predict_tree(tree, X)] for tree in trees)


@mistake(
    "out_of_bag_votes",
    "Your trees vote on the rows that they were grown on. Out of bag means the other rows.",
)
def in_bag_votes(trees: list[Tree], replicates: Indices, X: Floats, n_classes: int) -> Any:
    everyone = sum(np.eye(n_classes)[predict_tree(tree, X)] for tree in trees)
    return everyone - out_of_bag_votes(trees, replicates, X, n_classes)


@mistake(
    "out_of_bag_votes",
    "No count rises above 1. Add each vote to those that are already there.",
    credit="understanding",
)
def overwrites_votes(trees: list[Tree], replicates: Indices, X: Floats, n_classes: int) -> Any:
    return np.minimum(out_of_bag_votes(trees, replicates, X, n_classes), 1)


@mistake(
    "out_of_bag_votes",
    "You return the winning class of each row. The result is the whole table of counts.",
    credit="understanding",
)
def returns_winners(trees: list[Tree], replicates: Indices, X: Floats, n_classes: int) -> Any:
    return out_of_bag_votes(trees, replicates, X, n_classes).argmax(axis=1)


@mistake(
    "permutation_importance",
    "Several columns are out of order at once. Shuffle one column, in a fresh copy of X each time.",
    by_symptom=True,
)
def never_restores_a_column(
    predict: Predictor, X: Floats, y: Classes, n_repeats: int, rng: Generator
) -> Any:
    before, table = np.mean(predict(X) != y), X.copy()
    rises = np.zeros(X.shape[1])
    for j in np.repeat(np.arange(X.shape[1]), n_repeats):
        rng.shuffle(table[:, j])
        rises[j] += np.mean(predict(table) != y) - before
    return rises / n_repeats


@mistake(
    "permutation_importance",
    "You replace a column's values. Keep the same values, and change only their order.",
    by_symptom=True,
)
def zeroes_the_column(
    predict: Predictor, X: Floats, y: Classes, n_repeats: int, rng: Generator
) -> Any:
    errors = [np.mean(predict(X * keep) != y) for keep in 1 - np.eye(X.shape[1])]
    return np.array(errors) - np.mean(predict(X) != y)


@mistake(
    "permutation_importance",
    "Each column needs n_repeats different shuffles. Draw a new order in every repeat.",
    by_symptom=True,
)
def shuffles_once(predict: Predictor, X: Floats, y: Classes, n_repeats: int, rng: Generator) -> Any:
    return permutation_importance(predict, X, y, 1, rng)


@mistake(
    "permutation_importance",
    "That is the error after shuffling. How much of it was there before?",
    credit="understanding",
)
def forgets_the_baseline(
    predict: Predictor, X: Floats, y: Classes, n_repeats: int, rng: Generator
) -> Any:
    return permutation_importance(predict, X, y, n_repeats, rng) + np.mean(predict(X) != y)


@mistake(
    "permutation_importance",
    "You add up the rises of the repeats. The importance is their mean.",
    credit="promise",
)
def adds_the_repeats(
    predict: Predictor, X: Floats, y: Classes, n_repeats: int, rng: Generator
) -> Any:
    return permutation_importance(predict, X, y, n_repeats, rng) * n_repeats


@mistake("permutation_importance", OWN_SEED, by_symptom=True, credit="promise")
def shuffles_from_own_seed(
    predict: Predictor, X: Floats, y: Classes, n_repeats: int, rng: Generator
) -> Any:
    return permutation_importance(predict, X, y, n_repeats, np.random.default_rng(0))


def squared_models(learner: Learner, X: Floats, y: Floats, n: int, rate: float, start: Any) -> Any:
    fitted, models = np.full(len(X), float(start)), []
    for _ in range(n):
        models.append(learner(X, y - fitted))
        fitted = fitted + rate * models[-1](X)
    return models


def added_up(start: Any, rate: float, models: list[Predictor]) -> Predictor:
    return lambda X: np.full(len(X), start) + rate * sum(model(X) for model in models)


@mistake("boost_squared", "Your F starts at 0. Which constant fits best?", credit="understanding")
def starts_at_zero(learner: Learner, X: Floats, y: Floats, n_rounds: int, rate: float) -> Any:
    return added_up(0, rate, squared_models(learner, X, y, n_rounds, rate, 0))


@mistake(
    "boost_squared",
    "Your predictor adds up the steps, but leaves out the constant that F started from.",
    credit="understanding",
)
def drops_the_start(learner: Learner, X: Floats, y: Floats, n_rounds: int, rate: float) -> Any:
    return added_up(0, rate, squared_models(learner, X, y, n_rounds, rate, y.mean()))


@mistake("boost_squared", NO_RATE, credit="understanding")
def ignores_the_rate(learner: Learner, X: Floats, y: Floats, n_rounds: int, rate: float) -> Any:
    return boost_squared(learner, X, y, n_rounds, 1)


@mistake("boost_squared", RATE_IN_TRAINING_ONLY, credit="understanding")
def predicts_without_rate(
    learner: Learner, X: Floats, y: Floats, n_rounds: int, rate: float
) -> Any:
    return added_up(y.mean(), 1, squared_models(learner, X, y, n_rounds, rate, y.mean()))


@mistake("boost_squared", "Every round fits the same residuals. They must change as F improves.")
def stale_residuals(learner: Learner, X: Floats, y: Floats, n_rounds: int, rate: float) -> Any:
    return added_up(y.mean(), rate, [learner(X, y - y.mean()) for _ in range(n_rounds)])


@mistake("boost_squared", "You fit the targets themselves. What does F still get wrong?")
def fits_the_targets(learner: Learner, X: Floats, y: Floats, n_rounds: int, rate: float) -> Any:
    return added_up(y.mean(), rate, [learner(X, y) for _ in range(n_rounds)])


@mistake("boost_squared", "Your steps lead away from the targets. Which sign has a residual?")
def climbs_the_loss(learner: Learner, X: Floats, y: Floats, n_rounds: int, rate: float) -> Any:
    return boost_squared(learner, X, y, n_rounds, -rate)


@mistake(
    "logistic_residuals",
    "That is the derivative itself. A residual points the way in which the loss falls.",
    credit="understanding",
)
def the_gradient(y: Classes, scores: Floats) -> Floats:
    return sigmoid(scores) - y


@mistake(
    "logistic_residuals", "You compare a label with a score. Turn it into a probability first."
)
def subtracts_the_score(y: Classes, scores: Floats) -> Floats:
    return y - scores


@mistake("logistic_residuals", "Your formula is for the labels −1 and +1. Here they are 0 and 1.")
def for_signed_labels(y: Classes, scores: Floats) -> Floats:
    return y * sigmoid(-y * scores)


@mistake("logistic_residuals", "You round the probability to a class, so how sure it is gets lost.")
def subtracts_the_class(y: Classes, scores: Floats) -> Any:
    return y - (scores > 0)


def logistic_models(
    learner: Learner, X: Floats, y: Classes, n: int, rate: float, start: Any
) -> list[Predictor]:
    scores, models = np.full(len(X), float(start)), []
    for _ in range(n):
        models.append(learner(X, logistic_residuals(y, scores)))
        scores = scores + rate * models[-1](X)
    return models


def log_odds(share: Any) -> Any:
    return np.log(share / (1 - share))


@mistake(
    "boost_logistic",
    "Your predictor returns the score F. Which function turns it into a probability?",
    credit="promise",
)
def returns_scores(learner: Learner, X: Floats, y: Classes, n_rounds: int, rate: float) -> Any:
    probability = boost_logistic(learner, X, y, n_rounds, rate)
    return lambda new_X: log_odds(probability(new_X))


@mistake(
    "boost_logistic",
    "Your score starts at the share of class 1. A score is not a probability, but its log odds.",
    credit="understanding",
)
def starts_at_the_share(learner: Learner, X: Floats, y: Classes, n_rounds: int, rate: float) -> Any:
    score = added_up(y.mean(), rate, logistic_models(learner, X, y, n_rounds, rate, y.mean()))
    return lambda new_X: sigmoid(score(new_X))


@mistake(
    "boost_logistic",
    "Your score starts at 0, which fits only when the two classes are equally common.",
    credit="understanding",
)
def starts_at_even_odds(learner: Learner, X: Floats, y: Classes, n_rounds: int, rate: float) -> Any:
    score = added_up(0, rate, logistic_models(learner, X, y, n_rounds, rate, 0))
    return lambda new_X: sigmoid(score(new_X))


@mistake("boost_logistic", NO_RATE, credit="understanding")
def takes_full_steps(learner: Learner, X: Floats, y: Classes, n_rounds: int, rate: float) -> Any:
    return boost_logistic(learner, X, y, n_rounds, 1)


@mistake("boost_logistic", "You boost the probability with the squared loss. Boost the score.")
def boosts_probabilities(learner: Learner, X: Floats, y: Any, n_rounds: int, rate: float) -> Any:
    return boost_squared(learner, X, y, n_rounds, rate)
