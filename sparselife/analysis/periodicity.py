"""Repetition in a series of populations: a hint of where to look, never a proof."""

from array import array
from collections.abc import Sequence

_WINDOW = 32


def period(series: "array[int]", window: int = _WINDOW) -> int | None:
    """The shortest lag at which the end of the series has been seen before."""
    size = series.itemsize
    for lag in (1, 2) if len(series) > 2 * window else ():  # by far the most common
        if series[-window:] == series[-window - lag : -lag]:
            return lag
    data = series[len(series) // 4 :].tobytes() if len(series) > 8 * window else series.tobytes()
    window = min(window, (len(series) + 1) // 2)
    while True:
        tail = data[-window * size :]
        start = data.rfind(tail, 0, -size)
        while start > 0 and start % size:
            start = data.rfind(tail, 0, start + len(tail) - 1)
        if start < 0:
            return None
        lag = (len(data) - len(tail) - start) // size
        if lag <= window or (window + lag) * size >= len(data):
            return lag
        window = min(lag, len(data) // size - lag)  # see a whole lap repeat before believing it


def onset(series: Sequence[int], lag: int) -> int:
    """The first index from which the series repeats at this lag."""
    index = len(series) - lag
    for stride in (512, 64, 8, 1):
        while index >= stride and (
            series[index - stride : index] == series[index - stride + lag : index + lag]
        ):
            index -= stride
    return max(index, 0)
