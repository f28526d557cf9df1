"""The objects on a board: each as it would go on alone, whatever it is about to hit.

Cells that come within reach of each other during some generations form a cluster. A cluster that
repeats on its own is split into its objects. One that does not may be objects that are only on
their way to meet, so it is cut into the clusters of a shorter time.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Container, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import combinations, product

from sparselife.analysis import limits
from sparselife.analysis.orbit import Object
from sparselife.analysis.period import population_period
from sparselife.engines.base import DEFAULT_MEMORY
from sparselife.engines.catalogue import TILES
from sparselife.engines.stepper import Controls, Recorder, Stepper, Watcher
from sparselife.errors import LifeError, MemoryCapReached
from sparselife.model import seams
from sparselife.model.board import Board
from sparselife.model.cells import Cells
from sparselife.model.geometry import Box, Cell, flood
from sparselife.model.rules import Rule
from sparselife.model.world import PLANE
from sparselife.support.text import brief

Counts = dict[str, int]  # of objects by their apgcodes, commonest first

_SPANS = (128, 32, 8, 0)  # generations in which the parts of one object are seen to touch
_MOST_IN_PYTHON = 20_000  # cells times generations, above which a kernel finds the clusters
_MOST_SPARKS, _SPARKING_SIZE, _SPARKING_PERIOD = 3, 40, 4  # of a small ship that is in pieces
_MOST_AROUND_A_CELL, _RADIUS = 5000, 128  # cells; on a larger board, only this far is looked at


def clusters(run: Recorder, span: int) -> list[Object]:
    """Run on for a span. Return the cells from before it, in groups that kept apart all along."""
    if run.last_used is not TILES and run.populations[-1] * span > _MOST_IN_PYTHON:
        run.prefer(TILES)
    if span and run.last_used is TILES:
        from sparselife.analysis import native

        if (found := native.clusters(run, span)) is not None:
            return found
    start = run.board
    area = start.cells.occupied
    for done in range(1, span + 1):
        run.record(1)
        if run.populations[-1] == start.population and run.board.cells == start.cells:
            run.record(span - done)
            break
        area |= run.board.cells.occupied
    wrap = start.world.wrap if start.world.sides else None
    return list(map(Object.of, start.cells.components(2 * start.rule.range, area, wrap)))


def objects_on(
    board: Board,
    memory: int = DEFAULT_MEMORY,
    watch: Watcher = lambda _: None,
    spans: Sequence[int] | None = None,
    at: Cell | None = None,
) -> list[Object]:
    """Return the objects in reading order; those that do not repeat have no orbit.

    `watch` is told of the cells that are done. With `at`, only the cluster there is looked at.
    """
    if board.population > limits.SEPARATED_CELLS:
        cause = f"{brief(board.population)} cells are too many to tell apart"
        raise LifeError(f"{cause}; the most is {limits.SEPARATED_CELLS:,}")
    limits.check_separable(board.rule)
    world, found, unsettled, done = board.world, list[Object](), list[Object](), 0
    whole = whole_of(board) if board.cells and spans is None else None
    if whole and whole.orbit:
        found, spans = whole.parts, []
    for span in _SPANS if spans is None else spans:
        with suppress(MemoryCapReached):  # it explodes; a shorter span may do
            groups, unsettled = clusters(Recorder(memory, span).start(board), span), []
            for group in groups:
                if at is None or at in world.wrapped(group.cells):
                    group = _followed(group, board)
                    found += group.parts if group.orbit else []
                    unsettled += [] if group.orbit else [group]
                    watch(done := done + group.shape.population * bool(group.orbit))
            board = board._replace(cells=world.wrapped(cells_of(unsettled)))
    found += (part for each in unsettled for part in _side_by_side(each, board))
    return sorted(found, key=lambda each: corner_of(each, board)[::-1])


def free_objects(board: Board, memory: int) -> list[Object] | None:
    """Return the objects if they all repeat, and keep apart for now. It is quick to say no."""
    if not board.cells:
        return []
    found, run = list[Object](), Recorder(memory).start(board)
    run.record(2 * _SPANS[0])
    later = run.populations[_SPANS[0] // 2 :]
    if not min(later) <= board.population <= max(later):
        return None
    span = min(_SPANS[0], 8 * (population_period(run.populations) or _SPANS[0]))
    for group in clusters(Recorder(memory, span).start(board), span):
        if not (group := _followed(group, board)).orbit:
            whole = whole_of(board)  # a Cordership's parts meet only now and then
            return whole.parts if whole.orbit else None
        found += group.parts
    return found


def objects(board: Board, controls: Controls) -> list[Object]:
    """Return `objects_on` a board as the user has it, with progress."""
    with controls.progress("cells", board.population) as show:
        return objects_on(board.with_b0_parity(), controls.memory, show)


def object_at(board: Board, cell: Cell) -> Object | None:
    """Return the object that a cell is in, or else beside."""
    world = board.world
    live = next((each for each in (cell, *world.neighbours(cell)) if each in board.cells), None)
    if live is None or board.rule.range > limits.SEPARATED_RANGE:
        return None
    if board.population > _MOST_AROUND_A_CELL:
        near = Box(*live, *live).grown(_RADIUS)
        corners = product((near.left, near.right), (near.top, near.bottom))
        boxes = {
            near.shifted(a - x, b - y)
            for x, y in corners
            for a, b in [world.wrap((x, y)) or (x, y)]
        }
        board = board._replace(cells=Cells.union(map(board.cells.cropped, boxes)))
    found = objects_on(board, at=live)
    return next((each for each in found if live in world.wrapped(each.cells)), None)


def whole_of(board: Board, longest: int = limits.OBJECT_PERIOD) -> Object:
    """Return all the cells as one object. It has an orbit if they repeat as on the plane."""
    return _followed(Object.of(seams.unwrapped(board.cells, board.world)), board, longest)


def islands(cells: Cells, sizes: Container[int]) -> Iterator[Object]:
    """Yield each group of so many cells that touch each other, and no others."""
    left = set(cells)
    for start in sorted(left):
        if start in left and len(group := flood(start, left, 1, None)) in sizes:
            yield Object.of(Cells.compact({cell: 1 for cell, _ in group}))


def corner_of(found: Object, board: Board) -> Cell:
    return board.world.wrap(found[:2]) or found[:2]


def cells_of(objects: Iterable[Object], generation: int = 0) -> Cells:
    """Return their cells: now, or at another time if they all repeat and are left alone."""
    return Cells.union(each.at(generation) if generation else each.cells for each in objects)


def apgcodes(objects: Iterable[Object]) -> list[str]:
    """Return the apgcodes of the parts of those that repeat."""
    orbits = (part.orbit for each in objects if each.orbit for part in each.orbit.parts)
    return [orbit.apgcode for orbit in orbits if orbit]


def by_frequency(counts: Counter[str]) -> Counts:
    return dict(sorted(counts.items(), key=lambda item: (-item[1], item[0])))


def _followed(group: Object, board: Board, longest: int = limits.OBJECT_PERIOD) -> Object:
    found = group.followed(board.rule, longest, _most_cells(group, board.rule))
    # A ship on its way to a wall is still a ship; but what stays there is ruled by the wall.
    return found if found.orbit and (found.motion.moves or found.holds_in(board.world)) else group


def _most_cells(group: Object, rule: Rule) -> int:
    """Return the population at which a cluster is taken to explode."""
    return 8 * group.shape.population + 300 * rule.range**2


def _side_by_side(cluster: Object, board: Board) -> list[Object]:
    """Return the objects in a cluster, if they are close but have not acted on each other yet."""
    rule, found = board.rule, list[Object]()
    pieces = sorted(cluster.cells.components(rule.range), key=lambda piece: piece.population)
    while pieces:
        core = pieces.pop()
        near = [each for each in pieces if each.box.overlap(core.box.grown(2 * rule.range))]
        most = _MOST_SPARKS if core.population <= _SPARKING_SIZE else 0
        for sparks in (each for n in range(most + 1) for each in combinations(near[:6], n)):
            candidate = Object.of(Cells.union([core, *sparks]))
            longest = _SPARKING_PERIOD if sparks else limits.OBJECT_PERIOD
            if (candidate := _followed(candidate, board, longest)).orbit:
                break
        else:
            return [cluster]
        found += candidate.parts
        pieces = [each for each in pieces if each not in sparks] if sparks else pieces
    steps = ((Board(cells_of(found, time), PLANE, rule), time + 1) for time in (0, -1))
    are_apart = any(Stepper().step(start).cells == cells_of(found, then) for start, then in steps)
    return found if are_apart else [cluster]
