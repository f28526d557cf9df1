"""The answers that `analyze` can give, a type for each. Generations count as the board's do."""

from typing import NamedTuple

from sparselife.analysis.analyze.motion import Motion
from sparselife.analysis.analyze.statistics import Statistics
from sparselife.support.text import counted

Objects = dict[str, int]  # apgcode to count, commonest first


class Empty(NamedTuple):
    examined: int = 0


class Repeats(NamedTuple):
    """A still life, an oscillator or a spaceship."""

    motion: Motion
    apgcode: str | None = None  # None if it is very large, or leans on the world's edges
    name: str | None = None
    objects: Objects | None = None  # if it is several
    statistics: Statistics | None = None


class Dies(NamedTuple):
    settles_at: int


class Settles(NamedTuple):
    settles_at: int
    population: int
    peak: int | None  # None if the objects take longer to repeat together than they were watched
    peak_at: int | None
    objects: Objects | None  # None if what is left leans on the world's edges


class Grows(NamedTuple):
    period: int
    growth: int  # cells gained in a period
    examined: int
    emits: Objects | None = None  # in a period


class Undecided(NamedTuple):
    examined: int
    lacked_memory: bool = False


Outcome = Empty | Repeats | Dies | Settles | Grows | Undecided


def headline(found: Outcome) -> str:
    match found:
        case Empty():
            return "empty: there are no live cells"
        case Repeats(motion, name=name):
            how_often = f"period {motion.period:,}" if motion.kind != "still life" else ""
            facts = ", ".join(filter(None, (motion.kind, motion.speed, how_often)))
            return f"{name}: {facts}" if name else facts
        case Dies(generation):
            return f"dies out at generation {generation:,}"
        case Settles(generation, population):
            return f"settles at generation {generation:,}, with {counted(population, 'cell')}"
        case Grows(period, growth):
            return f"grows by {counted(growth, 'cell')} every {counted(period, 'generation')}"
        case Undecided(examined):
            return f"undecided after {counted(examined, 'generation')}"
