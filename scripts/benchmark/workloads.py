"""What is measured. Each workload is a file that both programs read."""

import sys
from pathlib import Path
from typing import NamedTuple

from benchmark.timing import ours

GOLLY_PATTERNS = Path("/usr/share/golly/Patterns/HashLife")

_SOUP = "random 50% --seed 1"
_GLIDERS = "; ".join(
    f"place glider {100_000 + 97_003 * i} {50_000 + 61_001 * i} --rotate {turn}".replace(
        " --rotate 0", ""
    )
    for i, turn in enumerate([0, 90, 180, 270] * 2)
)


class Workload(NamedTuple):
    name: str
    generations: int
    recipe: str | Path  # commands that make the board, or a file of Golly's
    path: Path = Path()
    is_bounded: bool = False


_ALL = (
    Workload("A: 160×48 torus, 10,000", 10_000, "size 160 48; random 35% --seed 1"),
    Workload("B: 1024² torus, 1,000", 1000, f"size 1024 1024; {_SOUP}"),
    Workload("B: 1024² torus, 10,000", 10_000, f"size 1024 1024; {_SOUP}"),
    Workload("C: 4096² torus, 1,000", 1000, f"size 4096 4096; {_SOUP}"),
    Workload("D: acorn, 5,206", 5206, "size inf; load acorn"),
    Workload("D: Lidka, 30,000", 30_000, "size inf; load lidka"),
    Workload("E: 1024² soup, plane, 10,000", 10_000, f"size inf; {_SOUP} --area 1024x1024"),
    Workload("F: Gosper gun, 2^64", 2**64, "size inf; load gun"),
    Workload("F: metapixel-galaxy, 2^20", 2**20, GOLLY_PATTERNS / "metapixel-galaxy.mc.gz"),
    Workload("F: metacatacryst, 2^30", 2**30, GOLLY_PATTERNS / "metacatacryst.mc"),
    Workload("G: 8 gliders, 10^6 torus, 10^5", 10**5, f"size 1e6 1e6; {_GLIDERS}"),
)  # fmt: skip


def make(folder: Path, only: list[str] | None) -> list[Workload]:
    made = []
    for index, workload in enumerate(_ALL):
        if only and not workload.name.startswith(tuple(only)):
            continue
        if isinstance(workload.recipe, Path):
            if workload.recipe.exists():
                made.append(workload._replace(path=workload.recipe))
            else:
                print(f"skipped {workload.name}: no {workload.recipe}", file=sys.stderr)
            continue
        path = folder / f"{index}.rle"
        ours(f"{workload.recipe}; save '{path}'", runs=1)
        made.append(workload._replace(path=path, is_bounded="size inf" not in workload.recipe))
    return made
