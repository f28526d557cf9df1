"""Formulas about the cells in and around a given pattern."""

from typing import NamedTuple

from sparselife.model.geometry import Box, Cell
from sparselife.model.world import World
from sparselife.search.sat.formula import FALSE, TRUE, Formula, cells_in


class Site(NamedTuple):
    table: int  # of the rule
    world: World
    cells: list[Cell]  # that are alive
    box: Box  # theirs, with the margin


def ancestor(site: Site, generations: int) -> Formula:
    """It starts within the box, but may spread beyond it on the way."""
    formula = Formula(site.table, site.world)
    grids = [formula.unknown_grid(site.box.grown(age)) for age in range(generations)]
    grids.append(dict.fromkeys(site.cells, TRUE))
    for age in range(1, generations + 1):
        formula.demand_step(grids[age - 1], grids[age], cells_in(site.box.grown(age), site.world))
    formula.answer = grids[0]
    return formula


def partial_ancestor(site: Site, generations: int) -> Formula:
    """It gets the box right, whatever it does outside. If there is none, no margin would help."""
    formula = Formula(site.table, site.world)
    after = dict.fromkeys(cells_in(site.box, site.world), FALSE) | dict.fromkeys(site.cells, TRUE)
    for earlier in range(1, generations + 1):
        before = formula.unknown_grid(site.box.grown(earlier))
        formula.demand_step(before, after, after)
        after = before
    return formula


def still_life(site: Site) -> Formula:
    """It has all the given cells."""
    formula = Formula(site.table, site.world)
    formula.answer = grid = formula.unknown_grid(site.box) | dict.fromkeys(site.cells, TRUE)
    formula.demand_step(grid, grid, cells_in(site.box.grown(1), site.world))
    return formula


def partial_still_life(site: Site) -> Formula:
    """The box stays as it is, whatever happens outside. If it cannot, no margin would help."""
    formula = Formula(site.table, site.world)
    grid = formula.unknown_grid(site.box.grown(1)) | dict.fromkeys(site.cells, TRUE)
    formula.demand_step(grid, grid, cells_in(site.box, site.world))
    return formula
