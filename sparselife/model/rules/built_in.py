"""The rule tables that need no file: WireWorld, and LifeHistory with its kin."""

from functools import cache, lru_cache

from sparselife.model.rules.rule import BIT, CENTRE, SquareRule, neighbours_in
from sparselife.model.rules.trees import Tree, TreeRule, grown
from sparselife.model.transform import SQUARE_SYMMETRIES

CLOCKWISE = ((0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1))  # from north

_HEAD, _TAIL, _WIRE = 1, 2, 3
_KILLER = 6
_IF_ALIVE, _IF_DEAD = (1, 1, 1, 3, 3, 5, 6), (0, 2, 2, 4, 4, 4, 6)  # the next state, by this one


class WireWorld(TreeRule):
    is_looked_up = False  # it has a circuit of its own

    def __init__(self, name: str = "WireWorld") -> None:
        super().__init__(name, wireworld_tree(), SQUARE_SYMMETRIES)
        self.colours = {_HEAD: (0, 128, 255), _TAIL: (255, 255, 255), _WIRE: (255, 128, 0)}
        self.state_names = {0: "empty", _HEAD: "head", _TAIL: "tail", _WIRE: "wire"}


@cache
def wireworld_tree() -> Tree:
    def branches(known: tuple[int, int, int] | None) -> list[object]:
        if known is None:
            return [(state, 0, len(CLOCKWISE)) for state in range(4)]
        state, heads, left = known
        counts = [heads + (neighbour == _HEAD) for neighbour in range(4)]
        if left > 1:
            return [(state, count, left - 1) for count in counts]
        return [(0, _TAIL, _WIRE, _HEAD if count in (1, 2) else _WIRE)[state] for count in counts]

    return grown([(0, 0), *CLOCKWISE], None, branches)


class History(TreeRule):
    """A rule of two states, in which odd states are alive and even ones mark where life was."""

    def __init__(self, base: SquareRule) -> None:
        name = "Life" if base.name == "B3/S23" else base.name
        super().__init__(f"{name}History", _history_tree(base.table), base.symmetries)
        colours = (
            (0, 255, 0),
            (0, 0, 128),
            (216, 255, 216),
            (255, 0, 0),
            (255, 255, 0),
            (96, 96, 96),
        )
        names = "alive", "was alive", "marked, alive", "marked, dead", "start, alive", "boundary"
        self.colours, self.state_names = dict(enumerate(colours, 1)), dict(enumerate(names, 1))


@lru_cache(8)
def _history_tree(table: int) -> Tree:
    around = [cell for cell in CLOCKWISE if cell in neighbours_in(table)]

    def branches(known: tuple[int, int, bool, int] | None) -> list[object]:
        if known is None:
            return [(state, state % 2 * CENTRE, False, 0) for state in range(7)]
        state, square, is_killed, index = known
        outcomes = [
            (
                square | other % 2 * BIT[around[index]],
                is_killed or (other == _KILLER and state % 2 == 1),
            )
            for other in range(7)
        ]
        if index + 1 < len(around):
            return [(state, *outcome, index + 1) for outcome in outcomes]
        return [
            (_IF_ALIVE if table >> square & 1 and not is_killed else _IF_DEAD)[state]
            for square, is_killed in outcomes
        ]

    return grown([(0, 0), *around], None, branches)
