"""What a function's wrong results have in common."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from outvote.engine.grading.repairs import Repair
from outvote.engine.grading.run_case import CaseResult, Code
from outvote.engine.grading.shapes import shared_by, wrong_shapes
from outvote.engine.grading.slips import Diagnosis, fails_in_its_result
from outvote.engine.model.assignment import Exercise
from outvote.engine.model.checks import Mismatch
from outvote.engine.model.compare import numeric

# With fewer inputs, wrong values or different values than these, a pattern may be chance.
LEAST_INPUTS, LEAST_WRONG, LEAST_STEPS = 3, 5, 8


def pattern(
    exercise: Exercise, shown: CaseResult, failures: list[CaseResult], reference: Code | None
) -> Diagnosis | None:
    """Describe the failure that is shown, in words that hold for all that fail in that part."""
    alike = [r for r in failures if r.status == "wrong" and r.calls and _part(r) == _part(shown)]
    if shown.status != "wrong" or len(alike) < LEAST_INPUTS:
        return None
    if wrong_shapes(exercise, shown, reference):
        shapes = [each for result in alike if (each := wrong_shapes(exercise, result, reference))]
        return shared_by(shapes) if len(shapes) >= LEAST_INPUTS else None
    pairs = [pair for result in alike if (pair := _pair(result.error))]
    if len(pairs) < len(alike):
        return None
    own = all(map(fails_in_its_result, alike))
    with np.errstate(all="ignore"):
        found = next((row for row in OF_NUMBERS + own * OF_RESULTS if row[2](pairs)), None)
    return found and Diagnosis(found[0], found[1].format(_part(shown) or "result"))


def _part(result: CaseResult) -> str | None:
    return result.error.what if isinstance(result.error, Mismatch) else "form"


@dataclass(frozen=True)
class _Pair:
    got: np.ndarray
    due: np.ndarray
    wrong: np.ndarray


def _pair(error: BaseException | None) -> _Pair | None:
    if not (isinstance(error, Mismatch) and numeric(error.got) and numeric(error.expected)):
        return None
    got, due = (np.atleast_1d(np.asarray(x, float)) for x in (error.got, error.expected))
    if got.shape != due.shape:
        return None
    return _Pair(got, due, ~np.isclose(got, due, error.rtol, error.atol, equal_nan=True))


Test = Callable[[list[_Pair]], bool]


def _wherever_wrong(holds: Callable[[np.ndarray, np.ndarray], Any]) -> Test:
    def test(pairs: list[_Pair]) -> bool:
        got, due = np.hstack([[p.got[p.wrong], p.due[p.wrong]] for p in pairs])
        return len(got) >= LEAST_WRONG and bool(np.all(holds(got, due)))

    return test


def _in_each(holds: Callable[[_Pair], Any]) -> Test:
    """Results with few values fit such a rule by chance, so two must have three or more."""
    return lambda pairs: all(map(holds, pairs)) and sum(len({*p.due.flat}) > 2 for p in pairs) > 1


def _all_equal(values: np.ndarray) -> bool:
    return bool(np.isfinite(values).all() and np.allclose(values, values.flat[:1], 1e-4, 1e-9))


@np.errstate(all="ignore")
def _in_proportion(pair: _Pair) -> bool:
    counted = pair.wrong | (pair.due != 0)
    ratios = pair.got[counted] / pair.due[counted]
    return _all_equal(ratios) and bool((ratios > 0).all())


@np.errstate(all="ignore")
def _is_offset(pair: _Pair) -> bool:
    return _all_equal(pair.got - pair.due)


def _ordered(sign: int) -> Test:
    """Is each value one rising, or one falling, function of the right value, over all inputs?"""

    def ordered(pairs: list[_Pair]) -> bool:
        both = np.hstack([[sign * p.got.ravel(), p.due.ravel()] for p in pairs])
        got, due = both[:, np.argsort(both[1])]
        level = np.isclose(got[1:], got[:-1], 1e-6, 1e-9)
        rises = (np.diff(got) > 0) & (np.diff(due) > 1e-9 * abs(due[1:]))
        return bool((level | rises).all() and (~level).sum() >= LEAST_STEPS)

    return ordered


def _is_constant(pairs: list[_Pair]) -> bool:
    """Few different right values could be missed by code that does read its input."""
    got, due = np.hstack([[p.got.ravel(), p.due.ravel()] for p in pairs])
    return _all_equal(got) and len(np.unique(due)) > LEAST_INPUTS


PARTLY_RIGHT: list[tuple[str, str, Callable[[_Pair], bool]]] = [
    (
        "wrong-first-entry",
        "Only the first entry of your {} is wrong.",
        lambda pair: not pair.wrong.flat[1:].any(),
    ),
    (
        "wrong-last-entry",
        "Only the last entry of your {} is wrong.",
        lambda pair: not pair.wrong.flat[:-1].any(),
    ),
    (
        "wrong-scale",
        "The entries of your {} are in the right proportions, but on the wrong scale. What do "
        "you multiply or divide them all by?",
        _in_proportion,
    ),
    (
        "wrong-offset",
        "All the entries of your {} are off by the same amount. Which term do they all share?",
        _is_offset,
    ),
]


def partly_right(failures: list[CaseResult]) -> Iterator[Repair]:
    """Yield a repair if each wrong array is the right one but for an end, a factor or a term."""
    own = filter(fails_in_its_result, failures)
    pairs = [pair for result in own if (pair := _pair(result.error))]
    for name, words, holds in PARTLY_RIGHT if len(pairs) == len(failures) else []:
        if _in_each(holds)(pairs):
            diagnosis = Diagnosis(name, words.format(_part(failures[0]) or "result"))
            yield Repair(diagnosis, "understanding", excuse=partial(_fits, holds))


def _fits(holds: Callable[[_Pair], bool], error: Mismatch) -> bool:
    pair = _pair(error)
    return pair is not None and np.ndim(error.expected) > 0 and holds(pair)


_EVERY = "Every wrong value in your {} "
_BY_HAND = " Work the example by hand, and find the first step at which your code differs."
# The first row that fits counts, so the more that a row says, the earlier it stands.
# A row with no id says too little to be a cause, so its group still waits for the instructor.
OF_NUMBERS: list[tuple[str, str, Test]] = [
    (
        "",
        _EVERY + "was the same number, whatever the input. Which step loses the "
        "differences between inputs?",
        _is_constant,
    ),
    (
        "wrong-sign",
        _EVERY + "had the right size but the wrong sign.",
        _wherever_wrong(lambda got, due: np.isclose(got, -due) & (abs(due) != 1).any()),
    ),
    (
        "below-zero",
        _EVERY + "was negative, where 0 was due.",
        _wherever_wrong(lambda got, due: (got < 0) & (due == 0)),
    ),
    (
        "",
        _EVERY + "was True, or 1, where False, or 0, was due. Which condition is missing?",
        _wherever_wrong(lambda got, due: (got == 1) & (due == 0)),
    ),
    (
        "",
        _EVERY + "was False, or 0, where True, or 1, was due. Which case is missing?",
        _wherever_wrong(lambda got, due: (got == 0) & (due == 1)),
    ),
    (
        "truncated",
        _EVERY + "had lost its fraction. Look for // or an array of integers.",
        _wherever_wrong(lambda got, due: (got == np.trunc(due)) & got.any()),
    ),
    *((name, words, _in_each(holds)) for name, words, holds in PARTLY_RIGHT),
]
# These say nothing of a score that the check works out: any poor choice has too large an error.
OF_RESULTS: list[tuple[str, str, Test]] = [
    (
        "wrong-width",
        "The two values of your {} have the right midpoint, but the wrong distance from it.",
        lambda pairs: all(
            p.got.shape == (2,) and p.due[0] < p.due[1] and np.isclose(p.got.sum(), p.due.sum())
            for p in pairs
        ),
    ),
    (
        "",
        "The values of your {} rise and fall with the right ones, but on another scale. Look for "
        "a wrong constant, or for a step too many or too few, such as a root or a logarithm.",
        _ordered(1),
    ),
    (
        "",
        "The values of your {} fall where the right ones rise. Look at the signs, and at what you "
        "divide by.",
        _ordered(-1),
    ),
    ("", _EVERY + "was too large." + _BY_HAND, _wherever_wrong(np.greater)),
    ("", _EVERY + "was too small." + _BY_HAND, _wherever_wrong(np.less)),
]
