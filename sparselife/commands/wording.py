"""Findings in words."""

from __future__ import annotations

import textwrap
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from sparselife.analysis.objects.names import name_of
from sparselife.model.board import Board
from sparselife.model.geometry import Cell
from sparselife.model.rule import Rule
from sparselife.support.text import counted, strip_controls

if TYPE_CHECKING:
    from sparselife.analysis.analyze.report import Analysis
    from sparselife.analysis.census.summary import Census
    from sparselife.analysis.explain import Verdict

_PLURALS = {"loaf": "loaves", "half-bakery": "half-bakeries"}


def analysis(found: Analysis, board: Board, limit: int | None) -> Iterator[str]:
    yield _headline(found) + (f" ({board.world})" if board.world.sides else "")
    if found.kind == "spaceship":
        yield f"  moves by {found.dx}, {found.dy} every {_generations(found.period)}"
    if found.apgcode:
        yield f"  apgcode {found.apgcode}"
    if found.peak:
        yield f"  peak: {found.peak:,} cells at generation {found.peak_at:,}"
    if found.kind == "settles" and found.objects is None:
        yield "  what is left leans on the world's edges, so it has no list of objects"
    if found.objects:
        listed = ", ".join(_several(n, code, board.rule) for code, n in found.objects.items())
        lines = textwrap.wrap(listed, 76, break_on_hyphens=False, break_long_words=False)
        yield from ("  " + line.replace("\0", " ") for line in lines)
    if found.kind == "grows":
        yield f"  steadily, as far as it was followed ({_generations(found.examined)})"
    if found.kind == "undecided" and (found.examined or 0) < (limit or 1):
        yield "  it is too large to follow further; `engine --memory MB` raises the cap"
    elif found.kind == "undecided":
        yield f"  `analyze --limit {max(4 * (found.examined or 0), 1000)}` looks further"


def _headline(found: Analysis) -> str:
    name = f"{found.name}: " if found.name else ""
    match found.kind:
        case "still life":
            return f"{name}still life"
        case "oscillator":
            return f"{name}oscillator, period {found.period:,}"
        case "spaceship":
            return f"{name}spaceship, {found.speed}, period {found.period:,}"
        case "dies":
            return f"dies out at generation {found.settles_at:,}"
        case "settles":
            cells = counted(found.population or 0, "cell")
            return f"settles at generation {found.settles_at:,}, with {cells}"
        case "grows":
            return (
                f"grows by {counted(found.growth or 0, 'cell')} every {_generations(found.period)}"
            )
        case "undecided":
            return f"undecided after {_generations(found.examined)}"
    return "empty: there are no live cells"


def _generations(count: int | None) -> str:
    return counted(count or 0, "generation")


def _several(count: int, apgcode: str, rule: Rule) -> str:
    """With a mark for the space, so that no line ends between a number and its noun."""
    name = name_of(apgcode, rule)
    if name and count > 1 and name[-1] != "s" and not name[-1].isdigit():
        name = _PLURALS.get(name, name + "s")
    return f"{count:,}\0{name or apgcode}"


def census(found: Census, rule: Rule) -> Iterator[str]:
    total, decided = sum(found.objects.values()), found.soups - len(found.undecided)
    average = f", {total / decided:.1f} a soup" if decided else ""
    soups = f"{counted(found.soups, 'soup')} of {rule}, seed {strip_controls(found.seed)}"
    yield f"{soups}: {counted(total, 'object')}{average}"
    if found.objects:
        yield f"\n{'count':>10} {'share':>7}  {'name':21}{'apgcode':18} sample"
    for code, count in found.objects.items():
        name, sample = name_of(code, rule) or "-", strip_controls(found.samples[code])
        yield f"{count:10,} {count / total:7.2%}  {name:21}{code:18} {sample}"
    if found.longest:
        yield "\nlongest-lived:"
    for soup in found.longest:
        yield f"{soup['settles_at']:10,}  {strip_controls(soup['soup'])}"
    if found.undecided:
        yield "\ndid not settle:"
        yield from (f"{'':12}{strip_controls(soup)}" for soup in found.undecided)


def why(cell: Cell, verdict: Verdict, object_name: str | None) -> Iterator[str]:
    for y, row in enumerate(verdict.square):
        left, middle, right = ("O" if is_alive else "." for is_alive in row)
        yield f"  {left} [{middle}] {right}" if y == 1 else f"  {left}  {middle}  {right}"
    yield f"Cell {cell[0]} {cell[1]} is {verdict}."
    if object_name:
        yield f"It is {'part of' if verdict.is_alive else 'next to'} this object: {object_name}."


def extremes(generations: Sequence[int], populations: Sequence[int], is_sampled: bool) -> str:
    def at(population: int) -> str:
        return f"{population:,} at generation {generations[populations.index(population)]:,}"

    low, high = at(min(populations)), at(max(populations))
    if is_sampled:
        return f"of {len(populations)} samples: lowest {low}, highest {high}"
    return f"minimum {low}, peak {high}"
