"""The small edits that undo the usual slips of the pen in a piece of Python."""

import ast
import builtins
from collections.abc import Collection, Iterator
from difflib import get_close_matches
from itertools import takewhile
from typing import Any

import numpy as np

from outvote.engine.runner.aids import RENAMED

MOST_TURNS = 10_000
SIBLINGS: list[tuple[Any, ...]] = [
    (ast.Add, ast.Sub),
    (ast.Mult, ast.Div),
    (ast.Mult, ast.MatMult),
    (ast.Mult, ast.Pow),
    (ast.Pow, ast.BitXor),
    (ast.Div, ast.FloorDiv),
    (ast.BitAnd, ast.BitOr),
    (ast.And, ast.Or),
    (ast.Eq, ast.NotEq),
    (ast.Lt, ast.LtE, ast.Gt, ast.GtE),
    ("min", "max", "minimum", "maximum"),
    ("argmin", "argmax"),
    ("sum", "mean"),
]
# A value of the wrong kind, such as a generator, a shape or an array of one number.
CONVERSIONS = ["[*{}]", "len({})", "({})[0]", "({}).T", "({}).item()", "({}) + 1", "({}) - 1"]
CONVERSIONS += ["__import__('numpy').asarray({})"]
LIBRARIES = ["math", "numpy", "collections", "itertools", "random"]
KNOWN = [name for each in (builtins, np, np.ndarray, list, dict) for name in dir(each)]

Edit = tuple[ast.AST, ast.AST | list[ast.stmt]]
"""A node, and what takes its place."""


def slips_in(tree: ast.AST) -> Iterator[Edit]:
    """Yield the edits for code that runs: an operator, a number, an operand or an indentation."""
    for node in _in_order(tree):
        yield from ((node, new) for new in (*_other_operators(node), *_operands(node)))
        match node:
            case ast.Constant(int(number)) if not isinstance(number, bool):
                others = {number + 1, number - 1, -number} - {number}
                yield from ((node, ast.Constant(other)) for other in sorted(others))
            case ast.BinOp(op=ast.Sub()):
                yield node, ast.BinOp(node, ast.Pow(), ast.Constant(2))
            case ast.Assign([ast.Name() | ast.Subscript() | ast.Attribute() as target], value):
                yield from (
                    (node, ast.AugAssign(target, op(), value)) for op in (ast.Add, ast.Mult)
                )
            case ast.If() | ast.For() | ast.While() if len(node.body) > 1 and not node.orelse:
                yield node, [_with(node, body=node.body[:-1]), node.body[-1]]


def crashes_at(tree: ast.AST, line: int, missing: str, names: Collection[str]) -> Iterator[Edit]:
    """Yield the edits for a line that raises. `missing` is the name that was not found, if any."""
    statements = [n for n in ast.walk(tree) if isinstance(n, ast.stmt) and _spans(n, line)]
    if not statements or isinstance(statement := statements[-1], ast.Raise | ast.Assert):
        return
    parts = (n for n in ast.iter_child_nodes(statement) if isinstance(n, ast.expr))
    values = [n for part in parts for n in _in_order(part) if isinstance(n, ast.expr)]
    for node in values:
        yield from ((node, new) for new in _respelt(node, missing, names))
    called = [node.func for node in values if isinstance(node, ast.Call)]
    for node in values:
        if not missing and _is_read(node) and node not in called:
            yield from ((node, _parsed(each.format(ast.unparse(node)))) for each in CONVERSIONS)
        yield from ((node, new) for new in (*_operands(node), *_other_operators(node)))
    # A line that only keeps a record is no part of the idea.
    if isinstance(statement, ast.Expr | ast.Assign) and len(_names_in(statement)) > 1:
        yield statement, ast.Pass()


def names_in(trees: Collection[ast.AST]) -> set[str]:
    return {name for tree in trees for name in _names_in(tree)}


def applied(tree: ast.AST, edit: Edit) -> tuple[str, int]:
    """Return the edited source, and the line of the edit in it."""
    before, after = _source(tree, None), _source(tree, edit)
    lines = zip(before.split("\n"), after.split("\n"), strict=False)
    return after, 1 + len([*takewhile(lambda pair: pair[0] == pair[1], lines)])


def _source(tree: ast.AST, edit: Edit | None) -> str:
    return ast.unparse(ast.fix_missing_locations(_copied(tree, edit)))


def _copied(node: Any, edit: Edit | None) -> Any:
    """Each `while` gets a limit, since an edit can make it endless."""
    if isinstance(node, list):
        items = [_copied(item, edit) for item in node]
        return [x for item in items for x in (item if isinstance(item, list) else [item])]
    if not isinstance(node, ast.AST):
        return node
    if edit and node is edit[0]:
        return _copied(edit[1], None)
    new = type(node)(**{name: _copied(part, edit) for name, part in ast.iter_fields(node)})
    return _limited(new) if isinstance(new, ast.While) and not new.orelse else new


def _limited(loop: ast.While) -> ast.stmt:
    limited: Any = ast.parse(f"for _turn in [0] * {MOST_TURNS}: pass\nelse: raise TimeoutError")
    leave = ast.If(ast.UnaryOp(ast.Not(), loop.test), [ast.Break()], [])
    return _with(limited.body[0], body=[leave, *loop.body])


def _with(node: Any, **changes: Any) -> Any:
    return type(node)(**dict(ast.iter_fields(node)) | changes)


def _parsed(source: str) -> ast.expr:
    return ast.parse(source, mode="eval").body


def _in_order(tree: ast.AST) -> Iterator[ast.AST]:
    yield tree
    for child in ast.iter_child_nodes(tree):
        yield from _in_order(child)


def _spans(node: ast.stmt, line: int) -> bool:
    return node.lineno <= line <= (node.end_lineno or node.lineno)


def _is_read(node: ast.expr) -> bool:
    if isinstance(node, ast.Name | ast.Attribute | ast.Subscript):
        return isinstance(node.ctx, ast.Load)
    return isinstance(node, ast.Call | ast.GeneratorExp | ast.BinOp)


def _name(node: ast.AST) -> str:
    return getattr(node, "id", "") or getattr(node, "attr", "") or getattr(node, "arg", "") or ""


def _names_in(tree: ast.AST) -> set[str]:
    return {name for node in ast.walk(tree) if (name := _name(node))}


def _renamed(node: ast.AST, name: str) -> ast.AST:
    return _with(node, **{"id" if isinstance(node, ast.Name) else "attr": name})


def _siblings(kind: Any) -> list[Any]:
    return [other for group in SIBLINGS if kind in group for other in group if other != kind]


def _other_operators(node: ast.AST) -> list[ast.AST]:
    match node:
        case ast.BinOp() | ast.BoolOp() | ast.AugAssign():
            return [_with(node, op=other()) for other in _siblings(type(node.op))]
        case ast.Compare(ops=[op]):
            return [_with(node, ops=[other()]) for other in _siblings(type(op))]
        case ast.Call(ast.Name() | ast.Attribute() as function):
            others = _siblings(_name(function))
            return [_with(node, func=_renamed(function, other)) for other in others]
    return []


def _operands(node: ast.AST) -> list[ast.expr]:
    """Return what is left of an expression without one of its parts."""
    match node:
        case ast.BinOp(left, _, right):
            return [left, right]
        case ast.BoolOp(_, values):
            return values
        case ast.UnaryOp(_, operand):
            return [operand]
    return []


def _respelt(node: ast.expr, missing: str, names: Collection[str]) -> Iterator[ast.AST]:
    """Yield the name as it is spelt elsewhere, as an attribute, or as if it were imported."""
    if not missing or _name(node) != missing:
        return
    others = sorted(set(names) - {missing})
    near = [name for name in others if name.lower() == missing.lower()]
    near = near or [
        n for known in (others, KNOWN) for n in get_close_matches(missing, known, 3, 0.7)
    ]
    yield from (_renamed(node, name) for name in near)
    if isinstance(node, ast.Name):
        yield _parsed(f"self.{missing}")
        renamed = [each[missing] for each in RENAMED.values() if missing in each]
        imported = [each if each == missing else f"{each}.{missing}" for each in LIBRARIES]
        for path in (*renamed, *imported):
            yield _parsed(f"__import__('pkgutil').resolve_name({path!r})")
