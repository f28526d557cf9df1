"""Python's arguments as the model's values."""

from sparselife.errors import LifeError
from sparselife.model.rules.rule import Rule
from sparselife.model.world import World
from sparselife.storage.rule_files import find_rule


class _Unchosen(str):
    """Equal to the text that a caller could give, but not the same object."""


UNCHOSEN_SIZE = _Unchosen("80x40")


def world_of(size: str) -> World:
    if not isinstance(size, str):
        raise TypeError(f'a size is text such as "80x40" or "inf", not {type(size).__name__}')
    if size.strip().lower() == "fit":
        raise LifeError("there is no terminal to fit here; give a size such as 80x40")
    return World.parse(size)


def rule_of(rule: str) -> Rule:
    if not isinstance(rule, str):
        raise TypeError(f'a rule is text such as "B3/S23", not {type(rule).__name__}')
    return find_rule(rule)
