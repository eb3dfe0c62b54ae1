"""A floor under the score of code that fails the ordinary aspect, but is right on plain inputs.

The plain inputs are drawn at a fixed seed, so the course's seed does not decide who gets it.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any

import numpy as np

from outvote.engine.grading.behaviour import rounded
from outvote.engine.grading.cases import Case
from outvote.engine.grading.repairs import excusing
from outvote.engine.grading.run_case import CaseResult, Code, run_case
from outvote.engine.grading.slips import Diagnosis, is_part_of
from outvote.engine.grading.suite import ChecksResult, Suite
from outvote.engine.model.checks import ORDINARY, Check, Mismatch
from outvote.engine.model.compare import close, normalise, paired_numbers
from outvote.engine.runner.failure import ProcessLost

SEED, FIRST_ATTEMPT = 0, 3000
DRAWS, LEAST_USABLE = 24, 16
NEAR, LEAST_ANSWERS = 0.05, 5
APPROXIMATE = Diagnosis(
    "approximate",
    "On many inputs it comes within a few percent of the right result, but no closer. Does your "
    "method only approximate it, or is a small term wrong?",
)
OFTEN_RIGHT = Diagnosis(
    "",
    "It is right, or nearly so, on at least half of the inputs that were tried. Which step of "
    "your code treats this one differently?",
)
ON_PLAINER = Diagnosis("", "It is right, or nearly so, on many inputs that are plainer than this.")
# Only arguments with these names are changed. Others may have a structure that must be kept.
FEATURES, TABLES = ("X", "values", "scores"), ("A", "B")
LABELS = ("y", "labels", "truth", "predicted", "predictions", "votes")
Values = dict[str, Any]


@dataclass(frozen=True)
class Plain:
    """A class of inputs that lacks one difficulty."""

    changes: Callable[[Values], Values]
    """Returns the new arguments that bring a case into the class. One that is in it has none."""
    condition: Diagnosis | None = None


def _arrays(values: Values, names: tuple[str, ...], kinds: str) -> dict[str, np.ndarray]:
    named = {name: values[name] for name in names if isinstance(values.get(name), np.ndarray)}
    return {name: a for name, a in named.items() if a.ndim and a.size and a.dtype.kind in kinds}


def _labels(values: Values) -> dict[str, np.ndarray]:
    return {name: a for name, a in _arrays(values, LABELS, "iu").items() if a.min() >= 0}


def _no_gaps(values: Values) -> Values:
    labels = _labels(values)
    classes = sorted({int(label) for array in labels.values() for label in array.flat})
    if classes == list(range(len(classes))):
        return {}
    return {name: np.searchsorted(classes, array) for name, array in labels.items()}


def _two_classes(values: Values) -> Values:
    changed: Values = {name: a % 2 for name, a in _labels(values).items() if a.max() > 1}
    return changed | ({"n_classes": 2} if values.get("n_classes", 2) != 2 else {})


def _no_ties(values: Values) -> Values:
    """Move each row of a column up by a different fraction of the smallest gap."""
    changed: Values = {}
    if np.any(values.get("categorical", False)):
        return changed  # categories are meant to repeat
    for name, array in _arrays(values, FEATURES, "f").items():
        if (np.diff(np.sort(array, axis=0), axis=0) == 0).any():
            gap = np.diff(np.unique(array)).min(initial=1)
            changed[name] = (array.T + gap * np.linspace(0, 0.5, len(array))).T
    return changed


def _no_remainder(values: Values) -> Values:
    k, n = values.get("k"), values.get("n")
    if not isinstance(k, int) or k < 2:
        return {}
    if isinstance(n, int):
        return {"n": n + -n % k} if n % k else {}
    return {
        name: np.tile(array[::k], k)
        for name, array in _labels(values).items()
        if array.ndim == 1 and (np.unique(array, return_counts=True)[1] % k).any()
    }


def _equal_heights(values: Values) -> Values:
    tables = _arrays(values, TABLES, "iuf")
    heights = set(map(len, tables.values()))
    return {name: a[: min(heights)] for name, a in tables.items()} if len(heights) > 1 else {}


def _only(name: str, changes: Callable[[Values], Values], when: str) -> Plain:
    words = f"Of the ordinary inputs that were tried, it fails only when {when}."
    return Plain(changes, Diagnosis(f"only-{name}", words))


AS_DRAWN = Plain(lambda values: {})
CLASSES = [
    AS_DRAWN,
    _only("absent-classes", _no_gaps, "a class below the largest one does not occur"),
    _only("more-classes", _two_classes, "there are classes other than 0 and 1"),
    _only("remainder", _no_remainder, "the rows, or those of a class, do not divide evenly by `k`"),
    _only("ties", _no_ties, "a value occurs more than once in a column"),
    _only("unequal-tables", _equal_heights, "`A` and `B` differ in their number of rows"),
]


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
        cases = _cases_of(plain, suite, exercise)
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


def nearly_right(
    suite: Suite, exercise: str, verdict: ChecksResult, code: Code
) -> Diagnosis | None:
    """Say so if the code is right, or close, on half of a class of inputs, with varied answers."""
    if suite.reference is None or all(result.status == "error" for result in verdict.outcomes):
        return None
    with suppress(ProcessLost):
        for plain in CLASSES:
            if found := _often_right(_cases_of(plain, suite, exercise), suite, code):
                return found if plain is AS_DRAWN else ON_PLAINER
    return None


def _often_right(cases: list[Case], suite: Suite, code: Code) -> Diagnosis | None:
    answers: list[str] = []
    inexact: list[Mismatch] = []

    def excuse(error: Mismatch) -> bool:
        near = _is_near(error) and is_part_of(error.got, noting.answers)
        inexact.extend([error] if near else [])
        return near

    for tried, case in enumerate(cases):
        if 2 * (tried - len(answers)) > len(cases):
            return None
        with excusing(excuse):
            result = run_case(case, noting := _Noting(code), suite.reference)
        if isinstance(result.error, ProcessLost):
            raise result.error
        answers += [repr(rounded(noting.answers, 2))] if result.passed else []
    if 2 * len(answers) < len(cases) or len(set(answers)) < LEAST_ANSWERS:
        return None
    return APPROXIMATE if 2 * len(inexact) > len(answers) else OFTEN_RIGHT


def _is_near(error: Mismatch) -> bool:
    pairs = list(paired_numbers(error.got, error.expected))
    with np.errstate(all="ignore"):
        if error.precise or not close(error.got, error.expected, 0, np.finfo(float).max):
            return False  # they differ in more than their numbers
        gaps = [(np.where(a == b, 0, a - b), np.where(np.isfinite(b), b, 0)) for a, b in pairs]
        return all(np.linalg.norm(gap) <= NEAR * np.linalg.norm(due) for gap, due in gaps)


def _cases_of(plain: Plain, suite: Suite, exercise: str) -> list[Case]:
    drawn = _drawn(tuple(suite.aspects[exercise][ORDINARY]))
    return _usable(drawn, plain, suite.reference)  # type: ignore[arg-type]


def _arguments(result: CaseResult, names: Sequence[str]) -> Values:
    return dict(zip(names, result.calls[0].args, strict=False)) if result.calls else {}


@lru_cache(maxsize=256)
def _drawn(ordinary: tuple[Case, ...]) -> tuple[Case, ...]:
    """Draw from each test's check with the most cases, but not at its smallest or largest size."""
    if any(case.check.false_alarm for case in ordinary):
        return ()  # the idea lies in what a statistical check sees, and that is slow to repeat
    checks: dict[tuple[Any, Check], list[Case]] = {}
    for case in sorted((c for c in ordinary if c.size is not None), key=lambda c: c.size or 0):
        checks.setdefault((case.test, case.check), []).append(case)
    chosen = []
    for (test, _), cases in checks.items():
        if len(cases) == max(len(others) for (its, _), others in checks.items() if its is test):
            middle = cases[len(cases) // 3 : -1] if len(cases) > 3 else cases[-1:]
            chosen += [middle[number * len(middle) // DRAWS] for number in range(DRAWS)]
    return tuple(
        case.redrawn(SEED, case.size or 0, attempt)
        for attempt, case in enumerate(chosen, FIRST_ATTEMPT)
    )


@dataclass
class _Noting:
    """Notes the answers that some code gives."""

    code: Code
    answers: list[Any] = field(default_factory=list)
    output = ""

    def request(self, target: str, *args: Any, **kwargs: Any) -> Any:
        answer = self.code.request(target, *args, **kwargs)
        self.answers.append(normalise(answer))
        return answer


@lru_cache(maxsize=1024)
def _usable(drawn: tuple[Case, ...], plain: Plain, reference: Code) -> list[Case]:
    """Return the cases of the class that the reference passes, unless a guess could pass too."""
    if plain.condition and not any(plain.changes(case.values) for case in drawn):
        return []
    noting = _Noting(reference)
    within = (replace(case, values=case.values | plain.changes(case.values)) for case in drawn)
    cases = [case for case in within if run_case(case, noting, reference).passed]
    return cases if len(cases) >= LEAST_USABLE and len({*map(repr, noting.answers)}) > 1 else []
