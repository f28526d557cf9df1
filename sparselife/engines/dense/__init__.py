"""Engines that step every cell of a rectangle, alive or not, and the frame that they share."""

from abc import abstractmethod
from typing import NamedTuple

from sparselife.engines.base import Engine, EngineConfig, Snapshot
from sparselife.errors import OutOfRoom
from sparselife.model.cells import Cells
from sparselife.model.geometry import Box

_LEAST_MARGIN = 32


class Frame(NamedTuple):
    """A rectangle that behaves as the world does, for a time."""

    box: Box
    wraps_x: bool
    wraps_y: bool
    lasts: int | None  # generations before a cell could leave it; None if it is the whole world


def frame_for(cells: Cells, config: EngineConfig) -> Frame:
    """Return a frame: on each axis the whole side, or the cells and a margin if much less."""
    live, world = cells.bounds or Box(0, 0, 0, 0), config.world
    spans = zip((live.width, live.height), (world.width, world.height), strict=True)
    with_room = [span for span, side in spans if side is None or side > 2 * (span + _LEAST_MARGIN)]
    reach = config.rule.range
    margin = max(_LEAST_MARGIN, min(with_room, default=0) // 8, min(8 * reach, reach + 128))
    box = live.grown(margin)

    def axis(low: int, high: int, side: int | None) -> tuple[int, int, bool]:
        if side is None:
            return low, high, False
        if world.has_walls:
            low, high = max(low, 0), min(high, side - 1)
        is_whole = low < 0 or high >= side or side < 2 * (high - low)
        return (0, side - 1, True) if is_whole else (low, high, False)

    left, right, whole_x = axis(box.left, box.right, world.width)
    top, bottom, whole_y = axis(box.top, box.bottom, world.height)
    joined = not world.has_walls
    lasts = None if whole_x and whole_y else margin // reach
    return Frame(Box(left, top, right, bottom), whole_x and joined, whole_y and joined, lasts)


class Framed(Engine):
    """An engine that keeps a frame around the cells, and lays a new one before they outgrow it."""

    def _load(self, cells: Cells) -> None:
        self._frame = frame_for(cells, self.config)
        if not self.fits(self._frame.box, self.config):
            raise OutOfRoom
        self._lay(cells, self._frame)
        self._lasts = self._frame.lasts

    def _advance(self, limit: int) -> int:
        if self._lasts == 0 and self.config.rule.range > 1:
            self._lasts = self._room_left()  # cells seldom go as fast as a wide range lets them
        if self._lasts == 0:
            self.load(self.cells())
            return 0
        made = self._run(min(limit, self._lasts or limit))
        self._lasts = self._lasts and self._lasts - made
        return made

    def _room_left(self) -> int:
        """Return the generations before a cell could leave the frame."""
        live, (frame, *_), (rule, world, _) = self._live_box(), self._frame, self.config
        if live is None:
            return 0
        gaps = [live.left - frame.left, frame.right - live.right] * (frame.width != world.width)
        gaps += [live.top - frame.top, frame.bottom - live.bottom] * (frame.height != world.height)
        return min(gaps) // rule.range

    def _live_box(self) -> Box | None:
        return self.cells().bounds

    def snapshot(self) -> Snapshot | None:
        return Snapshot(self._contents()) if self._lasts is None else None

    @staticmethod
    @abstractmethod
    def fits(box: Box, config: EngineConfig) -> bool:
        """Return whether a frame this large stays within the memory."""

    @abstractmethod
    def _lay(self, cells: Cells, frame: Frame) -> None: ...

    @abstractmethod
    def _run(self, limit: int) -> int: ...

    @abstractmethod
    def _contents(self) -> object: ...
