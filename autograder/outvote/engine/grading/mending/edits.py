"""Applying one edit to a syntax tree, and the edits that crashes and wrong results share."""

import ast
from collections.abc import Iterator
from functools import lru_cache
from itertools import takewhile
from typing import Any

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
Replacement = ast.AST | list[ast.stmt]
Edit = tuple[ast.AST, Replacement]
"""A node, and what takes its place."""


def applied(tree: ast.AST, edit: Edit) -> tuple[str, int]:
    """Return the edited source, and the first line of the edit in it."""
    source = ast.unparse(_copied(tree, edit))
    lines = zip(_unedited(tree), source.split("\n"), strict=False)
    return source, 1 + len([*takewhile(lambda pair: pair[0] == pair[1], lines)])


@lru_cache(maxsize=16)
def _unedited(tree: ast.AST) -> list[str]:
    return ast.unparse(_copied(tree, None)).split("\n")


def _copied(node: Any, edit: Edit | None) -> Any:
    """Each `while` gets a limit, since an edit can make it endless."""
    if isinstance(node, list):
        items = [_copied(item, edit) for item in node]
        return [x for item in items for x in (item if isinstance(item, list) else [item])]
    if not isinstance(node, ast.AST):
        return node
    if edit and node is edit[0]:
        return _copied(edit[1], None)
    if not node._fields:
        return node
    new = type(node)(**{name: _copied(part, edit) for name, part in ast.iter_fields(node)})
    new.lineno = 1  # type: ignore[attr-defined]  # unparsing asks for one
    return _limited(new) if isinstance(new, ast.While) and not new.orelse else new


def _limited(loop: ast.While) -> ast.stmt:
    limited = ast.parse(f"for _turn in [0] * {MOST_TURNS}: pass\nelse: raise TimeoutError").body[0]
    leave = ast.If(ast.UnaryOp(ast.Not(), loop.test), [ast.Break()], [])
    return ast.copy_location(changed(limited, body=[leave, *loop.body]), limited)


def changed(node: Any, **changes: Any) -> Any:
    return type(node)(**dict(ast.iter_fields(node)) | changes)


def parsed(source: str) -> ast.expr:
    return ast.parse(source, mode="eval").body


def in_order(tree: ast.AST) -> Iterator[ast.AST]:
    yield tree
    for child in ast.iter_child_nodes(tree):
        yield from in_order(child)


def name_of(node: ast.AST) -> str:
    return next(filter(None, (getattr(node, f, "") for f in ("id", "attr", "arg", "name"))), "")


def renamed(node: ast.AST, name: str) -> ast.AST:
    return changed(node, **{"id" if isinstance(node, ast.Name) else "attr": name})


def is_read(node: ast.AST) -> bool:
    if isinstance(node, ast.Name | ast.Attribute | ast.Subscript):
        return isinstance(node.ctx, ast.Load)
    return isinstance(node, ast.Call | ast.GeneratorExp | ast.BinOp)


def variables(tree: ast.AST) -> list[str]:
    """Return the parameters, and the names that are assigned to."""
    bound = (n for n in in_order(tree) if isinstance(n, ast.arg | ast.Name) and not is_read(n))
    return list(dict.fromkeys(map(name_of, bound)))


def other_operators(node: ast.AST) -> list[ast.AST]:
    def siblings(kind: Any) -> list[Any]:
        return [other for group in SIBLINGS if kind in group for other in group if other != kind]

    match node:
        case ast.BinOp() | ast.BoolOp() | ast.AugAssign():
            return [changed(node, op=other()) for other in siblings(type(node.op))]
        case ast.Compare(ops=[op]):
            return [changed(node, ops=[other()]) for other in siblings(type(op))]
        case ast.Compare(a, [first, second], [ast.BinOp(b, op, c), d]):  # `a == b & c == d`
            return [ast.BinOp(ast.Compare(a, [first], [b]), op, ast.Compare(c, [second], [d]))]
        case ast.Call(ast.Name() | ast.Attribute() as function):
            return [changed(node, func=renamed(function, n)) for n in siblings(name_of(function))]
    return []


def parts(node: ast.AST) -> list[ast.expr]:
    """Return what is left of an expression without one of its steps."""
    match node:
        case ast.BinOp(left, _, right):
            return [left, right]
        case ast.BoolOp(_, values):
            return values
        case ast.UnaryOp(_, part) | ast.Subscript(part, _, ast.Load()) | ast.Call(_, [part], []):
            return [] if isinstance(part, ast.Starred) else [part]
    return []
