"""Stand-ins for a kernel's values: operating on one emits the LLVM instruction."""

from __future__ import annotations

import ctypes
from collections.abc import Callable, Sequence
from typing import Any

from llvmlite import ir

from sparselife.engines.compiler.language import is_vector

WORD, POINTER = ir.IntType(64), ir.PointerType()
_BYTE, _INDEX = ir.IntType(8), ir.IntType(32)


def llvm_type(ctype: Any) -> ir.Type:
    """The type that a ctypes number, vector or pointer has in memory."""
    if is_vector(ctype):
        return ir.VectorType(llvm_type(ctype._type_), ctype._length_)
    if issubclass(ctype, ctypes._Pointer):
        return POINTER
    return ir.IntType(8 * ctypes.sizeof(ctype))


def _operator(instruction: str, reflected: bool = False) -> Callable[[Value, Any], Value]:
    def emit(self: Value, other: Value | int) -> Value:
        a, b = self.matched(other)[:: -1 if reflected else 1]
        is_unsigned = instruction == "ashr" and isinstance(a.type, ir.VectorType)
        return self.like(getattr(self.builder, "lshr" if is_unsigned else instruction)(a, b))

    return emit


class Value:
    """A word, a vector, or (if it has a `target` type) an address."""

    def __init__(self, builder: ir.IRBuilder, raw: ir.Value, target: Any = None) -> None:
        self.builder, self.raw, self.target = builder, raw, target

    def like(self, raw: ir.Value, target: Any = None) -> Value:
        return Value(self.builder, raw, target)

    def matched(self, other: Value | int) -> tuple[ir.Value, ir.Value]:
        """Both operands, with a word spread over the lanes if the other is a vector."""
        second = other if isinstance(other, Value) else self.like(WORD(other))
        common = self.raw.type if isinstance(self.raw.type, ir.VectorType) else second.raw.type
        return self.converted(common), second.converted(common)

    def converted(self, wanted: ir.Type) -> ir.Value:
        if self.raw.type == wanted:
            return self.raw
        if not isinstance(wanted, ir.VectorType):
            return self.builder.trunc(self.raw, wanted)
        first = self.builder.insert_element(wanted(None), self.converted(wanted.element), _INDEX(0))
        return self.builder.shuffle_vector(first, first, _indexes([0] * wanted.count))

    __add__ = __radd__ = _operator("add")
    __mul__ = __rmul__ = _operator("mul")
    __and__ = __rand__ = _operator("and_")
    __or__ = __ror__ = _operator("or_")
    __xor__ = __rxor__ = _operator("xor")
    __sub__, __rsub__ = _operator("sub"), _operator("sub", reflected=True)
    __lshift__, __rlshift__ = _operator("shl"), _operator("shl", reflected=True)
    __rshift__, __rrshift__ = _operator("ashr"), _operator("ashr", reflected=True)

    def __neg__(self) -> Value:
        return 0 - self

    def __invert__(self) -> Value:
        return self ^ -1

    def compared(self, relation: str, other: Value | int) -> Value:
        """1 or 0."""
        truth = self.builder.icmp_signed(relation, *self.matched(other))
        return self.like(self.builder.zext(truth, WORD))

    # Memory

    def field(self, name: str) -> Value:
        offset = getattr(self.target, name).offset
        return self._offset(WORD(offset), dict(self.target._fields_)[name])

    def item(self, index: Value) -> Value:
        ctype = self.target._type_ if issubclass(self.target, ctypes.Array) else self.target
        return self._offset((index * ctypes.sizeof(ctype)).raw, ctype)

    def _offset(self, offset: ir.Value, target: Any) -> Value:
        return self.like(self.builder.gep(self.raw, [offset], True, source_etype=_BYTE), target)

    def read(self) -> Value:
        """What lies at this address. A structure or an array stays where it is."""
        ctype = self.target
        if issubclass(ctype, ctypes.Structure | ctypes.Array) and not is_vector(ctype):
            return self
        raw = self.builder.load(self.raw, align=1, typ=llvm_type(ctype))
        if isinstance(raw.type, ir.IntType):
            return self.like(self.builder.zext(raw, WORD))
        return self.like(raw, None if is_vector(ctype) else ctype._type_)

    def write(self, value: Value) -> None:
        self.builder.store(value.converted(llvm_type(self.target)), self.raw, align=1)

    def lane(self, index: Value) -> Value:
        lane = self.builder.extract_element(self.raw, index.raw)
        return self.like(self.builder.zext(lane, WORD))

    # The primitives of `language`

    def load_vector(self, index: Value | int, ctype: Any) -> Value:
        return self.like(self.item(self.like(WORD(0)) + index).raw, ctype).read()

    def store_vector(self, index: Value | int, value: Value) -> None:
        self.builder.store(value.raw, self.item(self.like(WORD(0)) + index).raw, align=1)

    def prefetch(self, index: Value) -> None:
        for_reading, keep_close, is_data = _INDEX(0), _INDEX(3), _INDEX(1)
        self._call(
            "prefetch.p0", ir.VoidType(), self.item(index).raw, for_reading, keep_close, is_data
        )

    def shuffled(self, following: Value, indexes: Sequence[int]) -> Value:
        return self.like(self.builder.shuffle_vector(self.raw, following.raw, _indexes(indexes)))

    def filled(self, ctype: Any) -> Value:
        return self.like(self.converted(llvm_type(ctype)))

    def vector_of(self, numbers: Sequence[int]) -> Value:
        return self.like(self.raw.type(list(numbers)))

    def resized(self, bits: int) -> Value:
        change = self.builder.zext if bits > self.raw.type.element.width else self.builder.trunc
        return self.like(change(self.raw, ir.VectorType(ir.IntType(bits), self.raw.type.count)))

    def regrouped(self, bits: int) -> Value:
        count = self.raw.type.count * self.raw.type.element.width // bits
        return self.like(self.builder.bitcast(self.raw, ir.VectorType(ir.IntType(bits), count)))

    def merged(self) -> Value:
        return self._reduced("or")

    def bit_count(self) -> Value:
        if self.raw.type == WORD:
            return self.like(self.builder.ctpop(self.raw))
        words = self.regrouped(64)
        return words._intrinsic("ctpop", words.raw.type)._reduced("add")

    def lowest_bit(self) -> Value:
        return self.like(self.builder.cttz(self.raw, ir.IntType(1)(1)))

    def _reduced(self, operation: str) -> Value:
        lane = self._intrinsic(f"vector.reduce.{operation}", self.raw.type.element)
        return self.like(self.builder.zext(lane.raw, WORD))

    def _intrinsic(self, name: str, result: ir.Type) -> Value:
        return self._call(f"{name}.v{self.raw.type.count}{self.raw.type.element}", result, self.raw)

    def _call(self, intrinsic: str, result: ir.Type, *arguments: ir.Value) -> Value:
        module, name = self.builder.module, f"llvm.{intrinsic}"
        if name not in module.globals:
            ir.Function(module, ir.FunctionType(result, [each.type for each in arguments]), name)
        return self.like(self.builder.call(module.globals[name], arguments))


def _indexes(lanes: Sequence[int]) -> ir.Constant:
    return ir.VectorType(_INDEX, len(lanes))(list(lanes))
