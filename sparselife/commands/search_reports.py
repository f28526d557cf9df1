"""What a census or the solver found, in words, and what to try next."""

from collections.abc import Iterator
from typing import NamedTuple

from sparselife.analysis.names import name_of, speed_of
from sparselife.model.board import Board
from sparselife.model.geometry import Box, Motion
from sparselife.model.rules import Rule
from sparselife.model.symmetry import C1, Symmetry
from sparselife.model.world import World
from sparselife.searches.census.search import Census, finds, kind_of
from sparselife.searches.sat.tasks import Answer
from sparselife.support.text import counted, strip_controls

_MOST_LISTED = 30  # finds, or soups that did not settle


def news(apgcode: str, source: str, rule: Rule) -> str:
    kind = _with_speed(kind_of(apgcode) or "", apgcode, rule)
    return f"found {name_of(apgcode, rule) or apgcode} ({kind}): {_load(source)}"


def report(found: Census, rule: Rule) -> Iterator[str]:
    total, decided = sum(found.objects.values()), found.soups - len(found.undecided)
    average = f", {total / decided:.1f} a soup" if decided else ""
    kind = "soup" if found.symmetry == "C1" else f"{found.symmetry} soup"
    soups = f"{counted(found.soups, kind)} of {rule}, seed {strip_controls(found.seed)}"
    yield f"{soups}: {counted(total, 'object')}{average}"
    yield from _section("finds", list(_finds(found, rule)))
    if found.objects:
        yield f"\n{'count':>10} {'share':>7}  {'name':21}{'apgcode':18} sample"
    for code, count in found.objects.items():
        name, sample = name_of(code, rule) or "-", strip_controls(found.samples[code])
        yield f"{count:10,} {count / total:7.2%}  {name:20} {code:18} {sample}"
    lives = [f"{each['settles_at']:10,}  {strip_controls(each['soup'])}" for each in found.longest]
    yield from _section("longest-lived", lives)
    yield from _section("did not settle", [f"{'':12}{strip_controls(s)}" for s in found.undecided])


def _finds(found: Census, rule: Rule) -> Iterator[str]:
    for code, kind in finds(found.objects).items():
        name, source = name_of(code, rule) or code, _load(found.samples[code])
        yield f"{found.objects[code]:10,}  {_with_speed(kind, code, rule):30} {name:28} {source}"


def _with_speed(kind: str, apgcode: str, rule: Rule) -> str:
    speed = speed_of(apgcode, rule)
    return f"{speed} {kind}" if speed else kind


def _load(source: str) -> str:
    """Return the `load` command for a source, as it would be typed."""
    is_plain = not any(character in source for character in " ;")
    return "load " + strip_controls(source if is_plain else f'"{source}"')


def _section(title: str, lines: list[str]) -> Iterator[str]:
    if lines:
        yield f"\n{title}:"
    yield from lines[:_MOST_LISTED]
    if len(lines) > _MOST_LISTED:
        yield f"{'':12}and {len(lines) - _MOST_LISTED:,} more"


class Question(NamedTuple):
    """The wording of a question to the solver, and of each answer that it may get."""

    sought: str
    where: str
    roomier: str  # what to try if there is none
    easier: str  # what to try if time runs out
    hopeless: str = ""  # the whole message, if no margin would help
    hopeless_result: str = "none"

    def result(self, answer: Answer) -> str:
        """Return the answer's name in JSON."""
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
