"""`why`: what decides a cell's next state, and what object the cell belongs to."""

from typing import NamedTuple

from sparselife.analysis.names import name_of
from sparselife.analysis.separation import object_at
from sparselife.errors import LifeError
from sparselife.model.board import Board
from sparselife.model.geometry import Box, Cell
from sparselife.model.rules import CENTRE, MapRule, Rule, neighbours_in, square_of
from sparselife.model.rules.b0 import B0Rule
from sparselife.model.rules.notations.square import class_of
from sparselife.model.rules.ranges import RangeRule
from sparselife.model.transform import SQUARE_SYMMETRIES
from sparselife.support.text import counted

_MOST_DRAWN = 5  # cells on each side


class Explanation(NamedTuple):
    cell: Cell  # inside the world
    square: list[list[int | None]]  # the states around the cell; None where they do not count
    state: int
    sentence: str
    object_name: str | None  # or else its apgcode, if the cell is in or beside one that repeats


def explain(board: Board, position: Cell) -> Explanation:
    cell = board.world.wrap(position)
    if cell is None:
        raise LifeError(f"that cell is past the edge of the world, which is {board.world}")
    rule, around = board.rule, _around(board, cell)
    if isinstance(rule, B0Rule):
        rule = rule.odd if board.generation % 2 else rule.even
    state = around.get((0, 0), 0)
    tally = sum(
        rule.signal(around.get((dx, dy), 0)) * weight for dx, dy, weight in rule.neighbourhood
    )
    counting = {(dx, dy) for dx, dy, _ in rule.neighbourhood} | {(0, 0)}
    if isinstance(rule, MapRule):
        counting = {*neighbours_in(rule.table), (0, 0)}
    sentence = _sentence(rule, state, tally, list(around.values()).count(1))
    if board.rule.has_b0:
        sentence += ' (with B0, "alive" means unlike the background)'
    steps = range(-min(rule.range, _MOST_DRAWN), min(rule.range, _MOST_DRAWN) + 1)
    square = [[around.get((x, y), 0) if (x, y) in counting else None for x in steps] for y in steps]
    found = object_at(board.with_b0_parity(), cell)
    orbit = found.orbit if found else None
    name = (name_of(orbit.apgcode, orbit.rule) or orbit.apgcode) if orbit else None
    return Explanation(cell, square, state, sentence, name)


def _around(board: Board, cell: Cell) -> dict[Cell, int]:
    """Return the states within the rule's range, by their offsets."""
    (x, y), world, reach = cell, board.world, board.rule.range
    steps = range(-reach, reach + 1)
    places = {(dx, dy): at for dx in steps for dy in steps if (at := world.wrap((x + dx, y + dy)))}
    corners = {at for offset, at in places.items() if {*map(abs, offset)} <= {0, reach}}
    states: dict[Cell, int] = {}
    for corner in corners if world.sides else [cell]:
        states |= board.cells.cropped(Box(*corner, *corner).grown(reach)).states()
    return {offset: states[at] for offset, at in places.items() if at in states}


def _sentence(rule: Rule, state: int, tally: int, heads: int) -> str:
    if rule.name == "WireWorld" and not rule.source:
        return _in_wireworld(state, heads)
    if rule.is_table:
        return _by_table(rule, state, rule.next_state(state, tally))
    if state > 1:
        return _dying(rule, state)
    if isinstance(rule, RangeRule):
        return _in_range(rule, state, tally)
    assert isinstance(rule, MapRule)
    return _on_the_square(rule, state, tally)


def _in_range(rule: RangeRule, state: int, tally: int) -> str:
    own, is_alive = rule.shape.centre_weight * state, state == 1
    counts = rule.survival if is_alive else rule.birth
    runs = [(max(0, least - own), most - own) for least, most in counts if most >= own]
    wanted, event = (
        " or ".join(f"{a} to {b}" if a < b else str(a) for a, b in runs),
        _EVENTS[is_alive],
    )
    cause = f"{event} takes {wanted}" if runs else f"this rule never allows {event}"
    outcome = _outcome(rule, is_alive, rule.next_state(state, tally) == 1)
    situation = f"{'alive' if is_alive else 'dead'} with a count of {tally - own}"
    return f"{situation} in range {rule.range}, so it {outcome}: {cause}"


def _in_wireworld(state: int, heads: int) -> str:
    wire = f"wire beside {counted(heads, 'electron head')}, so it"
    return (
        "empty, and stays so whatever is around it",
        "an electron's head, so it becomes its tail",
        "an electron's tail, so it becomes wire again",
        f"{wire} becomes a head" if heads in (1, 2) else f"{wire} stays wire: a head takes 1 or 2",
    )[state]


def _by_table(rule: Rule, state: int, following: int) -> str:
    now, then = (
        f"state {n} ({rule.state_names[n]})" if n in rule.state_names else f"state {n}"
        for n in (state, following)
    )
    fate = "stays so" if following == state else f"goes to {then}"
    return f"in {now}, and with these neighbours it {fate}: the table of {rule} says so"


def _dying(rule: Rule, state: int) -> str:
    following = rule.decayed(state, lives=False)
    fate = f"goes on to state {following}" if following else "is dead next"
    return f"dying, in state {state}, so it {fate} whatever is around it"


def _on_the_square(rule: MapRule, state: int, square: int) -> str:
    used = square_of(neighbours_in(rule.table))
    count, is_alive, lives = (
        (square & used).bit_count(),
        state == 1,
        rule.next_state(state, square) == 1,
    )
    alike = [other for other in range(512) if other & ~used == square & CENTRE]
    allowed = {(other & used).bit_count() for other in alike if rule.table >> other & 1}
    barred = {(other & used).bit_count() for other in alike if not rule.table >> other & 1}
    situation = f"{'alive' if is_alive else 'dead'} with {counted(count, 'neighbour')}"
    if count in allowed & barred:
        has_letters = set(rule.symmetries) == set(SQUARE_SYMMETRIES) and used == 511 - CENTRE
        how = f"as {class_of(square)}" if has_letters else "so"
        cause = f"they lie {how}, which {'gives' if lives else 'does not give'} {_EVENTS[is_alive]}"
    else:
        cause = _by_count(count, allowed, is_alive)
    return f"{situation}, so it {_outcome(rule, is_alive, lives)}: {cause}"


_EVENTS = {False: "a birth", True: "survival"}


def _outcome(rule: Rule, is_alive: bool, lives: bool) -> str:
    dying = "dies" if rule.states == 2 else "starts to die"
    return (("stays dead", "is born"), (dying, "lives on"))[is_alive][lives]


def _by_count(count: int, allowed: set[int], is_alive: bool) -> str:
    if count in allowed:
        return "survival" if is_alive else "reproduction"
    if not allowed:
        return f"this rule never allows {_EVENTS[is_alive]}"
    if is_alive and not min(allowed) <= count <= max(allowed):
        return "underpopulation" if count < min(allowed) else "overpopulation"
    return f"{_EVENTS[is_alive]} takes {' or '.join(map(str, sorted(allowed)))}"
