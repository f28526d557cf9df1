"""What kernel code may use.

Kernels are ordinary functions with `if`, `while`, `for … in range(…)`, arithmetic and calls.
An `int` is a signed 64-bit word. Memory is reached through ctypes structures, pointers and
arrays. A vector is a row of unsigned lanes: an operator works on all of them at once, and an
`int` beside a vector goes to every lane. Globals are constants.

A call to a function outside the kernel's module runs at compile time, on stand-ins for the
values. That is how the rule's circuit, and the primitives below, become instructions. A function
that returns a tuple is written out in each place that calls it, and returns only at its end.
"""

from collections.abc import Callable
from typing import Any


def vector(lane: Any, count: int) -> Any:
    """An array type that is read and written whole, as one vector."""
    return type("Vector", (lane * count,), {"is_vector": True})


def is_vector(ctype: Any) -> bool:
    return hasattr(ctype, "is_vector")


def _primitive(name: str) -> Callable[..., Any]:
    return lambda first, *rest: getattr(first, name)(*rest)


# load(address, index, vector type) and store(address, index, vector): lanes from any index on.
load = _primitive("load_vector")
store = _primitive("store_vector")
# prefetch(address, index): start bringing that item into the processor's cache.
prefetch = _primitive("prefetch")

# shuffled(a, b, indexes): the lanes with these constant indexes, of a followed by b.
shuffled = _primitive("shuffled")
# filled(n, vector type): n in every lane.
filled = _primitive("filled")
# vector_of(v, numbers): constants, in a vector like v.
vector_of = _primitive("vector_of")
# resized(v, bits): every lane widened with zeros, or cut to its low bits.
resized = _primitive("resized")
# regrouped(v, bits): the same bits as lanes of another width.
regrouped = _primitive("regrouped")
# merged(v): the lanes joined with `|`.
merged = _primitive("merged")
# bit_count(v): how many bits are set in a word, or in all lanes.
bit_count = _primitive("bit_count")
# lowest_bit(n): the index of the lowest set bit.
lowest_bit = _primitive("lowest_bit")

# next_state(sum, sum, sum, alive): the compiler puts the circuit of the rule in its place.
next_state: Any = None


def lanes(first: Any, second: Any, start: int, count: int) -> Any:
    """Some consecutive lanes of one vector followed by another."""
    return shuffled(first, second, range(start, start + count))
