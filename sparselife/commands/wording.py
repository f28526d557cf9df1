"""What `analyze`, `why`, `plot`, `objects` and `collide` found, in words."""

from __future__ import annotations

import textwrap
from collections import defaultdict
from collections.abc import Iterator
from typing import TYPE_CHECKING

from sparselife.analysis import fate
from sparselife.analysis.fate import Outcome
from sparselife.analysis.growth import Grows
from sparselife.analysis.names import ObjectInfo, name_of
from sparselife.analysis.statistics import Statistics
from sparselife.engines import costs
from sparselife.errors import RAISE_MEMORY_CAP, Notice, worded
from sparselife.model.board import Board
from sparselife.model.geometry import Motion
from sparselife.model.rules import Rule
from sparselife.support.text import counted

if TYPE_CHECKING:
    from sparselife.analysis.explain import Explanation
    from sparselife.searches.collisions import Collision

_PLURALS = {"loaf": "loaves", "half-bakery": "half-bakeries"}


def analysis(found: Outcome, board: Board) -> Iterator[str]:
    yield fate.headline(found) + (f" ({board.world})" if board.world.sides else "")
    yield from ("  " + line for line in _details(found, board))


def _details(found: Outcome, board: Board) -> Iterator[str]:
    match found:
        case fate.Repeats(motion, apgcode, objects=objects, statistics=statistics):
            if motion.speed:
                yield f"moves by {motion.dx}, {motion.dy} every {_generations(motion.period)}"
            if apgcode:
                yield f"apgcode {apgcode}"
            yield from _listed(objects or {}, board.rule)
            if statistics:
                yield from _infobox(statistics, motion.period, board)
        case fate.Settles(peak=peak, peak_at=peak_at, objects=objects):
            if peak:
                yield f"peak: {peak:,} cells at generation {peak_at:,}"
            if objects is None and board.world.sides:
                yield "what is left leans on the world's edges, or is too much to list"
            yield from _listed(objects or {}, board.rule)
        case Grows(examined=examined, emits=emits):
            yield f"steadily, as far as it was followed ({_generations(examined)})"
            if emits:
                yield from _listed(emits, board.rule, "emits, in each period: ")
            else:
                yield "emits nothing that could be counted: no separate objects, or too many"
        case fate.Undecided(lacked_memory=True):
            remedy = RAISE_MEMORY_CAP if costs.could_ever_list(board.cells) else None
            yield worded(Notice("it is too large to follow further", remedy))
        case fate.Undecided(examined):
            yield f"`analyze --limit {max(4 * examined, 1000)}` looks further"


def _infobox(found: Statistics, period: int, board: Board) -> Iterator[str]:
    least, most, box = found.min_population, found.max_population, board.cells.bounds
    facts = [f"population {least:,}" + f" to {most:,}" * (most > least)]
    facts += [f"box {box.width:,}x{box.height:,}"] if box else []
    facts += [f"symmetry {found.symmetry}"] if found.symmetry else []
    if period > 1 and found.kinetic_symmetry:
        facts.append(f"kinetic symmetry {found.kinetic_symmetry}")
    yield ", ".join(facts)
    facts = [f"mod {found.mod}"] if found.mod and period > 1 else []
    facts += [f"heat {found.heat:,.1f}"] if found.heat else []
    if found.strict_volatility is not None:
        facts.append(f"volatility {found.volatility:.2f} (strict {found.strict_volatility:.2f})")
        facts.append(f"rotor {found.rotor:,}, stator {found.stator:,}")
    if facts:
        yield ", ".join(facts)


def _listed(objects: dict[str, int], rule: Rule, start: str = "") -> Iterator[str]:
    listed = start + in_words(objects, rule, "\0")  # no line ends between a number and its noun
    for line in textwrap.wrap(listed, 76, break_on_hyphens=False, break_long_words=False):
        yield line.replace("\0", " ")


def in_words(objects: dict[str, int], rule: Rule, space: str = " ") -> str:
    return ", ".join(f"{n:,}{space}{_noun(n, code, rule)}" for code, n in objects.items())


def _generations(count: int) -> str:
    return counted(count, "generation")


def _noun(count: int, apgcode: str, rule: Rule) -> str:
    name = name_of(apgcode, rule)
    if name and count > 1 and name[-1] != "s" and not name[-1].isdigit():
        name = _PLURALS.get(name, name + "s")
    return name or apgcode


def why(explanation: Explanation, rule: Rule) -> Iterator[str]:
    cell, square, own, sentence, object_name = explanation
    middle = len(square) // 2
    letters = [".", "O"] if rule.states == 2 else [".", *map(str, range(1, rule.states))]
    width = len(letters[max(state or 0 for row in square for state in row)])
    for y, row in enumerate(square):
        marks = [("" if state is None else letters[state]).rjust(width) for state in row]
        cells = (f"[{mark}]" if x == y == middle else f" {mark} " for x, mark in enumerate(marks))
        yield (" " + "".join(cells)).rstrip()
    yield f"Cell {cell[0]} {cell[1]} is {sentence}."
    if object_name:
        yield f"It is {'part of' if own else 'next to'} this object: {object_name}."


def extremes(populations: dict[int, int], is_sampled: bool) -> str:
    low, high = (
        "{1:,} at generation {0:,}".format(*extreme(populations.items(), key=lambda item: item[1]))
        for extreme in (min, max)
    )
    if is_sampled:
        return f"of {len(populations)} samples: lowest {low}, highest {high}"
    return f"minimum {low}, peak {high}"


def objects(found: list[ObjectInfo]) -> Iterator[str]:
    rows = [["x", "y", "size", "cells", "object", ""]]
    for each in found:
        numbers = map(str, (each.x, each.y, f"{each.width}x{each.height}", each.population))
        rows.append([*numbers, each.name or each.apgcode or "?", _behaviour(each)])
    widths = [max(len(row[i]) for row in rows) for i in range(5)]
    for *numbers_of_row, name, behaviour in rows:
        start = "  ".join(map(str.rjust, numbers_of_row, widths))
        yield f"{start}  {name:{min(widths[4], 24)}}  {behaviour}".rstrip()


def _behaviour(seen: ObjectInfo) -> str:
    if seen.period is None:
        return "does not repeat"
    motion = Motion(seen.period, seen.dx or 0, seen.dy or 0)
    if not motion.speed:
        return "still" if motion.period == 1 else f"period {motion.period:,}"
    pace = f"{motion.dx}, {motion.dy} every {_generations(motion.period)}"
    return f"going {motion.heading}, by {pace}"


def collisions(found: list[Collision]) -> Iterator[str]:
    groups = defaultdict(list)
    for each in found:
        result = (
            "does not settle" if each.objects is None else in_words(each.objects, each.start.rule)
        )
        groups[result or "nothing"].append(each)
    yield f"{counted(len(found), 'collision')}, each with the generation at which it has settled"
    for result, group in groups.items():
        yield f"\n{result} ({len(group):,})"
        for each in group:
            yield f"{'-' if each.settles_at is None else f'{each.settles_at:,}':>8}  {each.body}"
