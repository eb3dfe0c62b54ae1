"""Changes to the code's surroundings that undo one slip, to see whether it is the only one."""

import builtins
import random
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import cache
from pkgutil import resolve_name
from types import SimpleNamespace
from typing import Any

import numpy as np

AIDED = ":aided"
GENERATORS, OLD_NAMES, NO_NOISE, MIDDLE = "generators", "old names", "no noise", "middle"
FROM_0_TO_1 = ("rand", "random", "random_sample")
NOISE = (*FROM_0_TO_1, "randn", "normal", "standard_normal", "uniform", "gauss")
RENAMED = {
    "numpy": {
        "trapz": "numpy.trapezoid", "in1d": "numpy.isin", "product": "numpy.prod",
        "cumproduct": "numpy.cumprod", "alltrue": "numpy.all", "sometrue": "numpy.any",
        "round_": "numpy.round", "row_stack": "numpy.vstack", "mat": "numpy.asmatrix",
        "float_": "numpy.float64", "bool8": "numpy.bool_", "NaN": "numpy.nan", "NAN": "numpy.nan",
        "Inf": "numpy.inf", "infty": "numpy.inf", "Infinity": "numpy.inf", "PINF": "numpy.inf",
        "float": "builtins.float", "int": "builtins.int", "object": "builtins.object",
        "str": "builtins.str", "math": "math", "asscalar": "numpy.ndarray.item",
        "asfarray": "numpy.asarray",
    },
    "scipy": {
        name: f"numpy.{name}"
        for name in ("array", "dot", "exp", "interp", "log", "log2", "mean", "sqrt", "sum", "zeros")
    },
    "scipy.misc": {name: f"scipy.special.{name}" for name in ("comb", "factorial", "logsumexp")},
    "scipy.integrate": {"trapz": "scipy.integrate.trapezoid", "simps": "scipy.integrate.simpson"},
    "builtins": {"xrange": "builtins.range", "reduce": "functools.reduce"},
}  # fmt: skip
"""The names that each module has lost, and what replaces each."""
_resolved = cache(resolve_name)


def aided(aid: str, seed: int) -> AbstractContextManager[None]:
    if aid == GENERATORS:
        return _seeded(seed)
    return _with_old_names() if aid == OLD_NAMES else _without_noise(0.5 * (aid == MIDDLE))


class _Quiet:
    """A source of random numbers whose real numbers are all 0, or `level` if from 0 to 1."""

    def __init__(self, source: Any, level: float) -> None:
        self._source, self._level = source, level

    def __getattr__(self, name: str) -> Any:
        found = getattr(self._source, name)
        if name in ("default_rng", "RandomState"):
            return lambda *args, **kwargs: _Quiet(found(*args, **kwargs), self._level)
        if name not in NOISE:
            return found
        level = self._level * (name in FROM_0_TO_1)
        return lambda *args, **kwargs: 0 * found(*args, **kwargs) + level


@contextmanager
def _without_noise(level: float) -> Iterator[None]:
    names = (*NOISE, "default_rng", "RandomState")
    saved = {m: {n: vars(m)[n] for n in names if n in vars(m)} for m in (np.random, random)}
    for module, functions in saved.items():
        quiet = _Quiet(SimpleNamespace(**functions), level)
        vars(module).update({name: getattr(quiet, name) for name in functions})
    try:
        yield
    finally:
        for module, functions in saved.items():
            vars(module).update(functions)


@contextmanager
def _seeded(seed: int) -> Iterator[None]:
    """Make the global generators, and a bare `default_rng()`, follow this seed."""
    names: dict[str, Any] = vars(np.random.bit_generator)
    python, numpy, entropy = random.getstate(), np.random.get_state(), names["randbits"]
    random.seed(seed)
    np.random.seed(seed)
    names["randbits"] = random.Random(seed).getrandbits
    try:
        yield
    finally:
        random.setstate(python)
        np.random.set_state(numpy)
        names["randbits"] = entropy


@contextmanager
def _with_old_names() -> Iterator[None]:
    """Put back the names of the modules that are in use.

    An import of such a name has failed already, so the name is also put among the built-in ones.
    """
    restored: list[tuple[dict[str, Any], str]] = []
    try:
        for module in filter(sys.modules.get, RENAMED):
            for names in (vars(sys.modules[module]), vars(builtins)):
                for old in RENAMED[module].keys() - names.keys():
                    names[old] = _resolved(RENAMED[module][old])
                    restored.append((names, old))
        yield
    finally:
        for names, old in restored:
            names.pop(old, None)
