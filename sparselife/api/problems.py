"""Errors and notices as Python's exceptions and warnings, with the remedy as Python."""

import warnings
from collections.abc import Callable
from functools import wraps
from typing import ParamSpec, TypeVar

from sparselife.errors import TOO_FAR_APART, LifeError, remedies
from sparselife.errors.notices import Notice
from sparselife.operations.result import Result

P = ParamSpec("P")
T = TypeVar("T")


def public(function: Callable[P, T]) -> Callable[P, T]:
    """For every function that users call: its errors come out with their remedy."""

    @wraps(function)
    def call(*arguments: P.args, **keywords: P.kwargs) -> T:
        try:
            return function(*arguments, **keywords)
        except LifeError as error:
            error.args = (worded(error),)
            raise
        except RecursionError:
            raise LifeError(TOO_FAR_APART) from None

    return call


def value_of(result: Result[T]) -> T:
    """To be called by a `public` function itself, so that a warning points at its caller."""
    for notice in result.notices:
        warnings.warn(worded(notice), stacklevel=4)
    if result.cut_short_by:
        raise result.cut_short_by
    return result.value


def warn_now(notice: Notice) -> None:
    warnings.warn(worded(notice), stacklevel=2)


def worded(problem: LifeError | Notice) -> str:
    advice = problem.remedy and _advice(problem.remedy)
    return f"{problem.cause}; {advice}" if advice else problem.cause


def _advice(remedy: remedies.Remedy) -> str | None:
    match remedy:
        case remedies.DidYouMean(name=name):
            return f"did you mean {name}?"
        case remedies.ListPatterns():
            return "`sparselife -c patterns` lists the library"
        case remedies.ListRules():
            return "write one like B36/S23, or see `sparselife -c rules`"
        case remedies.Resize(size=(width, height)):
            return f'it would fit in size="{width}x{height}" or size="inf"'
        case remedies.Resize():
            return 'it would fit in size="inf"'
        case remedies.SupplyRuleFile():
            return "if it is a rule table, put its .rule file beside the pattern"
        case remedies.NameLiveMarks():
            return "live= names the live marks of a grid"
        case remedies.SaveAs(formats=formats):
            return " or ".join(f'.save("NAME.{format}")' for format in formats) + " would work"
        case remedies.SaveAsTree():
            return '.save("NAME.mc") holds any number'
        case remedies.NameFormat(formats=formats):
            return f"give format= one of {', '.join(formats)}"
        case remedies.FewerJobs():
            return "try fewer jobs"
        case remedies.UseScale(scale=scale):
            return f"scale={scale} would work"
        case remedies.FewerFrames():
            return "fewer frames would work"
        case remedies.RaiseMemoryCap():
            return None  # Python has no such setting
    raise NotImplementedError(remedy)
