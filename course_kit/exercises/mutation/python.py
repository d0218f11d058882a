"""The faulty edits that can be made to Triton and Taichi."""

import ast
import re
from collections.abc import Iterator
from itertools import permutations

from course_kit.exercises.mutation.mutant import FLIPPED, Edit, is_epsilon
from course_kit.exercises.mutation.python_code import Code, called

INFINITY = re.compile(r"-?(float\('-?inf'\)|math\.inf)")


def python_edits(text: str) -> list[Edit]:
    return list(_Module(text).edits())


class _Module(Code):
    def edits(self) -> Iterator[Edit]:
        for node in ast.walk(self.tree):
            if not isinstance(node, ast.expr | ast.stmt) or self.around(node, ast.Assert):
                continue
            if self.around(node, ast.FunctionDef):
                for edits in (self.comparison, self.guard, self.loop, self.call, self.term):
                    yield from edits(node)

    def comparison(self, node: ast.AST) -> Iterator[Edit]:
        if isinstance(node, ast.Compare) and not self.picks_an_operand(node):
            start, end = self.span(node.left)[1], self.span(node.comparators[0])[0]
            if sign := re.search(r"[<>]=?|[=!]=", self.text[start:end]):
                yield Edit("comparison", start + sign.start(), start + sign.end(), FLIPPED[sign[0]])

    def picks_an_operand(self, test: ast.Compare) -> bool:
        """`tl.where(a < b, a, b)` gives the same with `<=`."""
        call = self.parents[test]
        if not isinstance(call, ast.Call) or called(call) != "where":
            return False
        return _values(call.args[1:]) == _values([test.left, *test.comparators])

    def guard(self, node: ast.AST) -> Iterator[Edit]:
        match node:
            case ast.BinOp(left, ast.BitAnd() | ast.BitOr() as sign, right):
                yield self.replace("guard", node, self.operand(left))
                # In a longer chain the inner operator drops the parts on the left, one at a time.
                if not (isinstance(left, ast.BinOp) and type(left.op) is type(sign)):
                    yield self.replace("guard", node, self.operand(right))
            case ast.BoolOp(_, values):
                yield from (self.replace("guard", node, self.operand(kept)) for kept in values)
            case ast.If(test, [first, *_]) if not isinstance(first, ast.Raise):
                leaves = isinstance(first, ast.Return | ast.Break | ast.Continue)
                yield self.replace("guard", test, str(not leaves))

    def loop(self, node: ast.AST) -> Iterator[Edit]:
        match node:
            case ast.For(iter=ast.Call(args=bounds) as call) if _is_range(call) and bounds:
                stop = bounds[len(bounds) > 1]
                yield self.replace("off-by-one", stop, f"{self.source(stop)} - 1")
                if len(bounds) == 3:
                    once = f"{self.source(bounds[0])} + 1".removeprefix("0 + ")
                    yield self.replace("one-tile", stop, once)
            case ast.AugAssign(target, ast.Add(), value) if self.around(node, ast.For):
                name = self.source(target)
                if not isinstance(value, ast.Constant):  # Triton fixes a variable's type.
                    yield self.replace("one-tile", node, f"{name} = {self.source(value)}")
                if self.is_shared_in_taichi(target):
                    yield self.replace("atomic", node, f"{name} = {name} + {self.operand(value)}")

    def call(self, node: ast.AST) -> Iterator[Edit]:
        if not isinstance(node, ast.Call):
            return
        name, arguments = called(node), [self.operand(each) for each in node.args]
        match name, arguments:
            case "load" | "store", _:
                yield from self.masked(node)
            case "where", [_, chosen, _]:
                yield self.replace("guard", node, chosen)
            case "maximum" | "minimum" | "max" | "min", [_, _] if _is_pairwise(node):
                yield from self.extreme(node)
            case "cdiv", [count, size]:
                yield self.replace("off-by-one", node, f"({count} // {size})")
                yield self.replace("one-tile", node, "1")
            case "debug_barrier" | "sync", []:
                yield self.replace("barrier", node, "None")
            case "zeros" | "zeros_like" | "new_zeros", _ if not self.source(node).startswith("tl."):
                empty = self.source(node.func).replace("zeros", "empty")
                yield self.replace("initial-value", node.func, empty)
            case "atomic_add" | "atomic_max" | "atomic_min", [_, _, *_]:
                yield from self.atomic(node, name.removeprefix("atomic_"))

    def masked(self, call: ast.Call) -> Iterator[Edit]:
        names = ("pointer", "mask", "other") if called(call) == "load" else ("", "", "mask")
        given = dict(zip(names, call.args, strict=False))
        given |= {each.arg or "": each.value for each in call.keywords}
        mask, other = given.get("mask"), given.get("other")
        if mask and not isinstance(mask, ast.BinOp):  # `guard` drops the parts of one that has any.
            yield self.without("guard", call, mask, other)
        if other and self.is_reduced(call):
            yield self.without("initial-value", call, other)

    def extreme(self, call: ast.Call) -> Iterator[Edit]:
        operands = [self.operand(each) for each in call.args]
        match self.around(call, ast.For):
            case ast.For(ast.Name(index), ast.Call(args=[start, _, _])) as loop:
                for so_far, tile in permutations(operands):
                    if self.is_carried(so_far, loop):
                        first_only = f"tl.where({index} == {self.source(start)}, {tile}, {so_far})"
                        yield self.replace("one-tile", call, first_only)
                        yield self.replace("one-tile", call, tile)
                        return
        yield from (self.replace("guard", call, kept) for kept in operands)

    def atomic(self, call: ast.Call, operation: str) -> Iterator[Edit]:
        if not isinstance(self.parents[call], ast.Expr):
            return
        target, value, *mask = map(self.source, call.args)
        mask += [self.source(each.value) for each in call.keywords if each.arg == "mask"]
        module = self.source(call.func).rpartition(".")[0]
        in_triton = module == "tl"
        old = f"tl.load({', '.join([target, *mask[:1]])})" if in_triton else target
        function = f"{module}.{operation}{'imum' * in_triton}"
        new = f"{old} + ({value})" if operation == "add" else f"{function}({old}, {value})"
        stored = f"tl.store({', '.join([target, new, *mask[:1]])})"
        yield self.replace("atomic", call, stored if in_triton else f"{target} = {new}")

    def term(self, node: ast.AST) -> Iterator[Edit]:
        match node:
            case ast.BinOp(left, ast.Add() | ast.Sub(), ast.Constant(int(1))):
                yield self.replace("off-by-one", node, self.source(left))
            case ast.BinOp(left, ast.Add(), right) if is_epsilon(self.source(right)):
                yield self.replace("term", node, self.source(left))
            case ast.Call() | ast.UnaryOp() | ast.Attribute() if _is_infinity(node):
                if not _is_infinity(self.parents[node]) and not self.is_thrown_away(node):
                    yield self.replace("initial-value", node, "0.0")

    def is_thrown_away(self, value: ast.expr) -> bool:
        load = self.around(value, ast.Call)
        return isinstance(load, ast.Call) and called(load) == "load" and not self.is_reduced(load)


def _is_range(call: ast.Call) -> bool:
    return called(call) in ("range", "static_range")


def _is_pairwise(call: ast.Call) -> bool:
    """Triton's `max` and `min` are reductions, whose second argument is an axis."""
    return ast.unparse(call.func) not in ("tl.max", "tl.min", "max")


def _is_infinity(node: ast.AST) -> bool:
    return bool(INFINITY.fullmatch(ast.unparse(node)))


def _values(nodes: list[ast.expr]) -> set[object]:
    return {each.value if isinstance(each, ast.Constant) else ast.unparse(each) for each in nodes}
