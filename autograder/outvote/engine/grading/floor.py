"""A floor under the score of code that fails the ordinary aspect, but is right on plain inputs.

The plain inputs are drawn at a fixed seed, so the course's seed does not decide who gets it.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from outvote.engine.grading.behaviour import rounded
from outvote.engine.grading.cases import Case
from outvote.engine.grading.plain_inputs import AS_DRAWN, CLASSES, Noting, Plain, Values, cases_of
from outvote.engine.grading.repairs import excusing
from outvote.engine.grading.run_case import CaseResult, Code, run_case
from outvote.engine.grading.slips import Diagnosis, is_part_of
from outvote.engine.grading.suite import ChecksResult, Suite
from outvote.engine.model.checks import Mismatch
from outvote.engine.model.compare import close, paired_numbers
from outvote.engine.runner.failure import ProcessLost

NEAR, LEAST_ANSWERS = 0.05, 5
APPROXIMATE = Diagnosis(
    "approximate",
    "On many of the inputs that were tried it comes within a few percent of the right result, but "
    "no closer. Does your method only approximate it, or is a term wrong?",
)
OFTEN_RIGHT = Diagnosis(
    "",
    "It is right, or nearly so, on at least half of the inputs that were tried. Which step of "
    "your code treats this one differently?",
)
ON_PLAINER = Diagnosis("", "It is right, or nearly so, on many inputs that are plainer than this.")
AT_ONE_SIZE = Diagnosis(
    "", "It is right, or nearly so, on inputs of one size. Does your code assume a size?"
)


def plain_class(suite: Suite, exercise: str, verdict: ChecksResult, code: Code) -> Plain | None:
    """Return the first class of inputs on all of which the code is right, if there is one."""
    if suite.reference is None:
        return None
    names = suite.assignment.exercise(exercise).parameters
    failing = {result.case: _arguments(result, names) for result in verdict.failures}
    fixed = [values for case, values in failing.items() if case.size is None]
    for plain in CLASSES:
        if plain.condition and not all(map(plain.changes, fixed)):
            continue
        cases = cases_of(plain, suite, exercise)
        results = (run_case(case, code, suite.reference) for case in cases)
        failure = next((result for result in results if not result.passed), None)
        if failure and failure.fatal:
            return None
        if cases and not failure:
            explains = all(map(plain.changes, failing.values()))
            return plain if explains else replace(plain, condition=None)
    return None


def idea_shown(suite: Suite, exercise: str, code: Code) -> Diagnosis | None:
    """Return the words of the first of the exercise's easy checks that the code passes."""
    for case in (each for each in suite.ideas if each.check.exercise == exercise):
        if (result := run_case(case, code, suite.reference)).passed:
            return Diagnosis(case.id.replace("_", "-"), case.label)
        if result.fatal:
            break
    return None


def nearly_right(suite: Suite, exercise: str, code: Code) -> Diagnosis | None:
    """Say so if the code is right or close on half of a class of inputs, or on all of one size."""
    if suite.reference is None:
        return None
    with suppress(ProcessLost):
        for plain in CLASSES:
            if found := _often_right(cases_of(plain, suite, exercise), suite, code, 0.5):
                return found if plain is AS_DRAWN else ON_PLAINER
        for size in dict.fromkeys(case.size for case in cases_of(AS_DRAWN, suite, exercise)):
            if _often_right(cases_of(AS_DRAWN, suite, exercise, size), suite, code, 1):
                return AT_ONE_SIZE
    return None


def _often_right(cases: list[Case], suite: Suite, code: Code, least: float) -> Diagnosis | None:
    answers: list[str] = []
    inexact: list[Mismatch] = []

    def excuse(error: Mismatch) -> bool:
        near = _is_near(error) and is_part_of(error.got, noting.answers)
        inexact.extend([error] if near else [])
        return near

    for tried, case in enumerate(cases):
        if tried - len(answers) > (1 - least) * len(cases):
            return None
        with excusing(excuse):
            result = run_case(case, noting := Noting(code), suite.reference)
        if isinstance(result.error, ProcessLost):
            raise result.error
        answers += [repr(rounded([*map(_gist, noting.answers)], 2))] if result.passed else []
    if len(set(answers)) < LEAST_ANSWERS or len(answers) < least * len(cases):
        return None
    return APPROXIMATE if 2 * len(inexact) > len(answers) else OFTEN_RIGHT


def _gist(answer: Any) -> Any:
    """One value over and over is one answer, whatever the length."""
    return (
        answer.flat[0] if isinstance(answer, np.ndarray) and np.unique(answer).size == 1 else answer
    )


def _is_near(error: Mismatch) -> bool:
    pairs = list(paired_numbers(error.got, error.expected))
    with np.errstate(all="ignore"):
        if error.precise or not close(error.got, error.expected, 0, np.finfo(float).max):
            return False  # they differ in more than their numbers
        gaps = [(np.where(a == b, 0, a - b), np.where(np.isfinite(b), b, 0)) for a, b in pairs]
        return all(np.linalg.norm(gap) <= NEAR * np.linalg.norm(due) for gap, due in gaps)


def _arguments(result: CaseResult, names: Sequence[str]) -> Values:
    return dict(zip(names, result.calls[0].args, strict=False)) if result.calls else {}
