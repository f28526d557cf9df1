"""Rules that spell out their table: MAP, and Wolfram's numbers."""

import base64
import re

from sparselife.errors import LifeError
from sparselife.model.geometry import Cell
from sparselife.model.rules.notations.counts import checked_states
from sparselife.model.rules.rule import CENTRE, Rule, SquareRule
from sparselife.model.rules.tables import BIT, table_of
from sparselife.support.text import quoted

_NW, _N, _NE, _W, _C, _E, _SW, _S, _SE = BIT
# By the number of characters: the cells that spell a place in the table, from its highest bit.
_CELLS = {86: tuple(BIT), 22: (_NW, _N, _W, _C, _E, _S, _SE), 6: (_N, _W, _C, _E, _S)}
_TWO_STATE_HEXAGON = (_S, _SE, _W, _C, _E, _NW, _N)  # Golly mirrors these, perhaps by accident


def parse(spelling: str) -> Rule | None:
    return _wolfram(spelling) if spelling[0] in "wW" else _map(spelling)


def _spelt(square: int, cells: tuple[Cell, ...]) -> int:
    return sum(bool(square & BIT[cell]) << i for i, cell in enumerate(reversed(cells)))


def _wolfram(spelling: str) -> Rule:
    """Drawn downwards: live cells stay, and a dead one follows the three above it."""
    number = int(spelling[1:10])
    if number > 254 or number % 2:
        raise LifeError(f"{quoted(spelling)} is not one of Wolfram's even rules, W0 to W254")
    table = table_of(lambda square: square & CENTRE or number >> _spelt(square, (_NW, _N, _NE)) & 1)
    return SquareRule(f"W{number}", table)


def _map(spelling: str) -> Rule | None:
    form = r"(?i:map)({0}{{86}}|{0}{{22}}|{0}{{6}})(?:==)?(?:/([0-9]{{1,9}}))?".format(
        "[A-Za-z0-9+/]"
    )
    match = re.fullmatch(form, spelling)
    if match is None:
        if re.fullmatch(r"MAP[A-Za-z0-9+/=]{10,}", spelling):
            raise LifeError(f"{quoted(spelling)} needs 6, 22 or 86 characters after MAP")
        return None
    data, states = base64.b64decode(match[1] + "=="), match[2] and checked_states(int(match[2]))
    cells = _TWO_STATE_HEXAGON if len(match[1]) == 22 and not states else _CELLS[len(match[1])]
    digits = "".join(f"{byte:08b}" for byte in data)
    name = "MAP" + base64.b64encode(data).decode().rstrip("=") + (f"/{states}" if states else "")
    return SquareRule(name, table_of(lambda i: digits[_spelt(i, cells)] == "1"), int(states or 2))
