"""Code that is right on plain inputs keeps some points, and a guess or a wrong idea does not."""

import numpy as np
import pytest

from outvote.author.topics.suites import full_suite, visible_suite, with_variant
from outvote.author.topics.topic import find_topic
from outvote.engine.grading.credit import assess
from outvote_reference.forests.solution import best_split
from outvote_reference.linear.solution import numerical_gradient
from outvote_reference.trees.solution import best_threshold
from workbench import graded, script


def assessed(slug, name, function, seed=1):
    topic = find_topic(slug)
    return assess(full_suite(topic, seed), name, with_variant(topic, name, function))


def binary_gini(labels):
    return 2 * np.mean(labels) * (1 - np.mean(labels))


def gini_without_gaps(labels):
    return 1 - sum(np.mean(labels == k) ** 2 for k in range(len(set(labels))))


def one_against_the_rest(values, labels):
    return best_threshold(values, (labels == 1).astype(int))


def without_empty_folds(y, k, rng):
    classes = [rng.permutation(np.flatnonzero(y == label)) for label in np.unique(y)]
    folds = [np.concatenate([rows[fold::k] for rows in classes]) for fold in range(k)]
    return [fold for fold in folds if len(fold)]


def cut_by_position(X, y, columns):
    order = np.argsort(np.argsort(X, axis=0, kind="stable"), axis=0)
    column, position = best_split(order * 1.0, y, columns)
    return column, np.sort(X[:, column])[int(position)]


def square_only(A, B):
    return [[a @ B[j] for j in range(len(A))] for a in A]


@pytest.mark.parametrize(
    ("slug", "name", "function", "condition"),
    [
        ("forests", "gini", binary_gini, "only-more-classes"),
        ("forests", "gini", gini_without_gaps, "only-absent-classes"),
        ("forests", "best_split", cut_by_position, "only-ties"),
        ("trees", "best_threshold", one_against_the_rest, "only-more-classes"),
        ("validation", "stratified_folds", without_empty_folds, "only-remainder"),
        ("kernels", "linear_kernel", square_only, "only-unequal-tables"),
    ],
)
def test_code_that_is_right_on_a_class_of_inputs_gets_the_floor(slug, name, function, condition):
    found = assessed(slug, name, function)
    assert (found.share, found.condition.mistake) == (0.3, condition)


@pytest.mark.slow
def test_the_seed_does_not_decide_the_floor():
    shares = {assessed("trees", "best_threshold", one_against_the_rest, s).share for s in range(6)}
    assert shares == {0.3}


def test_a_predictor_that_is_often_right_keeps_credit_and_a_constant_one_does_not():
    def fails_at_times(X, y):
        predictor = find_topic("basics").functions["nearest_mean_learner"](X, y)
        return lambda rows: predictor(rows) + (X.sum() % 5 == 0)

    def constant(X, y):
        return lambda rows: np.zeros(len(rows), int)

    topic = find_topic("basics")
    shares = [
        assess(full_suite(topic, 1), name, with_variant(topic, name, function)).share
        for name, function in [
            ("nearest_mean_learner", fails_at_times),
            ("majority_learner", constant),
        ]
    ]
    assert shares == [0.3, 0]


def test_code_for_one_size_keeps_credit():
    def three_features(A, B):
        return ((A[:, None, :3] - B[:, :3]) ** 2).sum(axis=2) / (A.shape[1] == 3)

    topic, name = find_topic("kernels"), "squared_distances"
    found = assess(full_suite(topic, 1), name, with_variant(topic, name, three_features))
    assert found.share == 0.3 and "one size" in found.nearly.explanation


def test_code_that_fails_only_the_smallest_inputs_gets_the_floor():
    def needs_two_rows(A, B):
        return A @ B.T if len(A) > 1 else None

    assert assessed("kernels", "linear_kernel", needs_two_rows).share == 0.3


@pytest.mark.parametrize(
    "function", [lambda labels: 0.5, lambda labels: 0, lambda labels: np.mean(labels != labels[0])]
)
def test_a_guess_gets_no_floor(function):
    assert assessed("forests", "gini", function).share == 0


def test_there_is_no_floor_where_only_a_statistical_check_sees_the_idea():
    def never_resamples(learner, X, y, n_models, rng):
        return [learner(X, y) for _ in range(n_models)]

    assert assessed("bagging", "bag", never_resamples).share == 0


def with_a_fixed_step(f, point, h):
    return numerical_gradient(f, point, 1e-4)


def truncated_at_times(X, y, w, b):
    return np.vectorize(lambda margin: max(0, 1 - margin))(y * (X @ w + b))


@pytest.mark.parametrize(
    ("slug", "name", "function", "how"),
    [
        ("linear", "numerical_gradient", with_a_fixed_step, "approximate"),
        ("svm", "slacks", truncated_at_times, ""),
    ],
)
def test_code_that_is_nearly_right_gets_the_floor(slug, name, function, how):
    found = assessed(slug, name, function)
    assert (found.share, found.nearly.mistake) == (0.3, how)


def test_a_guess_that_is_always_close_gets_no_floor():
    assert assessed("bagging", "in_bag_share", lambda n: 0.64 + 1e-6 * n).share == 0


def test_a_catalogued_wrong_idea_gets_no_floor_for_being_often_right():
    mistake = find_topic("bayes").module("mistakes").asks_the_map_hypothesis
    assert assessed("bayes", "bayes_optimal", mistake).share == 0


def test_the_visible_checks_give_no_floor():
    topic = find_topic("forests")
    assert assess(visible_suite(topic), "gini", with_variant(topic, "gini", binary_gini)).share == 0


def test_the_class_of_inputs_is_the_cause():
    topic = find_topic("forests")
    code = script(topic, gini="return 2 * np.mean(labels) * (1 - np.mean(labels))")
    result = graded(code, topic, only=["gini"])["gini"]
    assert result.cause.endswith("fails only when there are classes other than 0 and 1.")
