"""Objects and collisions as tables."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from typing import TYPE_CHECKING

from sparselife.commands.wording import in_words
from sparselife.model.geometry import Motion
from sparselife.support.text import counted

if TYPE_CHECKING:
    from sparselife.analysis.names import ObjectInfo
    from sparselife.search.collisions import Collision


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
    ways = ["north" * (motion.dy < 0) + "south" * (motion.dy > 0)]
    ways += ["west" * (motion.dx < 0) + "east" * (motion.dx > 0)]
    pace = f"{motion.dx}, {motion.dy} every {counted(motion.period, 'generation')}"
    return f"going {'-'.join(filter(None, ways))}, by {pace}"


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
