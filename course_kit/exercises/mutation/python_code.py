"""Find the text of Python's nodes, and follow values through a kernel."""

import ast
from itertools import accumulate

from course_kit.exercises.mutation.mutant import Change, Edit

REDUCTIONS = ("sum", "max", "min", "argmax", "argmin", "dot", "cumsum", "sort")
SIMPLE_STATEMENTS = (ast.Assign, ast.AugAssign, ast.AnnAssign, ast.Expr, ast.Return)


class Code:
    def __init__(self, text: str) -> None:
        self.text, self.tree = text, ast.parse(text)
        self.lines = text.split("\n")
        self.line_starts = [0, *accumulate(len(line) + 1 for line in self.lines)]
        self.parents = {
            child: node for node in ast.walk(self.tree) for child in ast.iter_child_nodes(node)
        }

    def around(self, node: ast.AST, kind: type[ast.AST]) -> ast.AST | None:
        parent = self.parents.get(node)
        return parent if parent is None or isinstance(parent, kind) else self.around(parent, kind)

    def span(self, node: ast.expr | ast.stmt | ast.keyword) -> tuple[int, int]:
        def offset(line: int, utf8_bytes: int) -> int:
            left = self.lines[line - 1].encode()[:utf8_bytes]
            return self.line_starts[line - 1] + len(left.decode())

        start = offset(node.lineno, node.col_offset)
        return start, offset(node.end_lineno or 0, node.end_col_offset or 0)

    def source(self, node: ast.expr | ast.keyword) -> str:
        return self.text[slice(*self.span(node))]

    def operand(self, node: ast.expr) -> str:
        is_whole = isinstance(node, ast.Name | ast.Constant | ast.Call | ast.Subscript)
        return self.source(node) if is_whole else f"({self.source(node)})"

    def replace(self, change: Change, node: ast.expr | ast.stmt, new: str) -> Edit:
        return Edit(change, *self.span(node), new)

    def without(self, change: Change, call: ast.Call, *dropped: ast.expr | None) -> Edit:
        kept = [self.source(each) for each in call.args if each not in dropped]
        kept += [self.source(each) for each in call.keywords if each.value not in dropped]
        return self.replace(change, call, f"{self.source(call.func)}({', '.join(kept)})")

    def is_carried(self, name: str, loop: ast.For) -> bool:
        """Whether the variable is set before the loop, and again inside it."""
        names = _stored(self.around(loop, ast.FunctionDef) or loop)
        return {each.lineno < loop.lineno for each in names if each.id == name} == {True, False}

    def is_shared_in_taichi(self, target: ast.expr) -> bool:
        """Taichi's `+=` is atomic, which matters where the parallel loop's turns share a target."""
        match self.around(target, ast.FunctionDef):
            case ast.FunctionDef(body=body, decorator_list=[ast.Attribute(attr="kernel")]):
                loop = next(each for each in body if target in ast.walk(each))
            case _:
                return False
        declared = (each for each in ast.walk(loop) if isinstance(each, ast.Assign | ast.For))
        own = {
            name.id
            for each in declared
            for part in (each.targets if isinstance(each, ast.Assign) else [each.target])
            for name in _stored(part)
        }
        index = target.slice if isinstance(target, ast.Subscript) else target
        parts = index.elts if isinstance(index, ast.Tuple) else [index]
        return isinstance(loop, ast.For) and not own & {ast.unparse(each) for each in parts}

    def is_reduced(self, load: ast.Call) -> bool:
        """Whether a load's masked lanes can reach a reduction. If not, their value is moot."""
        function = self.around(load, ast.FunctionDef) or self.tree
        holders: set[str] = set()

        def carries(node: ast.AST) -> bool:
            if node is load or (isinstance(node, ast.Name) and node.id in holders):
                return True
            hides = isinstance(node, ast.Call) and called(node) == "where"
            return not hides and any(map(carries, ast.iter_child_nodes(node)))

        steps = (each for each in ast.walk(function) if isinstance(each, SIMPLE_STATEMENTS))
        for step in sorted(steps, key=lambda each: each.lineno):
            calls = (each for each in ast.walk(step) if isinstance(each, ast.Call))
            if any(called(each) in REDUCTIONS and carries(each) for each in calls):
                return True
            stored = {each.id for each in _stored(step)}
            if step.value and carries(step.value):
                holders |= stored
            elif isinstance(step, ast.Assign):
                holders -= stored
        return False


def called(call: ast.Call) -> str:
    return ast.unparse(call.func).rpartition(".")[2]


def _stored(node: ast.AST) -> list[ast.Name]:
    names = (each for each in ast.walk(node) if isinstance(each, ast.Name))
    return [each for each in names if isinstance(each.ctx, ast.Store)]
