"""Close results pass, and the right idea earns part of the points."""

from dataclasses import replace

import numpy as np
import pytest

from outvote.author.audit.scores import _ordering
from outvote.author.topics.suites import full_suite, with_variant
from outvote.author.topics.topic import find_topic
from outvote.checks import expect, mistake
from outvote.engine.grading.credit import assess
from outvote.engine.grading.diagnosis import signature
from outvote.engine.model.checks import Mismatch
from workbench import METRICS, graded, script

MEAN = "np.mean(truth == predicted)"


def outcome(slug, name, body, seed=1):
    topic = find_topic(slug)
    result = graded(script(topic, **{name: body}), topic, seed, only=[name])[name]
    return round(result.score / result.max_score, 2), result.mistake


@pytest.mark.parametrize(
    ("body", "due"),
    [
        (f"return round({MEAN}, 6)", (1, None)),
        (f"return np.float32({MEAN})", (1, None)),
        ("return np.sum(truth == predicted) / (len(truth) + 1e-7)", (1, None)),
        (f"return round({MEAN}, 5)", (0.9, "rounded")),
        (f"return round({MEAN}, 2)", (0.9, "rounded")),
        ("return np.sum(truth == predicted) / (len(truth) + 1e-3)", (0.9, "near-miss")),
        (f"return 100 * {MEAN}", (0.8, "in-percent")),
        (f"return [{MEAN}]", (0.8, "extra-axis")),
        (f"return format({MEAN}, '.3f')", (0.8, "text-for-value")),
        ("return '0.5'", (0, "text-for-value")),
        ("return np.sum(t == 1 for t in truth)", (0, "generator-for-array")),
        ("return len(range(truth)) * 0", (0, "not-an-integer")),
        (f"return {MEAN} + 0.01", (0.3, "approximate")),
        (f"return {MEAN} + 0.1", (0, None)),
    ],
)
def test_the_score_follows_how_close_the_result_is(body, due):
    assert outcome("metrics", "accuracy", body) == due


def test_a_count_must_be_exact_and_a_check_can_demand_precision():
    expect(1e-7, 0)
    expect(1_000_000.5, 1_000_000.25)
    with pytest.raises(Mismatch):
        expect(1_000_001, 1_000_000)
    with pytest.raises(Mismatch):
        expect(1e-7, 0, precise=True)


def test_an_epsilon_in_a_logarithm_costs_nothing():
    body = "p = np.bincount(labels) / len(labels); return -p @ np.log2(p + 1e-9)"
    assert outcome("trees", "entropy", body) == (1, None)


def test_the_global_generator_costs_the_same_in_every_exercise():
    drawn = outcome("bagging", "bootstrap_indices", "return np.random.choice(n, n)")
    dealt = outcome("validation", "k_folds", "return np.array_split(np.random.permutation(n), k)")
    assert drawn[0] == dealt[0] == 0.6 and drawn[1] and dealt[1]


def test_a_wrong_draw_from_the_global_generator_earns_nothing():
    assert outcome("bagging", "bootstrap_indices", "return np.random.permutation(n)")[0] == 0


def test_a_spare_end_point_keeps_most_of_the_points():
    body = (
        "t = np.r_[np.inf, np.unique(scores)[::-1], -np.inf]; yes = scores >= t[:, None]\n"
        "    return yes[:, ~truth].mean(axis=1), yes[:, truth].mean(axis=1), t"
    )
    assert outcome("roc", "roc_curve", body) == (0.8, "extra-last-point")


def test_a_removed_name_costs_a_slip_of_form_only_if_the_rest_is_right():
    assert outcome("roc", "auc", "return np.trapz(tpr, fpr)") == (0.8, "removed-name")
    assert outcome("roc", "auc", "return np.trapz(tpr)") == (0, "removed-name")


def test_booleans_that_are_added_are_named():
    body = "return 2 * np.sum(truth & predicted) / np.sum(truth + predicted)"
    assert outcome("metrics", "f1_score", body) == (0.8, "booleans-as-numbers")


def test_a_catalogued_mistake_earns_its_level_and_a_second_slip_costs_too():
    recall, suite = METRICS.functions["recall"], full_suite(METRICS, 1)

    def doubled(truth, predicted):
        return 2 * recall(truth, predicted)

    def share(function):
        return assess(credited, "recall", with_variant(METRICS, "recall", function)).share

    verdict = suite.judge("recall", with_variant(METRICS, "recall", doubled))
    known = signature("doubled", mistake("recall", "Twice.", credit="form"), verdict)
    credited = replace(suite, signatures=lambda name: [known])
    assert share(doubled) == pytest.approx(0.8)
    assert share(lambda *pair: np.nan_to_num(doubled(*pair))) == pytest.approx(0.8 * 0.6)
    assert share(lambda *pair: 1.0) == 0


def test_an_unknown_level_is_refused():
    with pytest.raises(ValueError, match="one of precision, form"):
        mistake("recall", "Words.", credit="most")


@pytest.mark.parametrize(
    ("second", "shares", "complaint"),
    [
        (mistake("recall", "Other."), (0.8, 0.6), None),
        (mistake("recall", "Other."), (0.8, 0.87), "below max"),
        (mistake("recall", "Other."), (0.9, 0), "not the 80% of its level"),
        (mistake("precision", "Slip."), (0.8, 0.6), "the same slip earns 80% in recall"),
    ],
)
def test_the_audit_finds_credit_that_is_out_of_order(second, shares, complaint):
    mistakes = {min: mistake("recall", "Slip.", credit="form"), max: second}
    misses = _ordering(METRICS, mistakes, dict(zip(mistakes, shares, strict=True))).misses
    assert [complaint in miss for miss in misses] == ([True] if complaint else [])


FIT = "dw, db = logistic_gradient(X, y, w, b); w, b = w - step_size * dw, b - step_size * db"
START = "w, b = {}, 0\n    for _ in range(n_steps): " + FIT + "\n    return w, b"
MEANS = "return [X[y == k].mean(axis=0) for k in dict.fromkeys(y)]"
TWO_BY_TWO = "return [[np.sum((truth == i) & (predicted == j)) for j in (0, 1)] for i in (0, 1)]"
ONE_LESS = "return np.sum(truth == predicted) / max(len(truth) - 1, 1)"


@pytest.mark.parametrize(
    ("slug", "name", "body", "due"),
    [
        ("metrics", "accuracy", f"return round(100 * {MEAN}, 2)", (0.8, "in-percent")),
        ("metrics", "accuracy", f"print('It is', {MEAN})", (0.6, "printed-not-returned")),
        ("metrics", "accuracy", "print('It is', 0.5)", (0, "printed-not-returned")),
        ("metrics", "accuracy", f"return {MEAN} / len(truth)", (0.3, "mean-for-sum")),
        ("metrics", "accuracy", f"return {MEAN} / 2", (0.3, "constant-factor")),
        ("metrics", "accuracy", f"return -2 * {MEAN}", (0, "constant-factor")),
        ("metrics", "accuracy", ONE_LESS, (0.3, "n-or-one-less")),
        ("metrics", "accuracy", "return truth == predicted", (0.3, "not-combined")),
        ("metrics", "accuracy", "return truth != predicted", (0, "too-many-axes-returned")),
        ("metrics", "confusion_matrix", TWO_BY_TWO, (0.3, "only-more-classes")),
        ("basics", "class_means", MEANS, (0.6, "wrong-order")),
        ("basics", "rows_of_class", "return X[y == label].ravel()", (0.8, "wrong-shape")),
        ("basics", "rows_of_class", "return X[y == label][:-1]", (0.8, "no-last-point")),
        (
            "linear",
            "fit_logistic",
            START.format("np.random.randn(len(X.T))"),
            (0.6, "random-start"),
        ),
        ("linear", "fit_logistic", START.format("np.ones(len(X.T))"), (0.3, "finds-the-direction")),
    ],
)
def test_a_general_slip_is_named_and_priced(slug, name, body, due):
    assert outcome(slug, name, body) == due


def test_a_failed_import_of_a_removed_name_is_a_slip_of_form():
    roc = find_topic("roc")
    code = "from scipy.integrate import trapz\n" + script(roc, auc="return trapz(tpr, fpr)")
    result = graded(code, roc, only=["auc"])["auc"]
    assert result.score == pytest.approx(0.8 * result.max_score)
    assert "`scipy.integrate.trapezoid`" in result.cause
