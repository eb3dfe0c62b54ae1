"""The edits that may mend a line that raises."""

import ast
import builtins
import collections
import itertools
import math
import random
import statistics
from collections.abc import Callable, Collection, Iterator
from copy import deepcopy
from difflib import get_close_matches

import numpy as np

from outvote.engine.grading.mending.edits import (
    Edit,
    changed,
    in_order,
    is_read,
    name_of,
    other_operators,
    parsed,
    parts,
    renamed,
    variables,
)

# For a value of the wrong kind, such as a generator, a shape or an array of one number.
CONVERSIONS = ["[*{}]", "len({})", "({})[0]", "({}).T", "({}).item()", "int({})", "range({})"]
CONVERSIONS += ["({}) + 1", "({}) - 1", "__import__('numpy').asarray({})"]
LISTS_IN_PYTHON_2 = ("keys", "values", "items", "map", "filter", "zip", "range")
OLD_METHODS = {f"iter{name}": name for name in ("keys", "values", "items")}
OLD_METHODS["has_key"] = "__contains__"
LIBRARIES = [math, np, collections, itertools, random, statistics]
KNOWN = [name for each in (builtins, np, np.ndarray, list, dict) for name in dir(each)]


def crashes_at(tree: ast.AST, line: int, missing: str, names: Collection[str]) -> Iterator[Edit]:
    """`missing` is the name that was not found, if any. `names` are those in the student's code."""
    statements = [n for n in ast.walk(tree) if isinstance(n, ast.stmt) and _spans(n, line)]
    if not statements or isinstance(statement := statements[-1], ast.Raise | ast.Assert):
        return
    own = (part for part in ast.iter_child_nodes(statement) if isinstance(part, ast.expr))
    values = [node for part in own for node in in_order(part) if isinstance(node, ast.expr)]
    called = [node.func for node in values if isinstance(node, ast.Call)]
    if any(name_of(function) in (*LISTS_IN_PYTHON_2, *OLD_METHODS) for function in called):
        yield tree, _everywhere(tree, _as_in_python_2)
    if unknown := next((node for node in values if missing and name_of(node) == missing), None):
        yield from ((tree, new) for new in _respelt(tree, unknown, names))
    for function in (each for each in called if missing and name_of(each) == missing):
        yield function, parsed(f"globals()[{missing!r}]")  # `total = total(rows)` hides it
    for node in values:
        if not missing and is_read(node) and node not in called:
            yield from ((node, parsed(each.format(ast.unparse(node)))) for each in CONVERSIONS)
        if isinstance(node, ast.Call) and len(node.args) > 1:  # `np.zeros(n, d)`
            yield node, changed(node, args=[ast.Tuple(node.args, ast.Load())])
        if isinstance(node, ast.Call) and node.keywords:  # one that is misspelt, or removed
            yield node, changed(node, keywords=[])
            yield node, changed(node, args=[*node.args, node.keywords[0].value], keywords=[])
        yield from ((node, new) for new in (*parts(node), *other_operators(node)))
        if isinstance(node, ast.BoolOp):  # `best < x or best is None`
            yield node, changed(node, values=node.values[::-1])
    # A line that only keeps a record is no part of the idea.
    if isinstance(statement, ast.Expr | ast.Assign) and len(names_in([statement])) > 1:
        yield statement, ast.Pass()


def with_self(tree: ast.AST) -> Iterator[Edit]:
    """Give `self` to each method that lacks it."""
    members = (m for node in ast.walk(tree) if isinstance(node, ast.ClassDef) for m in node.body)
    for method in (m for m in members if isinstance(m, ast.FunctionDef) and not m.decorator_list):
        if "self" not in variables(method.args):
            given = changed(method.args, args=[ast.arg("self"), *method.args.args])
            yield method, changed(method, args=given)


def names_in(trees: Collection[ast.AST]) -> set[str]:
    return {name for tree in trees for node in ast.walk(tree) if (name := name_of(node))}


def _spans(node: ast.stmt, line: int) -> bool:
    return node.lineno <= line <= (node.end_lineno or node.lineno)


def _respelt(tree: ast.AST, unknown: ast.expr, names: Collection[str]) -> Iterator[ast.AST]:
    """Read it everywhere as a near name, an attribute of `self`, an import, or some variable."""
    missing = name_of(unknown)
    others = sorted(set(names) - {missing})
    near = [name for name in others if name.lower() == missing.lower()]
    near += [n for known in (others, KNOWN) for n in get_close_matches(missing, known, 3, 0.7)]
    if isinstance(unknown, ast.Name):
        modules = {module.__name__: f"__import__({module.__name__!r})" for module in LIBRARIES}
        near += [modules[missing]] if missing in modules else []
        near += [f"{modules[m.__name__]}.{missing}" for m in LIBRARIES if hasattr(m, missing)]
        near += [f"self.{missing}"] * ("self" in variables(tree)) + variables(tree)
    for name in dict.fromkeys(near):

        def respelt(node: ast.AST, name: str = name) -> ast.AST:
            same = type(node) is type(unknown) and name_of(node) == missing
            return renamed(node, name) if same else node  # the name is only unparsed, as text

        yield _everywhere(tree, respelt)


def _as_in_python_2(node: ast.AST) -> ast.AST:
    if isinstance(node, ast.Attribute):
        return renamed(node, OLD_METHODS.get(node.attr, node.attr))
    listed = isinstance(node, ast.Call) and name_of(node.func) in LISTS_IN_PYTHON_2
    return parsed(f"[*{ast.unparse(node)}]") if listed else node


def _everywhere(tree: ast.AST, change: Callable[[ast.AST], ast.AST]) -> ast.AST:
    class Changing(ast.NodeTransformer):
        def visit(self, node: ast.AST) -> ast.AST:
            return change(self.generic_visit(node))

    return Changing().visit(deepcopy(tree))
