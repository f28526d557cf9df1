"""Hensel's letters: each names one arrangement of some neighbours, turned or mirrored any way."""

import re
from functools import cache

from sparselife.errors import LifeError
from sparselife.model.rules.rule import CENTRE
from sparselife.model.rules.tables import cells_of, square_of
from sparselife.model.transform import SQUARE_SYMMETRIES

Class = str  # a count and a letter, such as 2a; 0 and 8 have no letter

# The three rows of a square. From five neighbours up, a letter has the others of 8 − n.
_PICTURES = """
    0 .........
    1c o........  1e .o.......
    2a oo.......  2c o.o......  2e .o.o.....  2i ...o.o...  2k o....o...  2n ..o...o..
    3a oo.o.....  3c o.o...o..  3e .o.o.o...  3i ooo......  3j .ooo.....  3k .o...oo..
    3n o.oo.....  3q .oo...o..  3r o..o.o...  3y o....oo..
    4a oooo.....  4c o.o...o.o  4e .o.o.o.o.  4i o.oo.o...  4j .o.o.oo..  4k oo...oo..
    4n ooo...o..  4q .oo..oo..  4r oo.o.o...  4t o..o.oo..  4w .ooo..o..  4y o.o..oo..
    4z ..oo.oo..
"""


@cache
def _classes() -> dict[int, Class]:
    found = {}
    for name, picture in re.findall(r"(\S+) (\S+)", _PICTURES):
        cells = cells_of(int(picture.replace(".", "0").replace("o", "1"), 2))
        for square in (square_of(each.each(cells)) for each in SQUARE_SYMMETRIES):
            found[square] = name
            if len(cells) < 4:
                found[511 - CENTRE - square] = f"{8 - len(cells)}{name[1:]}"
    return found


def class_of(square: int) -> Class:
    return _classes()[square & ~CENTRE]


@cache
def _letters(count: str) -> frozenset[str]:
    return frozenset(name[1:] for name in _classes().values() if name[0] == count)


def classes_in(part: str) -> frozenset[Class]:
    """Of the births or the survivals, such as `2-a3`."""
    found = set()
    for count, minus, letters in re.findall(r"([0-8])(-?)([^0-9]*)", part):
        if strays := set(letters) - _letters(count):
            raise LifeError(f"{count} has no letter {min(strays)}")
        chosen = _letters(count) - set(letters) if minus or not letters else set(letters)
        found |= {count + letter for letter in chosen}
    return frozenset(found)


def written(classes: frozenset[Class]) -> str:
    """As Golly writes them: the letters that are in, unless those that are out are shorter."""
    text = ""
    for count in sorted({name[0] for name in classes}):
        inside = sorted(name[1:] for name in classes if name[0] == count)
        outside = sorted(_letters(count).difference(inside))
        text += count + (min("".join(inside), "-" + "".join(outside), key=len) if outside else "")
    return text
