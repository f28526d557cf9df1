"""Loading a cached kernel without LLVM, whose start takes longer than most steps do.

A kernel calls no library, so to link it is only to fill in its own addresses. That is done here for
Linux on x86-64. For all else these functions give None, and `backend` does the work.
"""

import ctypes
import mmap
import os
import struct
import sys
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

# From the ELF format.
_FILE_HEADER = struct.Struct("<6s12xH20xQ12xH")  # signature, machine, section table and its length
_SECTION = struct.Struct("<4xIQ8xQQIIQ8x")
_SYMBOL = "<I2xHQ8x"  # where its name starts, its section, and its place in that
_RELOCATION = "<QIIq"  # a place to fill in, how, with which symbol, and plus how much
_X86_64 = b"\x7fELF\x02\x01", 62
_SYMBOLS, _RELOCATIONS = 2, 4  # kinds of section
_WRITABLE = 1  # a flag of a section
_WHOLE_ADDRESS = 1  # a way to fill in

# cpuid(leaf, subleaf, registers): push rbx; r8 = rdx; eax = edi; ecx = esi; cpuid;
# store eax, ebx, ecx and edx at r8; pop rbx; ret.
_CPUID = bytes.fromhex("53 4989d0 89f8 89f1 0fa2 418900 41895804 41894808 4189500c 5b c3")
# Each leaf and subleaf, with the registers that tell of the model and not of one core.
_FEATURES = (1, 0, (0, 2, 3)), (7, 0, (1, 2, 3)), (7, 1, (0, 3)), (0x8000_0001, 0, (2, 3))


class _Section(NamedTuple):
    kind: int
    flags: int
    start: int
    size: int
    names: int  # the section that holds its symbols' names
    target: int  # the section that its relocations are for
    alignment: int

    def entries(self, layout: str, code: bytes) -> Iterator[tuple[Any, ...]]:
        return struct.iter_unpack(layout, code[self.start : self.start + self.size])


def processor() -> str | None:
    """Return the processor's model and instructions, asked of the processor as LLVM would ask."""
    if sys.platform != "linux" or os.uname().machine != "x86_64" or sys.maxsize < 1 << 32:
        return None
    pages, registers, facts = _pages(_CPUID), (ctypes.c_uint32 * 4)(), []
    if not _make_executable(pages):
        return None
    cpuid = ctypes.CFUNCTYPE(None, ctypes.c_uint32, ctypes.c_uint32, ctypes.c_void_p)
    for leaf, subleaf, wanted in _FEATURES:
        cpuid(_address(pages))(leaf, subleaf, registers)
        facts += [registers[each] for each in wanted]
    return str(facts)


def link(code: bytes) -> Callable[[str], int] | None:
    """Return a function from each symbol to its address, as `backend.link` does.

    The whole file goes into memory as it is.
    """
    if sys.platform != "linux" or not (sections := _plain_sections(code)):
        return None
    pages = _pages(code)
    places, symbols = _symbols(code, sections)
    for section in (each for each in sections if each.kind == _RELOCATIONS):
        for place, how, symbol, plus in section.entries(_RELOCATION, code):
            if how != _WHOLE_ADDRESS or symbol not in places:
                return None
            address = _address(pages) + places[symbol] + plus
            struct.pack_into("<Q", pages, sections[section.target].start + place, address)
    if not _make_executable(pages):
        return None
    return lambda name: _address(pages) + places[symbols[name]]


def _plain_sections(code: bytes) -> list[_Section]:
    """Return the sections if each is only read and can be used where it lies, or else none."""
    signature, machine, table, count = _FILE_HEADER.unpack_from(code)
    if (signature, machine) != _X86_64:
        return []
    rows = _SECTION.iter_unpack(code[table : table + count * _SECTION.size])
    sections = list(map(_Section._make, rows))
    is_odd = any(each.flags & _WRITABLE or each.start % (each.alignment or 1) for each in sections)
    return [] if is_odd else sections


def _symbols(code: bytes, sections: list[_Section]) -> tuple[dict[int, int], dict[str, int]]:
    """Return where in the file each of its symbols lies, by number; and their numbers, by name."""
    table = next(each for each in sections if each.kind == _SYMBOLS)
    places, numbers = {}, {}
    for number, (name, section, place) in enumerate(table.entries(_SYMBOL, code)):
        if 0 < section < len(sections):
            name += sections[table.names].start
            numbers[code[name : code.index(0, name)].decode()] = number
            places[number] = sections[section].start + place
    return places, numbers


def _pages(code: bytes) -> mmap.mmap:
    pages = mmap.mmap(-1, len(code), flags=mmap.MAP_PRIVATE)
    pages.write(code)
    return pages


def _make_executable(pages: mmap.mmap) -> bool:
    start, size = ctypes.c_void_p(_address(pages)), ctypes.c_size_t(len(pages))
    return not ctypes.CDLL(None).mprotect(start, size, mmap.PROT_READ | mmap.PROT_EXEC)


def _address(pages: mmap.mmap) -> int:
    return ctypes.addressof(ctypes.c_char.from_buffer(pages))
