"""The formula for an oscillator or a spaceship in a box."""

from collections.abc import Iterator
from math import gcd

from sparselife.model.geometry import Motion
from sparselife.model.rules.rule import symmetries_of
from sparselife.model.transform import IDENTITY
from sparselife.model.world import World
from sparselife.search.sat.formula import FALSE, Formula, Grid, Literal, cells_in
from sparselife.search.sat.framings import Framing


def repeater(table: int, world: World, framing: Framing, repeat: Motion) -> Formula:
    """Generations 0 to the period, both included, lie in the box."""
    formula, box, (period, dx, dy) = Formula(table, world), framing.box, repeat
    firsts = {cell: framing.first_image(cell, framing.turns) for cell in cells_in(box, world)}
    grids: list[Grid] = []
    for _ in range(period):
        unknowns = {cell: formula.unknown() for cell in dict.fromkeys(firsts.values())}
        grids.append({cell: unknowns[first] for cell, first in firsts.items()})
    grids[0] = {(x, y): each for (x, y), each in grids[0].items() if box.holds((x + dx, y + dy))}
    grids.append({(x + dx, y + dy): each for (x, y), each in grids[0].items()})

    # Where the rule has the symmetry too, a cell's images would only get the same clauses again.
    # But a torus that the box fills may be longer one way than the other.
    has_free_border = world.has_room_for(box.grown(1))
    shared = framing.turns.intersection(symmetries_of(table) if has_free_border else [IDENTITY])
    reach = cells_in(box.grown(1), world)
    stepped = [
        cell for cell in reach if not box.holds(cell) or framing.first_image(cell, shared) == cell
    ]
    for age in range(period):
        formula.demand_step(grids[age], grids[age + 1], stepped)
    formula.demand(
        *(_has_whole_period(formula, each, repeat) for each in _histories(grids, repeat))
    )
    formula.answer = grids[0]
    return formula


def _histories(grids: list[Grid], repeat: Motion) -> Iterator[tuple[Literal, ...]]:
    """The states of each cell through one period. In a ship, of a cell that goes along with it."""
    parts = range(gcd(*repeat))
    time, dx, dy = (each // gcd(*repeat) for each in repeat)
    for start in range(time):
        cells = {(x - i * dx, y - i * dy) for i in parts for x, y in grids[start + i * time]}
        yield from {
            tuple(grids[start + i * time].get((x + i * dx, y + i * dy), FALSE) for i in parts)
            for x, y in cells
        }


def _has_whole_period(formula: Formula, history: tuple[Literal, ...], repeat: Motion) -> Literal:
    """One cell must, or a blinker beside a period 3 would pass for a period 6."""
    if not repeat.primes:
        return history[0]  # it only has to be alive
    has_it = formula.unknown()
    for prime in repeat.primes:
        differences = []  # times when it is dead, though alive that fraction of a period before
        for time, state in enumerate(history):
            differences.append(differs := formula.unknown())
            formula.demand(-differs, history[time - len(history) // prime])
            formula.demand(-differs, -state)
        formula.demand(-has_it, *differences)
    return has_it
