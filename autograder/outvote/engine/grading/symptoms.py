"""Plain words for what went wrong in one call, for any topic.

The words are fixed. Nothing that the code returned or raised enters them, so they can be shown
while the input is withheld.
"""

import re
from collections import Counter
from typing import Any

import numpy as np

from outvote.engine.grading.repairs import removed_name
from outvote.engine.grading.run_case import CaseResult
from outvote.engine.grading.slips import ARRAY_AS_CONDITION, Diagnosis, returns_its_input
from outvote.engine.model.checks import Mismatch
from outvote.engine.model.compare import close, numeric, paired_numbers
from outvote.engine.runner.failure import CodeFailure

WRONG_ARGUMENTS = (
    r"TypeError: .*(positional argument|keyword argument|takes (no|exactly)|expected \d+ arg)"
)
# Each row is a pattern for "Type: message", an id and the words. The first that matches counts.
CRASHES = [
    (
        r"IndexError: (pop from empty|.*out of range|index \S+ is out of bounds)",
        "index-past-the-end",
        "You ask for a position that does not exist. With n items the last position is n − 1, "
        "and an empty sequence has none.",
    ),
    (
        r"IndexError: (too many indices|invalid index to scalar)|AxisError",
        "too-many-axes",
        "You use an axis that the array does not have. Look at its shape.",
    ),
    (
        r"IndexError: (only integers|arrays used as indices)|TypeError: .*indices must be integers"
        r"|TypeError: (.*cannot be interpreted as an integer|only integer scalar arrays)",
        "not-an-integer",
        "A position or a count must be an integer, and this value is not one.",
    ),
    (
        r"UnboundLocalError",
        "unset-variable",
        "You use a variable before it has a value. On this input, no line that sets it has run: "
        "a loop may have made no turn, a branch may have been skipped, or the variable may hide a "
        "function of the same name.",
    ),
    (
        r"NameError",
        "unknown-name",
        "You use a name that is not defined. Check its spelling, and that you set or import it.",
    ),
    (
        r"(TypeError|AttributeError): .*NoneType",
        "uses-none",
        "A value that you use is None. That is what a function gives when it ends with no "
        "`return`, and what methods such as `sort` and `append` give.",
    ),
    (
        r"AttributeError: .*has no attribute",
        "unknown-attribute",
        "You ask for a method or an attribute that this value does not have. Check its spelling, "
        "and the value's type.",
    ),
    (
        r"ZeroDivisionError",
        "divides-by-zero",
        "You divide by zero on this input. Why is that divisor 0 here?",
    ),
    (
        r"ValueError: (math domain error|expected a (positive|nonnegative) input)",
        "outside-the-domain",
        "You call a function outside its domain, as with the logarithm of 0 or the root of a "
        "negative number.",
    ),
    (r"OverflowError", "overflow", "A number on the way grows too large for a float."),
    (
        r"RecursionError",
        "endless-recursion",
        "Your function keeps calling itself, and on this input reaches no case that ends it.",
    ),
    (r"KeyError", "missing-key", "You look up a key that is not there."),
    (
        r"ValueError: .*(is empty|empty sequence|zero-size array)",
        "nothing-to-choose",
        "You take the largest or the smallest of no values at all.",
    ),
    (
        r"ValueError: .*not in (list|tuple)",
        "missing-item",
        "You look for, or remove, an item that is not in the sequence.",
    ),
    (
        r"ValueError: (too many|not enough) values to unpack|TypeError: cannot unpack",
        "wrong-unpacking",
        "The names on the left do not match the number of values on the right.",
    ),
    (
        r"ValueError: (.*broadcast|matmul|shapes .* not aligned)|IndexError: boolean index did not",
        "shapes-do-not-fit",
        "You combine arrays whose shapes do not fit together.",
    ),
    (
        r"TypeError: only (length-1|size-1|0-dimensional) arrays",
        "array-for-number",
        "You give a whole array to a function that takes one number, as `float` and those of "
        "`math` do. NumPy's functions take arrays.",
    ),
    (
        r"TypeError: Calling np.sum\(generator\)",
        "generator-for-array",
        "You give a generator expression to NumPy, which needs a list or an array.",
    ),
    (
        r"ValueError: setting an array element with a sequence",
        "ragged-array",
        "You put a sequence where an array has room for one number, or make one array of rows "
        "that differ in length.",
    ),
    (
        r"ValueError: (array split does not|cannot reshape)",
        "does-not-divide",
        "The number of items does not fit the equal parts, or the shape, that you ask for.",
    ),
    (
        r"ValueError: (all the input array|need at least one array)",
        "cannot-be-joined",
        "You join arrays whose shapes do not fit together, or no arrays at all.",
    ),
    (
        r"ValueError: 'list' argument must have no negative|TypeError: Cannot cast array data",
        "not-counts",
        "This function takes only integers from 0 up, or only another type than you give it.",
    ),
    (
        r"ValueError: (Cannot take a larger sample|Sample larger than)",
        "sample-too-large",
        "You draw more different items than there are.",
    ),
    (
        r"LinAlgError: Singular",
        "singular-matrix",
        "You invert, or solve with, a matrix that has no inverse on this input.",
    ),
    (r"ValueError: The truth value of an", *vars(ARRAY_AS_CONDITION).values()),
    (
        r"TypeError: .*object is not callable",
        "not-a-function",
        "You call something that is not a function. Did you mean square brackets, or does a "
        "variable hide a function of the same name?",
    ),
    (
        r"TypeError: .*(not subscriptable|not iterable|has no len)",
        "not-a-sequence",
        "You index, measure or loop over a value that does not allow it, such as a single number "
        "or a function.",
    ),
    (
        r"TypeError: .*does not support item (assignment|deletion)",
        "cannot-be-changed",
        "You change an item of something that cannot be changed, such as a tuple or a string.",
    ),
    (
        r"TypeError: .*(not supported between|unsupported operand|can only concatenate)",
        "mixed-types",
        "You compare or combine two values whose types do not go together.",
    ),
    (
        WRONG_ARGUMENTS,
        "wrong-arguments",
        "A function is called with other arguments than it takes.",
    ),
    (
        r"(Syntax|Indentation|Tab)Error",
        "syntax-error",
        "Python cannot read this code, so none of it runs. Look at that line and the one above.",
    ),
]
OTHER_SIGNATURE = Diagnosis(
    "other-signature",
    "Your function cannot be called as the stub's can. Keep its parameters, and their defaults.",
)
NO_RETURN = Diagnosis(
    "returns-none",
    "On this input your function gives None. It may reach its end without a `return`, take a "
    "branch that gives up, return a variable that is still None, or return the result of a call "
    "such as `sort` or `print`.",
)
NOT_A_NUMBER = Diagnosis(
    "not-a-number",
    "You get nan or infinity where a number is due. Look for 0/0, the logarithm of 0, the root of "
    "a negative number or an overflow.",
)
NUMBER_FOR_UNDEFINED = Diagnosis(
    "number-for-undefined",
    "You return a number where the answer is undefined, as 0/0 is. What does the docstring ask "
    "for then?",
)
TEXT = Diagnosis("text-for-value", "You return text, where the value itself is due.")
UNCHANGED = Diagnosis("input-unchanged", "Here you return your input as it came.")
REVERSED = Diagnosis("reversed", "Your result holds the right items in the reverse order.")
MISORDERED = Diagnosis("wrong-order", "Your result holds the right items, but in the wrong order.")
LOST = Diagnosis("items-missing", "Every item in your result belongs there, but some are missing.")
REPEATED = Diagnosis("items-repeated", "Your result holds some items more often than it should.")


def symptom(shown: CaseResult, failures: list[CaseResult]) -> Diagnosis | None:
    """Explain the failure that is shown. A claim about a wrong value must hold for all of them."""
    if isinstance(shown.error, CodeFailure):
        return crash(shown.error)
    if _returned_none(shown):
        return NO_RETURN
    wrong = [r for r in failures if r.status == "wrong" and not _returned_none(r)]
    found = [_of_value(result) for result in [shown, *wrong]]
    if NOT_A_NUMBER in found[0]:
        return NOT_A_NUMBER  # like a crash, it needs mending whatever else is wrong
    return next((each for each in found[0] if all(each in other for other in found)), None)


def crash(failure: CodeFailure) -> Diagnosis | None:
    if removed := removed_name(failure):
        return removed
    if not failure.where:  # no line of the student's raised it
        return OTHER_SIGNATURE if re.match(WRONG_ARGUMENTS, str(failure)) else None
    fitting = (row for row in CRASHES if re.match(row[0], str(failure), re.DOTALL))
    return next((Diagnosis(name, words) for _, name, words in fitting), None)


def _returned_none(result: CaseResult) -> bool:
    wanted = isinstance(result.error, Mismatch) and result.error.expected is None
    returned = result.status == "wrong" and result.calls and result.calls[-1].returned is None
    return bool(returned) and not wanted and not result.calls[-1].on  # a method may return None


def _of_value(result: CaseResult) -> list[Diagnosis]:
    error = result.error
    if not isinstance(error, Mismatch) or not result.calls:
        return []
    got, expected, call = error.got, error.expected, result.calls[-1]
    found = _of_undefined(error)
    if error.what or not close(got, call.returned, 0, 0):
        return found  # what was compared is not the result itself
    if isinstance(got, str) and not isinstance(expected, str):
        found.append(TEXT)
    if isinstance(got, list | np.ndarray) and isinstance(expected, list | np.ndarray):
        if len(got) > 1 and returns_its_input(call):
            found.append(UNCHANGED)
        found += _of_items(list(map(_key, got)), list(map(_key, expected)))
    return found


def _of_undefined(error: Mismatch) -> list[Diagnosis]:
    """Recognise 0/0 however it is spelt, by where the result differs."""
    pairs = list(paired_numbers(error.got, error.expected))
    if not pairs:
        return []
    got, expected = (
        np.concatenate([np.ravel(x) for x in side]) for side in zip(*pairs, strict=True)
    )
    wrong = ~np.isclose(got, expected, error.rtol, error.atol, equal_nan=True)
    got, expected = got[wrong], expected[wrong]
    if wrong.any() and not np.isfinite(got).any() and np.isfinite(expected).all():
        return [NOT_A_NUMBER]
    return [NUMBER_FOR_UNDEFINED] if wrong.any() and np.isnan(expected).all() else []


def _key(item: Any) -> str:
    return repr(np.round(np.asarray(item, float), 6).tolist() if numeric(item) else item)


def _of_items(got: list[str], expected: list[str]) -> list[Diagnosis]:
    mine, right = Counter(got), Counter(expected)
    if got == expected:
        return []
    if mine == right:
        return [REVERSED, MISORDERED] if got == expected[::-1] else [MISORDERED]
    if got and mine < right:
        return [LOST]
    return [REPEATED] if mine > right and mine.keys() == right.keys() else []
