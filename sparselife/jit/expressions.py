"""A kernel's variables and expressions, as LLVM instructions."""

import ast
import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir

from sparselife.jit.addresses import POINTER, Address, Place
from sparselife.jit.values import Value, Vector, Word, word, wrapped

OPERATORS: dict[type, Callable[..., Any]] = {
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


class Slot:
    """Room on the stack for a value, or for a tuple of them."""

    def __init__(self, entry: ir.IRBuilder) -> None:
        self._entry = entry  # LLVM keeps only the slots of a function's first block in registers
        self._held: Any = None

    def write(self, value: Any) -> None:
        if self._held is None and isinstance(value, tuple):
            self._held = [Slot(self._entry) for _ in value]
        elif self._held is None:
            self._held, self._raw = value, self._entry.alloca(value.raw.type)
            self._raw.type = POINTER  # older llvmlites would give it a typed pointer
        if isinstance(value, tuple) and isinstance(self._held, list):
            for slot, item in zip(self._held, value, strict=True):
                slot.write(item)
        elif isinstance(value, Value) and value.type == getattr(self._held, "type", None):
            value.builder.store(value.raw, self._raw)
        else:
            raise TypeError("a variable, or the outcome of a condition, keeps one type")

    def read(self) -> Any:
        if isinstance(self._held, list):
            return tuple(slot.read() for slot in self._held)
        return self._held.like(self._held.builder.load(self._raw, typ=self._held.raw.type))


class Expressions:
    """An expression gives a `Value`, a tuple, or the Python object of a constant."""

    def __init__(self, entry: ir.IRBuilder, builder: ir.IRBuilder, scope: dict[str, Any]) -> None:
        self.entry, self.builder, self.scope = entry, builder, scope
        self.variables: dict[str, Slot] = {}
        self.assigned: frozenset[str] = frozenset()  # on every path to this point

    def call(self, function: Any, arguments: list[Any]) -> Any:
        raise NotImplementedError

    def evaluate(self, node: ast.expr) -> Any:
        match node:
            case ast.Constant(int(number)):
                return wrapped(number)
            case ast.UnaryOp(ast.USub(), ast.Constant(int(number))):
                return wrapped(-number)
            case ast.Name(name):
                return self._named(name)
            case ast.Tuple(items):
                return tuple(map(self.evaluate, items))
            case ast.Attribute():
                return self.place(node).read()
            case ast.Subscript(owner, index):
                whole, position = self.evaluate(owner), self.evaluate(index)
                if isinstance(whole, Vector):
                    return whole.lane(position)
                return _address(whole).item(position).read()
            case ast.UnaryOp(ast.Not(), operand):
                return self.word(operand).compared("==", word(self.builder, 0))
            case ast.UnaryOp(op, operand) if type(op) in OPERATORS:
                return OPERATORS[type(op)](self.value(operand))
            case ast.BinOp(left, op, right) if type(op) in OPERATORS:
                return OPERATORS[type(op)](self.value(left), self.value(right))
            case ast.Compare(left, [relation], [right]) if type(relation) in _RELATIONS:
                return self.word(left).compared(_RELATIONS[type(relation)], self.word(right))
            case ast.BoolOp(op, [first, *others]):
                head, rest = self.word(first), ast.BoolOp(op, others) if others[1:] else others[0]
                outcomes = [lambda: head, lambda: self.evaluate(rest)]
                return self._choose(head, *outcomes[:: 1 if isinstance(op, ast.Or) else -1])
            case ast.IfExp(test, body, orelse):
                outcomes = [lambda: self.evaluate(body), lambda: self.evaluate(orelse)]
                return self._choose(self.word(test), *outcomes)
            case ast.Call(ast.Name(name), arguments, []):
                return self.call(self._named(name), list(map(self.evaluate, arguments)))
        raise TypeError(f"a kernel cannot compute {ast.unparse(node)}")

    def place(self, node: ast.expr) -> Place:
        match node:
            case ast.Attribute(owner, name):
                return _address(self.evaluate(owner)).field(name)
            case ast.Subscript(owner, index):
                return _address(self.evaluate(owner)).item(self.evaluate(index))
        raise TypeError(f"a kernel cannot assign to {ast.unparse(node)}")

    def lifted(self, result: Any) -> Any:
        """With every constant as a word."""
        if isinstance(result, tuple):
            return tuple(map(self.lifted, result))
        if not isinstance(result, Value | int):
            raise TypeError(f"{result!r} is not a value")
        return word(self.builder, result) if isinstance(result, int) else result

    def value(self, node: ast.expr) -> Value:
        if not isinstance(result := self.lifted(self.evaluate(node)), Value):
            raise TypeError(f"{ast.unparse(node)} is a tuple")
        return result

    def word(self, node: ast.expr) -> Word:
        if not isinstance(result := self.value(node), Word):
            raise TypeError(f"{ast.unparse(node)} is not an int")
        return result

    def _named(self, name: str) -> Any:
        if name in self.assigned:
            return self.variables[name].read()
        if name in self.variables or name not in self.scope:
            raise TypeError(f"{name} may have no value here")
        constant = self.scope[name]
        return wrapped(constant) if isinstance(constant, int) else constant

    def _choose(self, test: Word, *outcomes: Callable[[], Any]) -> Any:
        slot = Slot(self.entry)
        with self.builder.if_else(test.is_set()) as branches:
            for branch, outcome in zip(branches, outcomes, strict=True):
                with branch:
                    slot.write(self.lifted(outcome()))
        return slot.read()


def _address(value: object) -> Address:
    if not isinstance(value, Address):
        raise TypeError("only memory has fields and items")
    return value
