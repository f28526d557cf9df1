"""Stand-ins for a kernel's words, vectors and addresses: operating on one emits LLVM's code.

An operation that has no meaning raises TypeError, which the compiler reports with its line.
"""

from __future__ import annotations

import ctypes
from collections.abc import Callable, Sequence
from typing import Any

from llvmlite import ir

from sparselife.jit.language import is_vector

WORD, INDEX = ir.IntType(64), ir.IntType(32)
POINTER = ir.PointerType()


class Value:
    def __init__(self, builder: ir.IRBuilder, raw: ir.Value) -> None:
        self.builder, self.raw = builder, raw

    @property
    def type(self) -> object:
        """The value's type. A variable or an argument takes only values of one type."""
        return self.raw.type

    def like(self, raw: ir.Value) -> Any:
        return type(self)(self.builder, raw)

    def intrinsic(self, name: str, result: ir.Type, *arguments: ir.Value) -> ir.Value:
        module, name = self.builder.module, f"llvm.{name}"
        if name not in module.globals:
            ir.Function(module, ir.FunctionType(result, [each.type for each in arguments]), name)
        return self.builder.call(module.globals[name], arguments)


def _operator(instruction: str) -> Callable[[Number, Value], Number]:
    def emit(self: Number, other: Value) -> Any:
        a, b = _matched(self, other)
        return a.like(getattr(self.builder, instruction)(a.raw, b.raw))

    return emit


class Number(Value):
    __add__, __sub__, __mul__ = _operator("add"), _operator("sub"), _operator("mul")
    __and__, __or__, __xor__ = _operator("and_"), _operator("or_"), _operator("xor")

    def __neg__(self) -> Number:
        return word(self.builder, 0) - self

    def __invert__(self) -> Number:
        return self ^ word(self.builder, -1)

    def __lshift__(self, count: Value) -> Any:
        return self._shifted("shl", count)

    def __rshift__(self, count: Value) -> Any:
        if isinstance(self, Word) and isinstance(count, Word):
            return self.like(self.builder.ashr(self.raw, count.at_most(63).raw))
        return self._shifted("lshr", count)

    def _shifted(self, instruction: str, count: Value) -> Any:
        """Shift, giving 0 for the whole width or more, where LLVM has no defined result."""
        a, b = _matched(self, count.at_most(64) if isinstance(count, Word) else count)
        builder, kind = self.builder, a.raw.type
        width, _ = _matched(word(builder, getattr(kind, "element", kind).width), a)
        is_within = builder.icmp_unsigned("<", b.raw, width.raw)
        shifted = getattr(builder, instruction)(a.raw, b.raw)
        return a.like(builder.select(is_within, shifted, kind(None)))


class Word(Number):
    def compared(self, relation: str, other: Word) -> Word:
        """Return 1 if the relation holds, and otherwise 0."""
        truth = self.builder.icmp_signed(relation, self.raw, other.raw)
        return Word(self.builder, self.builder.zext(truth, WORD))

    def is_set(self) -> ir.Value:
        return self.builder.icmp_signed("!=", self.raw, WORD(0))

    def at_most(self, limit: int) -> Word:
        return Word(self.builder, self.intrinsic("umin.i64", WORD, self.raw, WORD(limit)))

    def plus_without_wrapping(self, other: Word) -> Word:
        return Word(self.builder, self.intrinsic("sadd.sat.i64", WORD, self.raw, other.raw))

    def spread(self, kind: ir.VectorType) -> Vector:
        lane = self.builder.trunc(self.raw, kind.element)
        first = self.builder.insert_element(kind(None), lane, INDEX(0))
        return Vector(self.builder, first).shuffled(Vector(self.builder, first), [0] * kind.count)

    # The primitives of `language`

    def filled(self, ctype: Any) -> Vector:
        return self.spread(vector_type(ctype))

    def count_bits(self) -> Word:
        return Word(self.builder, self.builder.ctpop(self.raw))

    def lowest_bit(self) -> Word:
        return Word(self.builder, self.builder.cttz(self.raw, ir.IntType(1)(0)))


class Vector(Number):
    def lane(self, index: int) -> Word:
        (index,) = _constants([index], self.raw.type.count)
        return self._word(self.builder.extract_element(self.raw, INDEX(index)))

    def _word(self, lane: ir.Value) -> Word:
        return Word(self.builder, self.builder.zext(lane, WORD))

    # The primitives of `language`

    def shuffled(self, following: Vector, indexes: Sequence[int]) -> Vector:
        if following.type != self.type:
            raise TypeError("the two vectors differ in type")
        mask = ir.VectorType(INDEX, len(indexes))(_constants(indexes, 2 * self.raw.type.count))
        return Vector(self.builder, self.builder.shuffle_vector(self.raw, following.raw, mask))

    def lanes(self, following: Vector, start: int, count: int) -> Vector:
        return self.shuffled(following, range(start, start + count))

    def vector_of(self, numbers: Sequence[int]) -> Vector:
        if len(numbers) != self.raw.type.count:
            raise TypeError("there must be a number for each lane")
        limit = 1 << self.raw.type.element.width
        return Vector(self.builder, self.raw.type(_constants(numbers, limit)))

    def resized(self, bits: int) -> Vector:
        kind = ir.VectorType(_lane_type(bits), self.raw.type.count)
        change = self.builder.zext if bits > self.raw.type.element.width else self.builder.trunc
        return Vector(self.builder, change(self.raw, kind))

    def regrouped(self, bits: int) -> Vector:
        lane = _lane_type(bits)
        count, rest = divmod(self.raw.type.count * self.raw.type.element.width, bits)
        if rest:
            raise TypeError(f"the vector is not a whole number of {bits}-bit lanes")
        return Vector(self.builder, self.builder.bitcast(self.raw, ir.VectorType(lane, count)))

    def merged(self) -> Word:
        return self._word(self._across("vector.reduce.or", self.raw.type.element))

    def masked(self, mask: Word | int) -> Vector:
        builder, kind = self.builder, self.raw.type
        mask = word(builder, mask) if isinstance(mask, int) else mask
        if not isinstance(mask, Word) or kind.count > WORD.width:
            raise TypeError("a mask is an int, with a bit for each lane")
        low_bits = builder.trunc(mask.raw, ir.IntType(kind.count))
        flags = builder.bitcast(low_bits, ir.VectorType(ir.IntType(1), kind.count))
        return Vector(builder, builder.select(flags, self.raw, kind(None)))

    def used_lanes(self) -> Word:
        """Return a word with a bit for each lane that is not 0."""
        if self.raw.type.count > WORD.width:
            raise TypeError("the vector has too many lanes")
        flags = self.builder.icmp_unsigned("!=", self.raw, self.raw.type(None))
        return self._word(self.builder.bitcast(flags, ir.IntType(self.raw.type.count)))

    def count_bits(self) -> Word:
        words = self.regrouped(64)
        counts = Vector(self.builder, words._across("ctpop", words.raw.type))
        return self._word(counts._across("vector.reduce.add", WORD))

    def _across(self, name: str, result: ir.Type) -> ir.Value:
        kind = self.raw.type
        return self.intrinsic(f"{name}.v{kind.count}{kind.element}", result, self.raw)


def wrapped(number: int) -> int:
    return (number + (1 << 63)) % (1 << 64) - (1 << 63)


def word(builder: ir.IRBuilder, number: int) -> Word:
    return Word(builder, WORD(wrapped(number)))


def vector_type(ctype: Any) -> ir.VectorType:
    return ir.VectorType(ir.IntType(8 * ctypes.sizeof(ctype._type_)), ctype._length_)


def _matched(a: Number, b: Value | int) -> tuple[Number, Number]:
    """Return the operands in one type: a word beside a vector is spread over the lanes."""
    b = word(a.builder, b) if isinstance(b, int) else b
    if isinstance(a, Word) and isinstance(b, Vector):
        return a.spread(b.raw.type), b
    if isinstance(a, Vector) and isinstance(b, Word):
        return a, b.spread(a.raw.type)
    if not isinstance(b, Number) or a.type != b.type:
        raise TypeError("the operands differ in type")
    return a, b


def _constants(numbers: Sequence[int], limit: int) -> list[int]:
    if not numbers or not all(isinstance(each, int) and 0 <= each < limit for each in numbers):
        raise TypeError(f"this takes constants from 0 to {limit - 1}")
    return list(numbers)


def _lane_type(bits: int) -> ir.IntType:
    if bits not in (8, 16, 32, 64):
        raise TypeError("a lane has 8, 16, 32 or 64 bits")
    return ir.IntType(bits)


class Address(Value):
    """The address of a structure or an array, or the value of a pointer. `ctype` says which."""

    def __init__(self, builder: ir.IRBuilder, raw: ir.Value, ctype: Any) -> None:
        super().__init__(builder, raw)
        self.ctype = ctype

    @property
    def type(self) -> object:
        return self.ctype

    def like(self, raw: ir.Value) -> Address:
        return Address(self.builder, raw, self.ctype)

    def field(self, name: str) -> Place:
        fields = dict(getattr(self.ctype, "_fields_", ()))
        if name not in fields:
            raise TypeError(f"there is no field {name}")
        return self._place(word(self.builder, getattr(self.ctype, name).offset), fields[name])

    def item(self, index: Word | int) -> Place:
        if issubclass(self.ctype, ctypes.Structure):
            raise TypeError("a structure has no items")
        if isinstance(index, int):
            if issubclass(self.ctype, ctypes.Array) and not 0 <= index < self.ctype._length_:
                raise TypeError("the index is outside the array")
            index = word(self.builder, index)
        if not isinstance(index, Word):
            raise TypeError("an index is an int")
        item = self.ctype._type_
        return self._place(index * word(self.builder, ctypes.sizeof(item)), item)

    def _place(self, offset: Value, ctype: Any) -> Place:
        raw = self.builder.gep(self.raw, [offset.raw], True, source_etype=ir.IntType(8))
        return Place(self.builder, raw, ctype)

    # The primitives of `language`

    def load_vector(self, index: Word | int, ctype: Any) -> Value:
        if not is_vector(ctype):
            raise TypeError("`load` takes a vector type")
        return Place(self.builder, self.item(index).raw, ctype).read()

    def store_vector(self, index: Word | int, value: Vector) -> None:
        if not isinstance(value, Vector):
            raise TypeError("`store` takes a vector")
        self.builder.store(value.raw, self.item(index).raw, align=1)

    def exchange(self, index: Word | int, value: Word | int) -> Word:
        place, value = (
            self.item(index),
            word(self.builder, value) if isinstance(value, int) else value,
        )
        if place.ctype is not ctypes.c_int64:
            raise TypeError("`exchange` takes a whole word")
        return Word(
            self.builder, self.builder.atomic_rmw("xchg", place.raw, raw_as(value, int), "acq_rel")
        )

    def prefetch(self, index: Word | int) -> None:
        for_reading, keep_close, is_data = INDEX(0), INDEX(3), INDEX(1)
        hints = for_reading, keep_close, is_data
        self.intrinsic("prefetch.p0", ir.VoidType(), self.item(index).raw, *hints)


class Place:
    """A field or an item: where something of this ctypes type lies."""

    def __init__(self, builder: ir.IRBuilder, raw: ir.Value, ctype: Any) -> None:
        self.builder, self.raw, self.ctype = builder, raw, ctype

    def read(self) -> Value:
        builder, ctype = self.builder, self.ctype
        if _stays_in_memory(ctype):
            return Address(builder, self.raw, ctype)
        if not _is_integer(ctype):
            return typed(builder, builder.load(self.raw, align=1, typ=llvm_type(ctype)), ctype)
        raw = builder.load(self.raw, align=1, typ=ir.IntType(8 * ctypes.sizeof(ctype)))
        return Word(builder, (builder.sext if ctype(-1).value < 0 else builder.zext)(raw, WORD))

    def write(self, value: Value) -> None:
        if _stays_in_memory(self.ctype):
            raise TypeError("a structure or an array cannot be copied")
        if _is_integer(self.ctype):
            raw = self.builder.trunc(raw_as(value, int), ir.IntType(8 * ctypes.sizeof(self.ctype)))
        else:
            raw = raw_as(value, self.ctype)
        self.builder.store(raw, self.raw, align=1)


def llvm_type(hint: Any) -> ir.Type:
    """Return the LLVM type of an argument or a result with this annotation."""
    if hint is None:
        return ir.VoidType()
    if hint in (int, bool):
        return WORD
    if is_vector(hint):
        return vector_type(hint)
    if isinstance(hint, type) and (_stays_in_memory(hint) or issubclass(hint, ctypes._Pointer)):
        return POINTER
    raise TypeError(f"{hint} is not a type of this language")


def typed(builder: ir.IRBuilder, raw: ir.Value, hint: Any) -> Value:
    if llvm_type(hint) == POINTER:
        return Address(builder, raw, hint)
    return (Vector if is_vector(hint) else Word)(builder, raw)


def raw_as(value: Value, hint: Any) -> ir.Value:
    """Return the LLVM value, after checking that it has the type that is annotated."""
    if value.type != (hint if llvm_type(hint) == POINTER else llvm_type(hint)):
        raise TypeError(f"this is not of the type {hint.__name__}")
    return value.raw


def _is_integer(ctype: Any) -> bool:
    return getattr(ctype, "_type_", None) in tuple("bBhHiIlLqQ")


def _stays_in_memory(ctype: Any) -> bool:
    return issubclass(ctype, ctypes.Structure | ctypes.Array) and not is_vector(ctype)
