"""Classes of inputs that each lack one difficulty, drawn at a fixed seed."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any

import numpy as np

from outvote.engine.grading.cases import Case
from outvote.engine.grading.run_case import Code, run_case
from outvote.engine.grading.slips import Diagnosis
from outvote.engine.grading.suite import Suite
from outvote.engine.model.checks import ORDINARY, Check
from outvote.engine.model.compare import normalise
from outvote.engine.runner.rpc import FunctionProxy

SEED, FIRST_ATTEMPT = 0, 3000
DRAWS, LEAST_USABLE = 24, 16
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


def cases_of(plain: Plain, suite: Suite, exercise: str, size: int | None = None) -> list[Case]:
    drawn = _drawn(tuple(suite.aspects[exercise][ORDINARY]), size)
    return _usable(drawn, plain, suite.reference)  # type: ignore[arg-type]


@lru_cache(maxsize=256)
def _drawn(ordinary: tuple[Case, ...], size: int | None) -> tuple[Case, ...]:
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
            middle = [case for case in middle if size in (None, case.size)]
            chosen += [middle[n * len(middle) // DRAWS] for n in range(DRAWS) if middle]
    return tuple(
        case.redrawn(SEED, case.size or 0, attempt)
        for attempt, case in enumerate(chosen, FIRST_ATTEMPT)
    )


@dataclass
class Noting:
    """Notes the answers that some code gives."""

    code: Code
    answers: list[Any] = field(default_factory=list)
    output = ""

    def request(self, target: str, *args: Any, **kwargs: Any) -> Any:
        return self._noted(self.code.request(target, *args, **kwargs))

    def _noted(self, answer: Any) -> Any:
        if isinstance(answer, FunctionProxy):  # a predictor is known by what it predicts
            return FunctionProxy(
                lambda *a, **k: self._noted(answer(*a, **k)), answer.owner, answer.token
            )
        self.answers.append(normalise(answer))
        return answer


@lru_cache(maxsize=1024)
def _usable(drawn: tuple[Case, ...], plain: Plain, reference: Code) -> list[Case]:
    """Return the cases of the class that the reference passes, unless a guess could pass too."""
    if plain.condition and not any(plain.changes(case.values) for case in drawn):
        return []
    noting = Noting(reference)
    within = (replace(case, values=case.values | plain.changes(case.values)) for case in drawn)
    cases = [case for case in within if run_case(case, noting, reference).passed]
    return cases if len(cases) >= LEAST_USABLE and len({*map(repr, noting.answers)}) > 1 else []
