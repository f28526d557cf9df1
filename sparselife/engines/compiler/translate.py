"""Kernel source to LLVM's intermediate language.

Numba does this for far more of Python, but takes about a second to start and several to compile,
which is longer than most steps take. The subset in `language` needs only this page.
"""

import ast
import ctypes
import inspect
import operator
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import ModuleType
from typing import Any, get_origin

from llvmlite import ir

from sparselife.engines.compiler.language import is_vector
from sparselife.engines.compiler.values import POINTER, WORD, Value, llvm_type

_OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.BitAnd: operator.and_,
    ast.BitOr: operator.or_,
    ast.BitXor: operator.xor,
    ast.LShift: operator.lshift,
    ast.RShift: operator.rshift,
    ast.USub: operator.neg,
    ast.Invert: operator.invert,
}
_RELATIONS = {ast.Eq: "==", ast.NotEq: "!=", ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">="}


def translate(kernel: ModuleType, constants: dict[str, Any]) -> str:
    """Every function of the module. Those named with an underscore stay inside it."""
    module = ir.Module(kernel.__name__)
    scope = vars(kernel) | constants
    source = ast.parse(inspect.getsource(kernel))
    definitions = []
    for node in source.body:
        if isinstance(node, ast.FunctionDef):
            if get_origin(scope[node.name].__annotations__["return"]) is tuple:
                scope[node.name] = node
            else:
                definitions.append(node)
    for definition in definitions:
        hints = dict(scope[definition.name].__annotations__)
        signature = ir.FunctionType(
            _passed_as(hints.pop("return")), map(_passed_as, hints.values())
        )
        function = ir.Function(module, signature, definition.name)
        if definition.name.startswith("_"):
            function.linkage = "internal"
    for definition in definitions:
        _Function(module.globals[definition.name], scope).define(definition)
    return str(module)


def _passed_as(hint: Any) -> ir.Type:
    if hint is None:
        return ir.VoidType()
    if hint in (int, bool):
        return WORD
    return llvm_type(hint) if is_vector(hint) else POINTER


def _target(hint: Any) -> Any:
    """What an argument or a result with this annotation is the address of."""
    if _passed_as(hint) != POINTER:
        return None
    return hint._type_ if issubclass(hint, ctypes._Pointer) else hint


class _Function:
    """Writes one function. An expression gives a `Value`, or a Python object if it is constant."""

    def __init__(self, function: ir.Function, scope: dict[str, Any]) -> None:
        self.function, self.scope = function, scope
        self.entry = ir.IRBuilder(function.append_basic_block())  # makes room for the variables
        self.builder = ir.IRBuilder(function.append_basic_block())
        self.variables: dict[str, Any] = {}

    def define(self, definition: ast.FunctionDef) -> None:
        hints = self.scope[definition.name].__annotations__
        for name, raw in zip(hints, self.function.args, strict=False):
            self.assign(ast.Name(name), Value(self.builder, raw, _target(hints[name])))
        self.run(definition.body)
        self.builder.ret_void() if hints["return"] is None else self.builder.unreachable()
        self.entry.branch(self.function.blocks[1])

    def run(self, statements: list[ast.stmt]) -> None:
        for statement in statements:
            self.execute(statement)

    def execute(self, statement: ast.stmt) -> None:
        builder = self.builder
        match statement:
            case ast.Expr(value):
                self.evaluate(value)
            case ast.Assign([target], value):
                self.assign(target, self.evaluate(value))
            case ast.AugAssign(target, op, value):
                self.assign(target, self.evaluate(ast.BinOp(target, op, value)))
            case ast.If(test, body, orelse):
                with builder.if_else(self.truth(test)) as branches:
                    for branch, statements in zip(branches, (body, orelse), strict=True):
                        with branch:
                            self.run(statements)
            case ast.While(test, body, []):
                with self.loop(lambda: self.truth(test)):
                    self.run(body)
            case ast.For(target, ast.Call(ast.Name("range"), args), body, []):
                self.count(target, [self.value(arg) for arg in args], body)
            case ast.Return(value):
                builder.ret(self.value(value).raw) if value else builder.ret_void()
                builder.position_at_end(builder.append_basic_block())
            case _:
                raise SyntaxError(f"a kernel cannot do this: {ast.unparse(statement)}")

    @contextmanager
    def loop(self, goes_on: Callable[[], ir.Value]) -> Iterator[None]:
        test, body, after = (self.builder.append_basic_block() for _ in range(3))
        self.builder.branch(test)
        self.builder.position_at_end(test)
        self.builder.cbranch(goes_on(), body, after)
        self.builder.position_at_end(body)
        yield
        self.builder.branch(test)
        self.builder.position_at_end(after)

    def count(self, counter: ast.expr, limits: list[Value], body: list[ast.stmt]) -> None:
        start, stop = limits[:2] if limits[1:] else (self.lift(0), limits[0])
        step = limits[2] if limits[2:] else self.lift(1)
        self.assign(counter, start)
        with self.loop(lambda: self.is_set(self.value(counter).compared("<", stop))):
            self.run(body)
            self.assign(counter, self.value(counter) + step)

    def assign(self, target: ast.expr, value: Any) -> None:
        match target:
            case ast.Name(name):
                self.variables[name] = self.keep(value, self.variables.get(name))
            case ast.Tuple(targets):
                for part, item in zip(targets, value, strict=True):
                    self.assign(part, item)
            case _:
                self.address(target).write(self.lift(value))

    def keep(self, value: Any, slot: Any) -> Any:
        """Store a value, or a tuple of them, in its variable's slot; make one if there is none."""
        if isinstance(value, tuple):
            return tuple(map(self.keep, value, slot or [None] * len(value)))
        value = self.lift(value)
        if slot is None:
            slot = Value(self.builder, self.entry.alloca(value.raw.type), value.target)
            slot.raw.type = POINTER  # older llvmlites would give it a typed pointer
        self.builder.store(value.raw, slot.raw)
        return slot

    def recall(self, slot: Any) -> Any:
        if isinstance(slot, tuple):
            return tuple(map(self.recall, slot))
        return slot.like(self.builder.load(slot.raw, typ=slot.raw.allocated_type), slot.target)

    def address(self, node: ast.expr) -> Value:
        match node:
            case ast.Attribute(owner, name):
                return self.value(owner).field(name)
            case ast.Subscript(owner, index):
                return self.value(owner).item(self.value(index))
        raise SyntaxError(f"a kernel cannot assign to {ast.unparse(node)}")

    def evaluate(self, node: ast.expr) -> Any:
        match node:
            case ast.Constant(value):
                return value
            case ast.Name(name):
                is_local = name in self.variables
                return self.recall(self.variables[name]) if is_local else self.scope[name]
            case ast.Tuple(items):
                return tuple(map(self.evaluate, items))
            case ast.Attribute():
                return self.address(node).read()
            case ast.Subscript(owner, index):
                whole, position = self.value(owner), self.value(index)
                return whole.item(position).read() if whole.target else whole.lane(position)
            case ast.UnaryOp(ast.Not(), operand):
                return self.value(operand).compared("==", 0)
            case ast.UnaryOp(op, operand):
                return _OPERATORS[type(op)](self.evaluate(operand))
            case ast.BinOp(left, op, right):
                return _OPERATORS[type(op)](self.evaluate(left), self.evaluate(right))
            case ast.Compare(left, [relation], [right]):
                return self.value(left).compared(_RELATIONS[type(relation)], self.value(right))
            case ast.BoolOp(op, [first, *others]):
                rest = ast.BoolOp(op, others) if others[1:] else others[0]
                decided = ast.Constant(isinstance(op, ast.Or))
                outcomes = (decided, rest) if isinstance(op, ast.Or) else (rest, decided)
                return self.choose(first, outcomes)
            case ast.IfExp(test, body, orelse):
                return self.choose(test, (body, orelse))
            case ast.Call(ast.Name(name), args, []):
                return self.call(name, [self.evaluate(arg) for arg in args])
        raise SyntaxError(f"a kernel cannot compute {ast.unparse(node)}")

    def choose(self, test: ast.expr, outcomes: tuple[ast.expr, ast.expr]) -> Any:
        slot = None
        with self.builder.if_else(self.truth(test)) as branches:
            for branch, outcome in zip(branches, outcomes, strict=True):
                with branch:
                    slot = self.keep(self.evaluate(outcome), slot)
        return self.recall(slot)

    def call(self, name: str, arguments: list[Any]) -> Any:
        if isinstance(self.scope[name], ast.FunctionDef):
            return self.write_out(self.scope[name], arguments)
        if name not in self.function.module.globals:
            return self.scope[name](*arguments)
        raws = [self.lift(argument).raw for argument in arguments]
        result = self.builder.call(self.function.module.globals[name], raws)
        return Value(self.builder, result, _target(self.scope[name].__annotations__["return"]))

    def write_out(self, definition: ast.FunctionDef, arguments: list[Any]) -> Any:
        callers, self.variables = self.variables, {}
        for parameter, argument in zip(definition.args.args, arguments, strict=True):
            self.assign(ast.Name(parameter.arg), argument)
        *body, last = definition.body
        assert isinstance(last, ast.Return) and last.value
        self.run(body)
        result, self.variables = self.evaluate(last.value), callers
        return result

    def lift(self, value: Value | int) -> Value:
        return value if isinstance(value, Value) else Value(self.builder, WORD(int(value)))

    def value(self, node: ast.expr) -> Value:
        return self.lift(self.evaluate(node))

    def truth(self, node: ast.expr) -> ir.Value:
        return self.is_set(self.value(node))

    def is_set(self, word: Value) -> ir.Value:
        return self.builder.icmp_signed("!=", word.raw, WORD(0))
