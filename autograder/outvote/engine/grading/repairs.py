"""Slips that are proved by undoing them: with the slip repaired, the checks that failed pass."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np

from outvote.engine.grading.run_case import NOTHING, CaseResult, Code, run_case
from outvote.engine.grading.slips import PRINTED, Diagnosis, factor_of, general_slip
from outvote.engine.grading.suite import ChecksResult, Suite
from outvote.engine.model.checks import Mismatch, excused
from outvote.engine.model.compare import close, normalise, numeric, paired_numbers
from outvote.engine.runner.aids import (
    AIDED,
    GENERATORS,
    MIDDLE,
    NO_NOISE,
    OLD_NAMES,
    RENAMED,
    aided,
)
from outvote.engine.runner.failure import CodeFailure
from outvote.engine.runner.objects import CALL, CHAINED
from outvote.engine.runner.wire import seed_of

NEAR_RTOL, NEAR_ATOL = 1e-3, 1e-4
NUMBER = r"-?\d+(?:\.\d*)?(?:e[-+]?\d+)?|\bnan\b"
MISSING = re.compile(
    r"AttributeError: module '(?P<module>[\w.]+)' has no attribute '(?P<attribute>\w+)'"
    r"|ImportError: cannot import name '(?P<imported>\w+)' from '(?P<source>[\w.]+)'"
    r"|AttributeError: `np\.(?P<retired>\w+)` was"
    r"|NameError: name '(?P<name>\w+)' is not"
)


@dataclass(frozen=True)
class Repair:
    diagnosis: Diagnosis
    credit: str
    change: Callable[[Any], Any] | None = None
    """Applied to each result."""
    convert: Callable[[Any], Any] | None = None
    """Applied to each argument."""
    rewrite: Callable[[tuple[Any, ...]], tuple[Any, ...]] | None = None
    """Applied to the arguments together."""
    aid: str = ""
    """Applied around each call."""
    excuse: Callable[[Mismatch], bool] | None = None
    """The mismatches to let pass."""
    chains: bool = False
    """Whether a `fit` that returns None is taken to return its object."""
    factor: Callable[[int], float] | None = None
    """What each result is too large by, given the length of the first array argument."""
    reads_output: bool = False
    """Take the last number that is printed for the result."""

    def applied(self, code: Code) -> Code:
        return _Repaired(code, self)

    def judge(self, suite: Suite, exercise: str, code: Code) -> ChecksResult:
        with excusing(self.excuse):
            return suite.judge(exercise, self.applied(code))


@contextmanager
def excusing(excuse: Callable[[Mismatch], bool] | None) -> Iterator[None]:
    token = excused.set(excuse)
    try:
        yield
    finally:
        excused.reset(token)


@dataclass(frozen=True)
class _Repaired:
    code: Code
    repair: Repair
    output = ""

    def request(self, target: str, *args: Any, **kwargs: Any) -> Any:
        if self.repair.aid:
            return self._aided(target, args, kwargs)
        if self.repair.convert:
            args = tuple(map(self.repair.convert, args))
        if self.repair.rewrite:
            args = self.repair.rewrite(args)
        value = self.code.request(target, *args, **kwargs)
        if self.repair.chains and value is None and _is_chained(target):
            return args[0]
        if self.repair.reads_output and value is None:
            return _last_number(self.code.output)
        if self.repair.factor:
            return _divided(normalise(value), self.repair.factor(rows_in(args)))
        return self.repair.change(normalise(value)) if self.repair.change else value

    def _aided(self, target: str, args: Any, kwargs: Any) -> Any:
        rng = _generator(args, kwargs)
        seed = seed_of(rng, advance=False) % 2**32 if rng else 0
        try:
            return self.code.request(AIDED, self.repair.aid, seed, target, args, kwargs)
        except CodeFailure as failure:
            if failure.missing != AIDED:
                raise
        with aided(self.repair.aid, seed):  # the code runs in this very process
            return self.code.request(target, *args, **kwargs)


def _is_chained(target: str) -> bool:
    return target.startswith(CALL) and target.removeprefix(CALL) in CHAINED


def _last_number(text: str) -> float | None:
    numbers = re.findall(NUMBER, text)
    return float(numbers[-1]) if numbers else None


def rows_in(args: Any) -> int:
    return next((len(a) for a in args if isinstance(a, np.ndarray) and a.ndim), 1)


def _divided(value: Any, factor: float) -> Any:
    if isinstance(value, list):
        return [_divided(part, factor) for part in value]
    return value / factor if numeric(value) and factor else value


def _generator(args: Any, kwargs: Any) -> np.random.Generator | None:
    return next((a for a in (*args, *kwargs.values()) if isinstance(a, np.random.Generator)), None)


def _each_array(change: Callable[[np.ndarray], Any]) -> Callable[[Any], Any]:
    def changed(value: Any) -> Any:
        if isinstance(value, list):
            return [changed(part) for part in value]
        return change(value) if isinstance(value, np.ndarray) else value

    return changed


def _as_numbers(value: Any) -> Any:
    if isinstance(value, list):
        return normalise([_as_numbers(part) for part in value])
    return float(value) if isinstance(value, str) and re.fullmatch(NUMBER, value) else value


def _rounded(error: Mismatch) -> bool:
    pairs = list(paired_numbers(error.got, error.expected))
    return _within(error, 0, 0.0051) and any(
        all(close(mine, right.round(places), 1e-12, 0) for mine, right in pairs)
        for places in range(2, 6)
    )


def _within(error: Mismatch, rtol: float, atol: float) -> bool:
    rtol, atol = max(rtol, error.rtol), max(atol, error.atol)
    return not error.precise and close(error.got, error.expected, rtol, atol)


def _near(error: Mismatch) -> bool:
    """A wrong count is never a near miss, however large the count."""
    pairs = paired_numbers(error.got, error.expected)
    with np.errstate(all="ignore"):
        miscounted = any(((a != b) & (a % 1 == 0) & (b % 1 == 0)).any() for a, b in pairs)
    return _within(error, NEAR_RTOL, NEAR_ATOL) and not miscounted


def _lacks(kept: slice) -> Callable[[Mismatch], bool]:
    def lacks(error: Mismatch) -> bool:
        cut = _each_array(lambda array: array[kept] if array.ndim else array)
        return close(error.got, cut(error.expected), error.rtol, error.atol)

    return lacks


def _reshaped(error: Mismatch) -> bool:
    if not (numeric(error.got) and numeric(error.expected)):
        return False
    return close(np.ravel(error.got), np.ravel(error.expected), error.rtol, error.atol)


def _reordered(error: Mismatch) -> bool:
    tables = error.got, error.expected
    if not all(isinstance(table, np.ndarray) and table.ndim == 2 for table in tables):
        return False
    got, expected = (normalise(sorted((table * 1.0).round(6).tolist())) for table in tables)
    return close(got, expected, error.rtol, error.atol)


def _of_divisor(name: str, words: str, factor: Callable[[int], float]) -> Repair:
    return Repair(Diagnosis(name, words), "understanding", factor=factor)


def _one_less(power: float) -> Callable[[int], float]:
    return lambda n: (n / (n - 1)) ** power if n > 1 else 1


def _of_form(name: str, words: str, change: Callable[[Any], Any]) -> Repair:
    return Repair(Diagnosis(name, words), "form", change=change)


OF_RESULTS = [
    Repair(
        Diagnosis("rounded", "You round your result. Return it in full."),
        "precision",
        excuse=_rounded,
    ),
    Repair(
        Diagnosis(
            "near-miss",
            "Your result is very close, but off by more than rounding error. Look for a small "
            "constant that you add, a value that you round, or a loop that stops early.",
        ),
        "precision",
        excuse=_near,
    ),
    _of_form(
        "extra-last-point",
        "Your result has one entry too many, at the end. Without it, it is right.",
        _each_array(lambda array: array[..., :-1]),
    ),
    _of_form(
        "extra-first-point",
        "Your result has one entry too many, at the start. Without it, it is right.",
        _each_array(lambda array: array[..., 1:]),
    ),
    _of_form(
        "extra-axis",
        "Your numbers are right, but they are wrapped in an extra list or axis of length 1.",
        _each_array(lambda a: a[..., 0][()] if a.shape[-1] == 1 else a[0] if len(a) == 1 else a),
    ),
    Repair(
        Diagnosis("text-for-value", "Your result is right, but it is text, and numbers are due."),
        "form",
        change=_as_numbers,
        excuse=_rounded,  # a number is often rounded as it is formatted
    ),
    _of_form(
        "transposed",
        "The rows and columns of your result have changed places.",
        _each_array(np.transpose),
    ),
    Repair(
        Diagnosis("in-percent", "Your result is in percent. A share runs from 0 to 1."),
        "form",
        factor=lambda n: 100,
        excuse=_near,  # a percentage is often rounded too
    ),
    Repair(
        Diagnosis("no-first-point", "Your result lacks its first entry. Any others are right."),
        "form",
        excuse=_lacks(slice(1, None)),
    ),
    Repair(
        Diagnosis("no-last-point", "Your result lacks its last entry. Any others are right."),
        "form",
        excuse=_lacks(slice(-1)),
    ),
    Repair(
        Diagnosis("wrong-shape", "Your numbers are right and in order, but in another shape."),
        "form",
        excuse=_reshaped,
    ),
    Repair(
        Diagnosis("wrong-order", "Your result holds the right rows, but in the wrong order."),
        "promise",
        excuse=_reordered,
    ),
    *(
        Repair(
            Diagnosis(
                "not-combined",
                "Your result holds several terms, but they must be combined into one number.",
            ),
            "understanding",
            change=_each_array(combine),
        )
        for combine in (np.mean, np.sum)
    ),
    Repair(PRINTED, "promise", reads_output=True),
    _of_divisor(
        "sum-for-mean",
        "Your result is N times the right one, where N is the number of rows. Is a sum or a mean "
        "due?",
        lambda n: n,
    ),
    _of_divisor(
        "mean-for-sum",
        "Your result is the right one divided by N, the number of rows. Is a sum or a mean due?",
        lambda n: 1 / max(n, 1),
    ),
    *(
        _of_divisor(
            "n-or-one-less",
            "Your result is off by the factor that lies between dividing by N and by N − 1. Which "
            "does the docstring ask for?",
            _one_less(power),
        )
        for power in (1, -1, 0.5, -0.5)
    ),
]


def _of_type(kinds: str, new: type) -> Callable[[Any], Any]:
    return lambda a: a.astype(new) if isinstance(a, np.ndarray) and a.dtype.kind in kinds else a


OF_ARGUMENTS = [
    Repair(
        Diagnosis(
            "booleans-as-numbers",
            "Your code is right for the integers 0 and 1, but it is given NumPy booleans. For "
            "those, True + True is True, and subtracting is an error.",
        ),
        "form",
        convert=_of_type("b", int),
    ),
    Repair(
        Diagnosis(
            "integer-array",
            "Your code is right for arrays of floats, but it is given integers. An array of "
            "integers, and any copy of it, cannot hold a fraction.",
        ),
        "form",
        convert=_of_type("iu", float),
    ),
    Repair(
        Diagnosis(
            "list-not-tuple",
            "Your code is right for a list, but not for the same items in a tuple.",
        ),
        "promise",
        convert=lambda value: list(value) if isinstance(value, tuple) else value,
    ),
]
RETURNS_SELF = Repair(
    Diagnosis(
        "fit-returns-none",
        "Your `fit` does its work, but does not return the model, as `fit(X, y).predict(Z)` needs.",
    ),
    "form",
    chains=True,
)
GLOBAL_GENERATOR = Repair(
    Diagnosis(
        "global-generator",
        "You draw from a global or a fresh generator, so the same `rng` does not give the same "
        "result. Take every random number from the generator that you are given.",
    ),
    "promise",
    aid=GENERATORS,
)
RANDOM_START = Diagnosis(
    "random-start",
    "Your code draws random numbers, and it is right only without that noise. Where does the "
    "docstring say to start?",
)
# The second undoes `rand() - 0.5`.
RANDOM_STARTS = [Repair(RANDOM_START, "promise", aid=aid) for aid in (NO_NOISE, MIDDLE)]


def removed_name(error: BaseException | None, *, starred: bool = False) -> Diagnosis | None:
    """If `starred`, a bare name may be from `from numpy import *`. Only a repair can prove that."""
    if not isinstance(error, CodeFailure) or not (found := MISSING.match(str(error))):
        return None
    old = found["attribute"] or found["imported"] or found["retired"] or found["name"]
    module = found["module"] or found["source"] or ("numpy" if found["retired"] else "builtins")
    if starred and module == "builtins" and RENAMED["numpy"].get(old, "").startswith("numpy."):
        module = "numpy"
    if not (new := RENAMED.get(module, {}).get(old)):
        return None
    library = {"numpy": "NumPy", "builtins": "Python"}.get(module, "SciPy")
    old, new = (_as_written(name) for name in (f"{module}.{old}", new))
    return Diagnosis("removed-name", f"{library} has removed `{old}`. It is now called `{new}`.")


def lacks_a_removed_name(verdict: ChecksResult) -> Diagnosis | None:
    return next(filter(None, (removed_name(r.error, starred=True) for r in verdict.failures)), None)


def _as_written(name: str) -> str:
    return name.removeprefix("builtins.").replace("numpy.", "np.")


def worth_trying(
    suite: Suite, verdict: ChecksResult, code: Code, further: Iterable[Repair] = ()
) -> Iterator[Repair]:
    """Yield the repairs that might mend these failures, at the cost of one case each at most."""
    failures = verdict.failures
    if removed := lacks_a_removed_name(verdict):
        yield Repair(removed, "form", aid=OLD_NAMES)
    if not all(result.calls for result in failures):
        return
    if any(_is_chained(r.calls[-1].target) and r.calls[-1].returned is None for r in failures):
        yield RETURNS_SELF
    if all(result.status == "wrong" for result in failures):
        repairs = [*OF_RESULTS, *_of_factor(verdict)]
        yield from (each for each in repairs if all(_mends(each, r, suite) for r in failures))
        if all(_generator(r.calls[-1].args, r.calls[-1].kwargs) for r in failures):
            yield GLOBAL_GENERATOR
    fitting = (r for r in OF_ARGUMENTS + RANDOM_STARTS if all(_applies(r, f) for f in failures))
    for repair in chain(fitting, further):
        with excusing(repair.excuse):
            tried = run_case(failures[0].case, repair.applied(code), suite.reference)
        if tried.fatal:
            return
        if tried.passed:
            yield repair


def _applies(repair: Repair, result: CaseResult) -> bool:
    call = result.calls[-1]
    if repair.convert:
        return any(repair.convert(argument) is not argument for argument in call.args)
    return isinstance(result.error, Mismatch) and not _generator(call.args, call.kwargs)


def _of_factor(verdict: ChecksResult) -> Iterator[Repair]:
    """Another unit, or a lost ½. A negative factor is no such slip: it says the opposite."""
    slip, error = general_slip(verdict), verdict.failures[0].error
    factor = factor_of(error) if isinstance(error, Mismatch) else 0
    if slip and slip.mistake == "constant-factor" and factor > 0:
        yield Repair(slip, "understanding", factor=lambda n: factor)


class _NoMoreReplies(BaseException):
    """The check has got further than it did without the repair."""


class _Replay:
    output = ""

    def __init__(self, result: CaseResult) -> None:
        self._replies = iter(result.calls)

    def request(self, target: str, *args: Any, **kwargs: Any) -> Any:
        call = next(self._replies, None)
        if call is None or call.returned is NOTHING:
            raise _NoMoreReplies
        self.output = call.printed
        return call.returned


def _mends(repair: Repair, result: CaseResult, suite: Suite) -> bool:
    if repair.excuse and not (repair.factor or repair.change):
        return isinstance(result.error, Mismatch) and repair.excuse(result.error)
    calls = result.calls[-1:] if result.calls[-1].on else result.calls
    if repair.reads_output:
        if not all(c.returned is None and c.printed for c in calls):
            return False
    elif not all(numeric(c.returned) or isinstance(c.returned, list | str) for c in calls):
        return False
    try:
        with excusing(repair.excuse):
            return run_case(result.case, repair.applied(_Replay(result)), suite.reference).passed
    except _NoMoreReplies:
        return True
