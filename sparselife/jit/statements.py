"""The body of one kernel function, as LLVM instructions."""

import ast
from collections.abc import Callable
from typing import Any

from llvmlite import ir

from sparselife.jit.addresses import raw_as
from sparselife.jit.expressions import OPERATORS, Expressions, Slot
from sparselife.jit.language import CompileError
from sparselife.jit.values import Word, word


class Body(Expressions):
    def start(self, definition: ast.FunctionDef, arguments: list[Any], result: Any) -> None:
        """`result` is the annotation that `return` is held to."""
        self._result, self._loops = result, list[tuple[ir.Block, ir.Block]]()
        parameters = [ast.Name(each.arg) for each in definition.args.args]
        names = (node for node in ast.walk(definition) if isinstance(node, ast.Name))
        # As in Python, a name that is assigned anywhere is a variable everywhere.
        stored = [node for node in names if isinstance(node.ctx, ast.Store)]
        self.variables = {node.id: Slot(self.entry) for node in parameters + stored}
        self._assign(ast.Tuple([*parameters]), tuple(arguments))

    def run(self, statements: list[ast.stmt]) -> bool:
        """Says whether their end can be reached."""
        for statement in statements:
            try:
                if self.builder.block.is_terminated:
                    raise TypeError("this can never be reached")
                self._execute(statement)
            except (AttributeError, TypeError, ValueError) as error:
                where = f"{self.scope['__name__']}, line {statement.lineno}"
                raise CompileError(f"{where}: {error}") from error
        return not self.builder.block.is_terminated

    def _execute(self, statement: ast.stmt) -> None:
        match statement:
            case ast.Pass() | ast.Expr(ast.Constant(str())):
                pass
            case ast.Expr(value):
                self.evaluate(value)
            case ast.Assign([target], value):
                self._assign(target, self.evaluate(value))
            case ast.AugAssign(ast.Name() as target, op, value):
                self._assign(target, self.evaluate(ast.BinOp(target, op, value)))
            case ast.AugAssign(target, op, value) if type(op) in OPERATORS:
                place = self.place(target)
                place.write(OPERATORS[type(op)](place.read(), self.value(value)))
            case ast.If(test, body, orelse):
                self._branch(self.word(test), body, orelse)
            case ast.While(test, body, []):
                self._loop(lambda: self.word(test), body)
            case ast.For(target, ast.Call(ast.Name("range"), limits, []), body, []):
                self._count(target, list(map(self.word, limits)), body)
            case ast.Continue() | ast.Break():
                self.builder.branch(self._loops[-1][isinstance(statement, ast.Break)])
            case ast.Return(None) if self._result is None:
                self.builder.ret_void()
            case ast.Return(ast.expr() as value) if self._result is not None:
                self.builder.ret(raw_as(self.value(value), self._result))
            case _:
                raise TypeError(f"a kernel cannot do this: {ast.unparse(statement)}")

    def _assign(self, target: ast.expr, value: Any) -> None:
        match target:
            case ast.Name(name):
                self.variables[name].write(self.lifted(value))
                self.assigned |= {name}
            case ast.Tuple(targets):
                for part, item in zip(targets, value, strict=True):
                    self._assign(part, item)
            case _:
                self.place(target).write(self.lifted(value))

    def _branch(self, test: Word, *bodies: list[ast.stmt]) -> None:
        builder, before, outcomes = self.builder, self.assigned, []
        *starts, after = (builder.append_basic_block() for _ in range(3))
        builder.cbranch(test.is_set(), *starts)
        for start, body in zip(starts, bodies, strict=True):
            builder.position_at_end(start)
            self.assigned = before
            if self.run(body):
                outcomes.append(self.assigned)
                builder.branch(after)
        builder.position_at_end(after)
        if outcomes:
            self.assigned = frozenset.intersection(*outcomes)
        else:
            builder.unreachable()

    def _loop(
        self,
        goes_on: Callable[[], Word],
        body: list[ast.stmt],
        start_round: Callable[[], None] = lambda: None,
    ) -> None:
        builder, before = self.builder, self.assigned
        test, start, after = (builder.append_basic_block() for _ in range(3))
        builder.branch(test)
        builder.position_at_end(test)
        builder.cbranch(goes_on().is_set(), start, after)
        builder.position_at_end(start)
        start_round()
        self._loops.append((test, after))
        if self.run(body):
            builder.branch(test)
        self._loops.pop()
        builder.position_at_end(after)
        self.assigned = before  # there may have been no round at all

    def _count(self, target: ast.expr, limits: list[Word], body: list[ast.stmt]) -> None:
        if "range" in self.scope or "range" in self.variables or not 1 <= len(limits) <= 3:
            raise TypeError("a loop counts over Python's own `range`")
        zero, one = word(self.builder, 0), word(self.builder, 1)
        start, stop, step = ([zero] * (len(limits) == 1) + limits + [one])[:3]
        counter = Slot(self.entry)  # of its own, since the body may change the variable
        counter.write(start)

        def goes_on() -> Any:
            upwards = step.compared(">", zero) & counter.read().compared("<", stop)
            return upwards | step.compared("<", zero) & counter.read().compared(">", stop)

        def start_round() -> None:
            now = counter.read()
            counter.write(now + one if step is one else now.plus_without_wrapping(step))
            self._assign(target, now)

        self._loop(goes_on, body, start_round)
