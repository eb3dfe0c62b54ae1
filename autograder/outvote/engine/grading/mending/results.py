"""The edits that may mend a wrong result."""

import ast
from collections.abc import Iterator

from outvote.engine.grading.mending.edits import (
    Edit,
    Replacement,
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

REDUCTIONS = ("sum", "mean", "std", "var", "min", "max", "argmin", "argmax", "norm")


def with_a_return(tree: ast.AST) -> Iterator[Edit]:
    """Make a function that has no `return` give what it prints, or what it sets last."""
    for function in (node for node in in_order(tree) if isinstance(node, ast.FunctionDef)):
        if any(isinstance(node, ast.Return) for node in ast.walk(function)):
            continue
        for step in function.body:
            match step:
                case ast.Expr(ast.Call(ast.Name("print"), [*_, value]) | value):
                    yield step, ast.Return(value)
        for name in variables(function)[::-1][:3]:
            yield function.body[-1], [function.body[-1], ast.Return(ast.Name(name))]


def slips_in(tree: ast.AST) -> Iterator[Edit]:
    """Yield the likelier kinds of edit first."""
    nodes, names = list(in_order(tree)), variables(tree)
    for kind in (other_operators, _other_steps, _other_calls, parts):
        yield from ((node, new) for node in nodes for new in kind(node))
    for node in nodes:
        if isinstance(node, ast.Name) and is_read(node) and node.id in names:
            yield from ((node, renamed(node, name)) for name in names if name != node.id)


def _other_steps(node: ast.AST) -> list[Replacement]:
    """Return the node with another number, a square, a running total, a copy or an indentation."""
    match node:
        case ast.Constant(int(number)) if not isinstance(number, bool):
            return [ast.Constant(n) for n in sorted({number + 1, number - 1, -number} - {number})]
        case ast.BinOp(op=ast.Sub()):
            return [ast.BinOp(node, ast.Pow(), ast.Constant(2))]
        case ast.Assign([ast.Name() | ast.Subscript() | ast.Attribute() as target], value):
            copied = changed(node, value=ast.Call(parsed("__import__('copy').copy"), [value], []))
            shares = isinstance(value, ast.Name | ast.Subscript | ast.Attribute)
            totals = [ast.AugAssign(target, op(), value) for op in (ast.Add, ast.Mult)]
            return [*totals, *[copied] * shares]
        case ast.If() | ast.For() | ast.While() if len(node.body) > 1 and not node.orelse:
            return [[changed(node, body=node.body[:-1]), node.body[-1]]]
    return []


def _other_calls(node: ast.AST) -> list[ast.AST]:
    """Return a reduction along an axis or, for a dict, by its values."""
    if not isinstance(node, ast.Call) or name_of(node.func) not in REDUCTIONS or node.keywords:
        return []
    options = [ast.keyword("axis", ast.Constant(axis)) for axis in (0, 1)]
    if isinstance(node.func, ast.Name):
        options = [ast.keyword("key", ast.Attribute(each, "get")) for each in node.args[:1]]
    return [changed(node, keywords=[option]) for option in options]
