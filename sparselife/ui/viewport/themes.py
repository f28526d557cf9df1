"""Themes that remember earlier frames. Only dots near the screen are kept, to bound the memory."""

from sparselife.model.board import Board
from sparselife.model.cells import EMPTY, Cells, zoom
from sparselife.render.camera import Camera
from sparselife.render.look import Theme

_OLD = 8  # frames


class CellAges:
    def __init__(self) -> None:
        self.trail = EMPTY
        self._lasting: list[Cells] = []  # item n: the dots that were also lit in the last n frames
        self._board: Board | None = None
        self._scale = 0

    def see(self, board: Board, camera: Camera, theme: Theme) -> None:
        if board is self._board and camera.scale == self._scale:
            return
        nearby = camera.view.grown(camera.view.width // 2)
        if camera.scale != self._scale:
            further = camera.scale - self._scale
            self.trail = zoom.dots(self.trail, further, nearby) if further > 0 else EMPTY
            self._lasting = []
        self._board, self._scale = board, camera.scale
        dots = zoom.dots(board.cells.occupied, camera.scale, nearby)
        if theme is Theme.TRAILS:
            self.trail = (dots | self.trail).cropped(nearby)
        else:
            self._lasting = [dots, *(dots & each for each in self._lasting[:_OLD])]

    def younger_than(self, frames: int) -> Cells:
        """Until that many frames have been seen, only what is known to be new counts."""
        lasting = self._lasting[: frames + 1]
        return lasting[0] - lasting[-1] if lasting else EMPTY

    @property
    def newborn(self) -> Cells:
        return self.younger_than(1)

    @property
    def young(self) -> Cells:
        return self.younger_than(_OLD)
