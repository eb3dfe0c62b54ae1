"""Flawed code keeps some credit if it passes an easy check, and a guess does not."""

from itertools import combinations

import numpy as np
import pytest

from outvote.author.topics.suites import full_suite, with_variant
from outvote.author.topics.topic import all_topics, find_topic
from outvote.engine.grading.credit import assess
from outvote.engine.grading.floor import idea_shown
from outvote_reference.bayes.solution import log_class_prior, log_conditionals, log_joint
from outvote_reference.forests.solution import best_split, grow_tree, random_split
from outvote_reference.roc.solution import average_precision, cheapest_threshold, rank_auc
from outvote_reference.svm.solution import bias_from_dual, smo_step, solve_dual, solve_svr
from outvote_reference.trees.solution import entropy
from outvote_reference.tuning.solution import grid_search, learning_curve
from outvote_reference.validation.solution import cross_validate, k_folds

WITH_IDEAS = [topic for topic in all_topics() if (topic.folder / "ideas.py").exists()]


def two_sweeps(gram, y, C):
    alpha = np.zeros(len(y))
    for i, j in 2 * [*combinations(range(len(y)), 2)]:
        alpha = smo_step(alpha, y, gram, C, i, j)
    return alpha, bias_from_dual(alpha, y, gram, C)


def smooths_by_thirty(X, y, n_values, n_classes, smoothing=1.0):
    tables = log_conditionals(X, y, n_values, n_classes, 30.0)
    return lambda rows: log_joint(rows, log_class_prior(y, n_classes, 30.0), tables).argmax(axis=1)


def a_hundred_steps(X, y, penalty):
    w, b = np.zeros(X.shape[1]), 0.0
    for _ in range(100):
        errors = X @ w + b - y
        w, b = w - 0.01 * (X.T @ errors + penalty * w), b - 0.01 * errors.sum()
    return w, b


def worse_side_decides(values, labels):
    def worse(t):
        return max(entropy(labels[values <= t]), entropy(labels[values > t]))

    return min(np.unique(values)[:-1], key=worse)


@pytest.mark.parametrize("seed", [1, 2])
@pytest.mark.parametrize(
    ("slug", "name", "function"),
    [
        ("svm", "solve_dual", two_sweeps),
        ("bayes", "naive_bayes", smooths_by_thirty),
        ("tuning", "fit_ridge", a_hundred_steps),
        ("trees", "best_threshold", worse_side_decides),
    ],
)
def test_a_flawed_method_keeps_credit_at_any_seed(slug, name, function, seed):
    topic = find_topic(slug)
    found = assess(full_suite(topic, seed), name, with_variant(topic, name, function))
    assert found.share == 0.3 and "In an easier check" in found.nearly.explanation


@pytest.mark.parametrize(
    ("slug", "name", "guess"),
    [
        ("svm", "solve_dual", lambda gram, y, C: (np.zeros(len(y)), 0.0)),
        ("svm", "solve_dual", lambda gram, y, C: (np.full(len(y), C), 0.0)),
        ("svm", "solve_dual", lambda gram, y, C: (np.full(len(y), C / 2), 0.0)),
        ("bayes", "naive_bayes", lambda *args: lambda rows: rows[:, 0]),
        ("tuning", "fit_ridge", lambda X, y, penalty: (np.ones(X.shape[1]), y.mean())),
        ("linear", "fit_logistic", lambda X, y, step_size, n_steps: (-X.T @ y, 0.0)),
        ("trees", "best_threshold", lambda values, labels: np.median(values)),
        ("forests", "boost_squared", lambda learner, X, y, n_rounds, rate: learner(X, y)),
        ("bagging", "bootstrap_indices", lambda n, rng: rng.permutation(n)),
        ("bagging", "bootstrap_indices", lambda n, rng: np.arange(n) // 2 * 2),
        ("kernels", "gaussian_kernel", lambda A, B, width: np.exp(-A @ B.T / width)),
    ],
)
def test_a_guess_shows_no_idea(slug, name, guess):
    topic = find_topic(slug)
    assert idea_shown(full_suite(topic, 1), name, with_variant(topic, name, guess)) is None


def two_strata(y, k, rng):
    zeros, ones = (np.array_split(np.flatnonzero(y == label), k) for label in (0, 1))
    return [np.concatenate(pair) for pair in zip(zeros, ones, strict=True)]


def forest_on(sample):
    def forest(X, y, n_trees, m, rng):
        samples = [rng.integers(len(X), size=len(X) - 1) for _ in range(n_trees)]
        parts = [(X[sample(rows)], y[sample(rows)]) for rows in samples]
        return [
            grow_tree(*part, lambda *node: random_split(*node, 1, rng)) for part in parts
        ], samples

    return forest


def errors_after(change):
    def errors(predict, X, y, n_repeats, rng):
        tables = [np.where(column, change(X, rng), X) for column in np.eye(X.shape[1])]
        return [np.mean(predict(table) != y) for table in tables]

    return errors


def two_class_out_of_bag(predictions, replicates, y):
    unseen = np.array([~np.isin(np.arange(len(y)), rows) for rows in replicates])
    return np.mean((np.mean(predictions, axis=0, where=unseen) > 0.5) != y)


def ten_passes(points, labels):
    w, b = np.zeros(points.shape[1]), 0.0
    for x, label in 10 * [*zip(points, labels, strict=True)]:
        if label * (w @ x + b) <= 0:
            w, b = w + label * x, b + label
    return w, b


def between_the_means(X, y):
    high, low = X[y > 0].mean(axis=0), X[y < 0].mean(axis=0)
    return high - low, (low @ low - high @ high) / 2


def soft_and_unbiased(X, y):
    return (solve_dual(X @ X.T, y, 1.0)[0] * y) @ X, 0.0


def on_a_grid(function):
    return lambda truth, scores, *costs: function(truth, np.floor(scores * 100) / 100, *costs)


FLAWS_AND_GUESSES = {
    "validation.k_folds": (
        lambda n, k, rng: np.array_split(rng.permutation(n)[:-3], 10),
        lambda n, k, rng: rng.choice(n, (k, n // k)),
    ),
    "validation.stratified_folds": (two_strata, lambda y, k, rng: k_folds(len(y), k, rng)),
    "validation.cross_validate": (
        lambda learner, X, y, _: cross_validate(learner, X, y, np.array_split(range(len(y)), 5)),
        lambda learner, X, y, folds: [np.mean(learner(X, y)(X[f]) != y[f]) for f in folds],
    ),
    "forests.random_split": (
        lambda X, y, m, rng: best_split(X, y, rng.choice(X.shape[1], 2)),
        lambda X, y, m, rng: (j := rng.integers(X.shape[1]), np.median(X[:, j])),
    ),
    "forests.random_forest": (forest_on(lambda rows: rows), forest_on(lambda rows: slice(None))),
    "forests.permutation_importance": (
        errors_after(lambda X, rng: rng.choice(X, len(X))),
        errors_after(lambda X, rng: 0),
    ),
    "bagging.bagged_vote": (
        lambda predictors, X: sum(predict(X) for predict in predictors) >= 3,
        lambda predictors, X: predictors[0](X),
    ),
    "bagging.out_of_bag_error": (
        two_class_out_of_bag,
        lambda predictions, replicates, y: np.mean((predictions.mean(axis=0) > 0.5) != y),
    ),
    "vc.separating_hyperplane": (ten_passes, between_the_means),
    "svm.hard_margin": (soft_and_unbiased, between_the_means),
    "svm.solve_svr": (
        lambda *problem: (solve_svr(*problem)[0] / 2, 0.0),
        lambda gram, t, C, epsilon: (np.linalg.solve(gram + np.eye(len(t)), t - t.mean()), 0.0),
    ),
    "roc.rank_auc": (on_a_grid(rank_auc), lambda truth, scores: np.mean((scores > 0.5) == truth)),
    "roc.average_precision": (
        on_a_grid(average_precision),
        lambda truth, scores: truth[scores > 0.5].mean(),
    ),
    "roc.cheapest_threshold": (
        on_a_grid(cheapest_threshold),
        lambda truth, scores, fp_cost, fn_cost: fp_cost / (fp_cost + fn_cost),
    ),
    "tuning.three_way_split": (
        lambda n, n_valid, n_test, rng: np.split(rng.permutation(n), [n * 7 // 10, n * 17 // 20]),
        lambda n, a, b, rng: [rng.permutation(n)[:size] for size in (n - a - b, a, b)],
    ),
    "tuning.grid_search": (
        lambda learners, loss, X, y, k: grid_search(learners, loss, X, y, 10),
        lambda learners, loss, X, y, k: np.argmin([loss(y, fit(X, y)(X)) for fit in learners]),
    ),
    "tuning.learning_curve": (
        lambda learner, loss, X, y, *rest: learning_curve(learner, loss, X[::-1], y[::-1], *rest),
        lambda *args: (1 / np.array(args[-1]), 2 / np.array(args[-1])),
    ),
    "bayes.log_class_prior": (
        lambda y, n_classes, smoothing: np.log([1 - y.mean(), y.mean()]),
        lambda y, n_classes, smoothing: np.full(n_classes, -np.log(n_classes)),
    ),
    "bayes.log_conditionals": (
        lambda X, y, *_: [[(X[y == v] == a).mean(axis=0) for a in (0, 1)] for v in (0, 1)],
        lambda X, y, *_: [[(a == X).mean(axis=0) for a in (0, 1)]] * 2,
    ),
}


@pytest.mark.parametrize("exercise", FLAWS_AND_GUESSES)
def test_an_easy_check_tells_a_flaw_from_a_guess(exercise):
    slug, name = exercise.split(".")
    topic = find_topic(slug)
    suite = full_suite(topic, 1)
    flawed, guess = (with_variant(topic, name, each) for each in FLAWS_AND_GUESSES[exercise])
    assert idea_shown(suite, name, flawed)
    assert idea_shown(suite, name, guess) is None


@pytest.mark.parametrize("topic", WITH_IDEAS, ids=lambda topic: topic.slug)
def test_the_reference_shows_every_idea(topic):
    suite = full_suite(topic, 1)
    assert suite.ideas
    assert all(idea_shown(suite, case.check.exercise, suite.reference) for case in suite.ideas)
