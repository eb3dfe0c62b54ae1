"""What the shapes of a function's results have in common, when they are the wrong ones."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from outvote.engine.grading.run_case import CaseResult, Code, ReferenceFault
from outvote.engine.grading.slips import Diagnosis
from outvote.engine.model.assignment import Exercise
from outvote.engine.model.compare import form, normalise, numeric


@dataclass(frozen=True)
class Shapes:
    got: tuple[int, ...]
    due: tuple[int, ...]
    given: dict[str, int]
    """The sizes of the arguments, each with the words for it."""


def wrong_shapes(exercise: Exercise, result: CaseResult, reference: Code | None) -> Shapes | None:
    """Return the shapes of the first part of the result that has the wrong one."""
    call = result.calls[-1]
    if reference is None or len(result.calls) > 1 or call.on or any(map(callable, call.args)):
        return None
    try:
        answer = reference.request(call.target, *call.args, **call.kwargs)
    except ReferenceFault:
        return None
    got, due = call.returned, normalise(answer)
    if isinstance(answer, tuple) and isinstance(got, list | np.ndarray) and len(got) != len(due):
        return None  # the check says which parts are due
    if isinstance(got, list | np.ndarray) and isinstance(due, list) and len(got) == len(due):
        parts = zip(got, due, strict=True)
        got, due = next(((a, b) for a, b in parts if form(a) != form(b)), (0, 0))
    if not (numeric(got) and numeric(due)) or np.shape(got) == np.shape(due):
        return None
    given = dict(_sizes(dict(zip(exercise.parameters, call.args, strict=False))))
    return Shapes(np.shape(got), np.shape(due), given)


def _sizes(arguments: dict[str, Any]) -> Iterator[tuple[str, int]]:
    for name, value in arguments.items():
        if isinstance(value, np.ndarray) and value.ndim in (1, 2):
            units = ["entry"] if value.ndim == 1 else ["row", "column"]
            yield from ((f"{u} of `{name}`", n) for u, n in zip(units, value.shape, strict=True))


def shared_by(shapes: list[Shapes]) -> Diagnosis | None:
    if all(len(s.got) > len(s.due) for s in shapes):
        words = (
            "Your result has more axes than are due. Is a sum or a mean missing, or does "
            "broadcasting pair a column with a row?"
        )
        return Diagnosis("too-many-axes-returned", words)
    if all(len(s.got) < len(s.due) for s in shapes):
        words = "Your result has fewer axes than are due. Which values should be kept apart?"
        return Diagnosis("too-few-axes-returned", words)
    if any(len(s.got) != len(s.due) for s in shapes) or len({len(s.got) for s in shapes}) > 1:
        return None
    axis = next(a for a in range(len(shapes[0].got)) if any(s.got[a] != s.due[a] for s in shapes))
    got, due = [s.got[axis] for s in shapes], [s.due[axis] for s in shapes]
    if len(set(got)) == 1 < len(set(due)):
        words = "Your result has one fixed size, but the right size depends on the input."
        return Diagnosis("fixed-size", words)
    surplus = np.subtract(got, due)
    followed = (unit for unit in shapes[0].given if [s.given.get(unit) for s in shapes] == got)
    if len(set(surplus)) > 1 and (unit := next(followed, None)):
        words = f"Your result has a place for each {unit}. What should it have one for?"
        return Diagnosis("sized-by-something-else", words)
    side = "many" if (surplus > 0).all() else "few" if (surplus < 0).all() else ""
    words = f"Wherever your result had the wrong size, it had too {side} entries. Which are due?"
    return Diagnosis(f"too-{side}-entries", words) if side else None
