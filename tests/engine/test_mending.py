"""Code that a small edit mends keeps some credit, and a wrong idea does not."""

import ast
from dataclasses import replace

import pytest

from outvote.author.topics.suites import full_suite
from outvote.author.topics.topic import find_topic
from outvote.engine.grading.grader import Options, grade_program
from outvote.engine.grading.mending.crashes import crashes_at
from outvote.engine.grading.mending.edits import applied
from outvote.engine.grading.mending.results import slips_in
from outvote.engine.runner.remote import Remote
from outvote.engine.submission.program import program_from_source
from workbench import METRICS, graded, not_passed, notebook, script

COUNTING = """right = 0
    for i in range({}):
        if truth[i] == predicted[i]:
            right {} 1
    return right / len(truth)"""
ONE_SLIP = COUNTING.format("len(truth)", "=")
MISSPELT = "return np.mean(truht == predicted)"


def accuracy(body):
    return graded(script(accuracy=body), only=["accuracy"])["accuracy"]


def share(result):
    return round(result.score / result.max_score, 2)


@pytest.mark.parametrize(
    "body",
    [
        MISSPELT,
        "return np.mean(Truth == predicted)",
        "return np.maen(truth == predicted)",
        "return fsum(truth == predicted) / len(truth)",
        "return len(filter(None, truth == predicted)) / len(truth)",
        "return np.sum(t == p for t, p in zip(truth, predicted)) / len(truth)",
        COUNTING.format("truth", "+="),
        "return np.mean(y_true == predicted)",
        "return np.mean(truth == predicted, exis=0)",
        "return np.mean([same for _, same in dict(enumerate(truth == predicted)).iteritems()])",
        "ratio = ratio(np.sum(truth == predicted), len(truth))\n    return ratio",
        "return np.mean(truth == predicted)[0]",
        "return np.product(1) * np.mean(truht == predicted)",
        "same = dict(enumerate(truth == predicted))\n    return np.mean(same.values()[:])",
        "history.append(truth)\n    return np.mean(truth == predicted)",
        "same = truht == predicted\n    return np.mean(smae)",
        "return 100 * np.mean(truht == predicted)",
    ],
)
def test_a_crash_that_a_small_edit_mends_keeps_credit_and_stays_an_error(body):
    result = accuracy(body)
    assert (share(result), result.status) == (0.3, "error")
    assert "once it no longer raises" in result.note


@pytest.mark.parametrize(
    "body",
    [
        "return answer",
        "return np.mean(truht)",
        "return np.mean(truht & predicted)",
        "raise ValueError(truth)\n    return np.mean(truth == predicted)",
        "1 / 0\n    return np.mean(truth == predicted)",
        "1 / 0\n    " + COUNTING.format("len(truth)", "+="),
        "return np.mean(truth == predicted",
    ],
)
def test_a_crash_with_no_idea_behind_it_earns_nothing(body):
    result = accuracy(body)
    assert (result.score, result.status, result.note) == (0, "error", "")


def test_a_wrong_result_is_pointed_to_its_line_but_not_given_the_edit():
    text = script(accuracy=ONE_SLIP)
    line = text[: text.index("right = 1")].count("\n") + 1
    result = graded(text, only=["accuracy"])["accuracy"]
    assert (share(result), result.status) == (0.3, "wrong")
    assert f"One place for it is metrics.py:{line}." in result.note
    assert "+=" not in result.message


def test_a_crash_may_be_mended_on_another_line():
    result = accuracy(COUNTING.format("len(truth) + 1", "+="))
    assert (share(result), result.status) == (0.3, "error") and "One small change" in result.note


def test_a_lost_return_is_mended_in_code_of_any_length():
    result = accuracy("share = np.mean(truth == predicted)")
    assert (share(result), result.mistake) == (0.3, "returns-none")
    assert accuracy("share = np.mean(truth & predicted)").score == 0


def test_a_method_that_lacks_self_is_mended():
    judge = "\n\nclass Judge:\n    def share(same):\n        return np.mean(same)\n"
    text = script(accuracy="return Judge().share(truth == predicted)") + judge
    assert share(graded(text, only=["accuracy"])["accuracy"]) == 0.3


def test_one_edit_from_a_catalogued_slip_keeps_credit_without_a_line():
    result = accuracy(ONE_SLIP.replace("right / len(truth)", "right * 1.0"))
    assert share(result) == 0.3 and "two small slips" in result.note


def test_a_notebook_is_mended_too():
    result = graded({"metrics.ipynb": notebook(accuracy=ONE_SLIP)}, only=["accuracy"])["accuracy"]
    assert share(result) == 0.3 and ", line " in result.note


def test_in_short_code_one_operator_is_the_idea():
    assert accuracy("return np.sum(truth == predicted) * len(truth)").score == 0


def test_a_catalogued_wrong_idea_is_not_mended():
    body = (
        "hits = np.sum(truth & predicted)\n    n = len(truth)\n    n = n + 0\n    return hits / n"
    )
    result = accuracy(body)
    assert (result.score, result.mistake) == (0, "forgets-true-negatives")


@pytest.mark.parametrize(
    "suite",
    [
        replace(full_suite(METRICS, 1), reference=None),
        replace(full_suite(METRICS, 1), signatures=lambda name: []),
    ],
    ids=["no reference", "no catalogue"],
)
def test_mending_needs_the_reference_and_a_catalogue(suite):
    program = program_from_source(METRICS.assignment, script(accuracy=MISSPELT))
    assert grade_program(suite, program, Options(Remote, only=["accuracy"]))["accuracy"].score == 0


def test_an_edit_leaves_nothing_behind_for_a_later_exercise():
    helper = "\n\ndef quotient(a, b):\n    return a / bb\n"
    text = script(
        accuracy="return quotient(np.sum(truth == predicted), len(truth))",
        baseline_accuracy="return quotient(max(np.sum(truth), np.sum(~truth)), len(truth))",
    )
    result = graded(text + helper)
    assert not_passed(result) == {"accuracy": "error", "baseline_accuracy": "error"}


def test_an_edit_that_never_ends_does_not_stop_the_search():
    body = """i, right = 0, 0
    while i < len(truth):
        i += 1
        same = int(truth[i - 1] == predicted[i - 1])
        right = same
    return right / len(truth)"""
    assert "One small change" in accuracy(body).note


@pytest.mark.parametrize("slug", ["trees", "svm", "capstone"])
def test_every_edit_of_a_reference_solution_is_python(slug):
    tree = ast.parse(find_topic(slug).text("solution.py")).body[-1]
    lines = range(tree.lineno, tree.end_lineno + 1)
    edits = [*slips_in(tree), *(edit for n in lines for edit in crashes_at(tree, n, "", []))]
    before = ast.dump(tree)
    sources = {applied(tree, edit)[0] for edit in edits[::5]}
    assert len(sources) > 1 and ast.dump(tree) == before
    assert all(ast.parse(source).body for source in sources)
