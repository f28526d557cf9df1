"""What the solver found or proved, in words, and what to try next."""

from typing import NamedTuple

from sparselife.model.board import Board
from sparselife.model.geometry import Box, Motion
from sparselife.model.symmetry import C1, Symmetry
from sparselife.model.world import World
from sparselife.search.sat.tasks import Answer
from sparselife.support.text import counted


class Question(NamedTuple):
    sought: str
    where: str
    roomier: str  # what to try if there is none
    easier: str  # what to try if time runs out
    hopeless: str = ""  # the whole message, if no margin would help
    hopeless_result: str = "none"

    def result(self, answer: Answer) -> str:
        """For JSON."""
        return self.hopeless_result if answer is Answer.NONE_AT_ALL else answer.name.lower()

    def success(self, population: int, is_smallest: bool, is_new: bool) -> str:
        proof = f", the fewest {self.where}" if is_smallest else ""
        change = "" if is_new else "; they are the cells that you had, so nothing changed"
        return f"found {self.sought}: {counted(population, 'cell')}{proof}{change}"

    def failure(self, answer: Answer) -> str:
        if answer is Answer.TIMEOUT:
            return f"time ran out, and nothing is proved; try a longer --timeout, or {self.easier}"
        if answer is Answer.NONE_AT_ALL:
            return self.hopeless
        return f"proved: there is no {self.sought.partition(' ')[2]} {self.where}; {self.roomier}"


def about_predecessor(world: World, generations: int, margin: int) -> Question:
    if generations == 1:
        sought, easier = "a parent", "a smaller pattern"
        advice = "these cells are a Garden of Eden, so try changing some"
    else:
        sought, easier = f"an ancestor {generations:,} generations back", "fewer generations"
        advice = "a nearer ancestor may exist, so try fewer generations"
    nothing = f"nothing {_place(world)} becomes this in {counted(generations, 'generation')}"
    hopeless = f"proved: {nothing}, whatever the margin; {advice}"
    return Question(sought, _within(margin), _wider(margin), easier, hopeless, "orphan")


def about_still_life(board: Board, margin: int) -> Question:
    sought = f"a still life round {counted(board.population, 'given cell')}"
    hopeless = (
        f"proved: no still life {_place(board.world)} has all of these cells, whatever the "
        "margin; try it with fewer of them, or in another rule"
    )
    return Question(sought, _within(margin), _wider(margin), "a smaller margin", hopeless)


def about_repeater(
    board: Board, size: tuple[int, int], repeat: Motion, symmetry: Symmetry
) -> Question:
    (period, dx, dy), box, rule, world = repeat, "{}x{}".format(*size), board.rule, board.world
    if dx or dy:
        sought = f"a spaceship of period {period} that moves by {dx}, {dy}"
        where = f"in {rule} whose way through a period fits {box}"
    else:
        sought = f"an oscillator of period {period}" if period > 1 else "a still life"
        where = f"in {rule} that fits {box}"
    roomier, easier = "try a larger box", "a smaller box or a --symmetry"
    if symmetry != C1:
        where += f", with the symmetry {symmetry.name}"
        roomier, easier = "try a larger box or another symmetry", "a smaller box"
    if len(repeat.primes) > 1:
        where += ", with a cell of that whole period"
    if world.has_walls or not world.has_room_for(Box.at(0, 0, *size).grown(1)):
        where += f", in the middle of this world ({world})"
        roomier += ", or `size inf`"
    if max(abs(dx), abs(dy)) > period:
        roomier = "nothing moves faster than a cell a generation, so try a shorter move"
    return Question(sought, where, roomier, easier)


def _place(world: World) -> str:
    return f"in this world ({world})" if world.sides else "on the plane"


def _within(margin: int) -> str:
    return f"within a margin of {margin:,}"


def _wider(margin: int) -> str:
    return f"try --margin {margin + 2}"
