"""What every operation gives back."""

from collections.abc import Iterable
from typing import Generic, TypeVar

from sparselife.errors import Notice

T = TypeVar("T")


class Result(Generic[T]):
    """If the work was cut short, the value is as far as it came."""

    def __init__(
        self, value: T, notices: Iterable[Notice] = (), cut_short_by: BaseException | None = None
    ) -> None:
        self.value, self.notices, self.cut_short_by = value, tuple(notices), cut_short_by
