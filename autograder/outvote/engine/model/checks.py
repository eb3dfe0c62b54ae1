"""Decorators and assertions for writing a topic's checks. See docs/topic-format.md."""

from collections.abc import Callable, Sequence
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any, Protocol, TypeVar

import numpy as np
import pytest

from outvote.engine.model.compare import (
    close,
    close_enough,
    comparable,
    form,
    normalise,
    numeric,
    without_labels,
)
from outvote.engine.model.opaque import NotData, each_in
from outvote.engine.model.scores import award  # noqa: F401 (for topics)
from outvote.engine.model.tables import is_table, labels

F = TypeVar("F", bound=Callable[..., Any])
Draw = Callable[[np.random.Generator, int], tuple[Any, ...]]

ORDINARY = "ordinary"
MAX_FALSE_ALARM = 1e-6
RTOL, ATOL = 1e-5, 2e-6
PRECISE_RTOL, PRECISE_ATOL = 1e-7, 1e-9
CREDIT = {"precision": 0.9, "form": 0.8, "promise": 0.6, "understanding": 0.3}
"""The share of the points that each level of mistake keeps. See docs/scoring.md."""


class Work(Protocol):
    """A student's solution or the reference: each exercise is an attribute that can be called."""

    def __getattr__(self, name: str) -> Callable[..., Any]: ...


@dataclass(frozen=True, eq=False)
class Check:
    exercise: str
    label: str
    aspect: str
    cases: Sequence[tuple[Any, ...]] | None
    draw: Draw | None
    sizes: Sequence[int]
    false_alarm: float | None
    uses: Sequence[str] = ()
    """The earlier exercises that the check may call too."""
    as_is: bool = False
    """Does the check get results in their own types, and exceptions that it can catch?"""


def check(
    exercise: str,
    label: str = "",
    *,
    aspect: str = ORDINARY,
    cases: Sequence[tuple[Any, ...]] | None = None,
    draw: Draw | None = None,
    sizes: Sequence[int] = (2, 3, 5, 8, 20, 100),
    false_alarm: float | None = None,
    uses: Sequence[str] = (),
    as_is: bool = False,
) -> Callable[[F], F]:
    """Make a pytest test count toward one aspect of an exercise."""
    if false_alarm is not None and false_alarm > MAX_FALSE_ALARM:
        raise ValueError(f"A check of {exercise} may fail correct code once in a million at most.")
    if cases is not None and (draw or not cases):
        raise ValueError(f"A check of {exercise} needs either some cases or a draw.")
    made = Check(exercise, label, aspect, cases, draw, sizes, false_alarm, uses, as_is)
    return pytest.mark.outvote(made)


@dataclass
class Mismatch(AssertionError):
    """A value that is not the expected one."""

    got: Any
    expected: Any
    what: str | None
    rtol: float
    atol: float
    precise: bool = False


excused: ContextVar[Callable[[Mismatch], bool] | None] = ContextVar("excused", default=None)
"""The mismatches that `expect` lets pass, while the grader asks if they are the only fault."""


def expect(
    got: Any,
    expected: Any,
    *,
    rtol: float | None = None,
    atol: float | None = None,
    what: str | None = None,
    precise: bool = False,
) -> None:
    """Fail unless `got` has the shape and, within the tolerance, the value of `expected`.

    If that is a table, the labels must agree too. `precise` says that precision is the point: the
    default tolerances are tight, and a near miss earns no credit.
    """
    got, expected = comparable(normalise(got), normalise(expected))
    if odd := next(each_in(expected, NotData), None):
        raise TypeError(f"{odd} is not plain data, so it cannot be the expected value")
    same = close_enough if rtol is None and atol is None and not precise else close
    rtol = (PRECISE_RTOL if precise else RTOL) if rtol is None else rtol
    atol = (PRECISE_ATOL if precise else ATOL) if atol is None else atol
    if not same(got, expected, rtol, atol):
        mismatch, excuse = Mismatch(got, expected, what, rtol, atol, precise), excused.get()
        if not (excuse and excuse(mismatch)):
            raise mismatch


def as_array(value: Any, shape: Sequence[int | None], what: str | None = None) -> np.ndarray:
    """Return `value` as a float array of this shape, in which None is any length."""
    value = without_labels(normalise(value))
    if numeric(value):
        array = np.asarray(value, float)
        if array.size == 0 and array.ndim < len(shape) and not shape[0]:
            return np.empty([length or 0 for length in shape])
        if array.ndim == len(shape) and all(
            length in (None, found) for length, found in zip(shape, array.shape, strict=True)
        ):
            return array
    wanted = f"an array of shape {tuple(shape)}".replace("None", "any")
    raise _wrong_form(value, wanted if shape else "a single number", what)


def as_indices(
    value: Any, shape: Sequence[int | None], below: int, what: str | None = None
) -> np.ndarray:
    """Return `value` as an array of whole numbers from 0 to `below` − 1."""
    array, subject = as_array(value, shape, what), what or "result"
    if not np.all((array == np.round(array)) & (array >= 0) & (array < below)):
        raise AssertionError(f"Your {subject} must hold whole numbers from 0 to {below - 1}.")
    return array.astype(int)


def as_table(value: Any, columns: Sequence[Any] = (), what: str | None = None) -> Any:
    """Return `value` if it is a DataFrame that has each of these columns once."""
    if not is_table(value) or value.ndim != 2:
        raise _wrong_form(normalise(value), "a DataFrame", what)
    found = labels(value.columns)
    for column, text in zip(columns, labels(columns), strict=True):
        if found.count(text) != 1:
            raise AssertionError(f"Your {what or 'result'} must have one column named {column!r}.")
    return value


def as_series(value: Any, what: str | None = None) -> Any:
    """Return `value` if it is a Series."""
    if not is_table(value) or value.ndim != 1:
        raise _wrong_form(normalise(value), "a Series", what)
    return value


def as_parts(value: Any, *names: str) -> list[Any]:
    """Return the parts of a tuple that should have one for each name."""
    value = normalise(value)
    value = without_labels(value) if is_table(value) else value
    if not isinstance(value, list | np.ndarray) or len(value) != len(names):
        raise _wrong_form(value, f"{len(names)} parts: ({', '.join(names)})", None)
    return list(value)


def as_choice(value: Any, letters: str) -> str:
    """Return a quiz's answer as one lower-case letter."""
    letter = value.strip(" ().:\"'\n").lower() if isinstance(value, str) else None
    if letter not in list(letters):
        raise AssertionError(f"Return one of the letters {', '.join(letters)}, as a string.")
    return str(letter)


def _wrong_form(value: Any, wanted: str, what: str | None) -> AssertionError:
    return AssertionError(f"Your {what or 'result'} is {form(value)}, but it should be {wanted}.")


@dataclass(frozen=True)
class Role:
    """A decorator that marks a function as a mistake, an idea, an alternative or a picture."""

    kind: str
    exercise: str
    explanation: str = ""
    by_symptom: bool = False
    credit: str = ""

    def __call__(self, function: F) -> F:
        setattr(function, "outvote_role", self)  # noqa: B010 (a class's __dict__ is read-only)
        return function


def mistake(exercise: str, explanation: str, *, by_symptom: bool = False, credit: str = "") -> Role:
    """Mark a wrong solution, with words for a student whose code behaves like it."""
    if credit and credit not in CREDIT:
        raise ValueError(f"A mistake's credit is one of {', '.join(CREDIT)}, not {credit!r}.")
    return Role("mistake", exercise, explanation, by_symptom, credit)


def idea(exercise: str, explanation: str) -> Role:
    """Mark an easy check, by which code that fails the ordinary ones can keep some credit."""
    return Role("idea", exercise, explanation)


def alternative(exercise: str) -> Role:
    """Mark a correct solution that differs from the reference."""
    return Role("alternative", exercise)


def picture(exercise: str) -> Role:
    """Mark a function that draws the student's result under the exercise's check."""
    return Role("picture", exercise)


def with_role(module: object, kind: str) -> list[tuple[Role, Callable[..., Any]]]:
    """Return a module's functions that have this kind of role, in order of definition."""
    roles = [(getattr(f, "__dict__", {}).get("outvote_role"), f) for f in vars(module).values()]
    return [(role, function) for role, function in roles if role and role.kind == kind]
