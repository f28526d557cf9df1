"""Stand-ins for a kernel's pointers, arrays and structures."""

from __future__ import annotations

import ctypes
from typing import Any

from llvmlite import ir

from sparselife.jit.language import is_vector
from sparselife.jit.values import INDEX, WORD, Value, Vector, Word, vector_type, word

POINTER = ir.PointerType()


class Address(Value):
    """Of a structure or an array; or the value of a pointer. `ctype` says which."""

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
    """Of an argument or a result with this annotation."""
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
    """The value, if it has the type that is annotated."""
    if value.type != (hint if llvm_type(hint) == POINTER else llvm_type(hint)):
        raise TypeError(f"this is not of the type {hint.__name__}")
    return value.raw


def _is_integer(ctype: Any) -> bool:
    return getattr(ctype, "_type_", None) in tuple("bBhHiIlLqQ")


def _stays_in_memory(ctype: Any) -> bool:
    return issubclass(ctype, ctypes.Structure | ctypes.Array) and not is_vector(ctype)
