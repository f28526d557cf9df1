"""The tasks of `synthesize` and `catalyze`, and the programs that they can race."""

import os
import re
import shlex
import subprocess
from time import perf_counter
from typing import NamedTuple

from sparselife.engines.stepper import Controls
from sparselife.model.rules import LIFE
from sparselife.searches import runner
from sparselife.searches.reactions.synthesis import Rounds, given_book, plan

_BEE = "4bo$2bobo$bobo$o2bo$bobo$2bobo$4bo"


class CatalystTask(NamedTuple):
    name: str
    start: str
    third: str  # catalyst, besides the block and the eater
    within: int
    away: int
    goal: str
    x: int
    y: int
    generation: int

    @property
    def commands(self) -> str:
        _, start, third, within, away, goal, x, y, generation = self
        options = f"--with block,eater{f',{third}' * bool(third)} --within {within} --away {away}"
        options += f" --yields {goal}! --at {x} {y} {generation} --jobs 1 --json"
        return f"size inf; place {start}! 0 0; catalyze {options}"

    def peer_command(self) -> list[str]:
        """Return CATALYST_PEER, which may have this task's fields in braces, and {third_number}."""
        number = ["", "snake", "tub"].index(self.third)
        template = os.environ.get("CATALYST_PEER", "")
        return shlex.split(template.format(**self._asdict(), third_number=number))


CATALYST_TASKS = [
    CatalystTask("the queen bee", _BEE, "", 70, 15, _BEE, 0, 0, 60),
    CatalystTask("RF28B", "bo$b2o$2o", "tub", 40, 12, "o$bo$b2o$2o$o", 12, 0, 28),
    CatalystTask("BFx59H", "o$2o$b2o$bo$o", "snake", 70, 60, "o$obo$3o$2bo", 21, 0, 59),
]


def collisions_a_second() -> float:
    """Return the pace of the rounds of four gliders, when the table's objects are known."""
    book = given_book(LIFE)
    book.done.clear()
    search = Rounds(
        book, [each for each in plan(False) if each.gliders == 4 and each.time in range(9)]
    )
    start = perf_counter()
    runner.run(search, runner.Resources(jobs=1), Controls.unwatched())
    return search.collisions / (perf_counter() - start)


def peers_collisions_a_second() -> float | None:
    """Return the last "NUMBER/s" that the command in SYNTHESIS_PEER prints, if there is one."""
    if not (command := shlex.split(os.environ.get("SYNTHESIS_PEER", ""))):
        return None
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    return float(re.findall(r"([0-9.]+)/s", done.stdout + done.stderr)[-1])
