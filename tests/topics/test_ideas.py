"""Flawed code keeps some credit if it passes an easy check, and a guess does not."""

from itertools import combinations

import numpy as np
import pytest

from outvote.author.topics.suites import full_suite, with_variant
from outvote.author.topics.topic import all_topics, find_topic
from outvote.engine.grading.credit import assess
from outvote.engine.grading.floor import idea_shown
from outvote_reference.bayes.solution import log_class_prior, log_conditionals, log_joint
from outvote_reference.svm.solution import bias_from_dual, smo_step
from outvote_reference.trees.solution import entropy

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


@pytest.mark.parametrize("topic", WITH_IDEAS, ids=lambda topic: topic.slug)
def test_the_reference_shows_every_idea(topic):
    suite = full_suite(topic, 1)
    assert suite.ideas
    assert all(idea_shown(suite, case.check.exercise, suite.reference) for case in suite.ideas)
