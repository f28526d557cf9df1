"""Errors and notices as Python's exceptions and warnings, with the remedy as Python."""

import warnings
from collections.abc import Callable
from functools import wraps
from typing import ParamSpec, TypeVar

from sparselife.errors import TOO_FAR_APART, LifeError, Notice, Result, worded

P = ParamSpec("P")
T = TypeVar("T")


def public(function: Callable[P, T]) -> Callable[P, T]:
    """For every function that users call: its errors come out with their remedy."""

    @wraps(function)
    def call(*arguments: P.args, **keywords: P.kwargs) -> T:
        try:
            return function(*arguments, **keywords)
        except LifeError as error:
            error.args = (worded(error, for_python=True),)
            raise
        except RecursionError:
            raise LifeError(TOO_FAR_APART) from None

    return call


def value_of(result: Result[T]) -> T:
    """To be called by a `public` function itself, so that a warning points at its caller."""
    for notice in result.notices:
        warnings.warn(worded(notice, for_python=True), stacklevel=4)
    if result.cut_short_by:
        raise result.cut_short_by
    return result.value


def warn_now(notice: Notice) -> None:
    warnings.warn(worded(notice, for_python=True), stacklevel=2)
