"""Keeps watch on a task of the solver: its time, its progress and the user's Ctrl-C."""

from collections.abc import Callable, Iterator
from importlib.util import find_spec
from time import monotonic

from sparselife.engines.controls import Controls
from sparselife.errors import LifeError
from sparselife.search.child_process import ChildFailed, in_child
from sparselife.search.sat.tasks import Answer, Finding
from sparselife.support.text import counted


def last_finding(
    task: Callable[[], Iterator[Finding]], timeout: float | None, controls: Controls
) -> tuple[Finding, BaseException | None]:
    """With what cut the task short, if the user or a failure did."""
    if not find_spec("pysat"):
        raise LifeError("this needs python-sat, which is not installed here")
    latest, start = Finding(Answer.TIMEOUT), monotonic()
    try:
        with (
            in_child(task, controls.cancellation) as findings,
            controls.progress("s of solving", 0) as show,
        ):
            for finding in findings:
                latest, seconds = finding or latest, monotonic() - start
                if timeout is not None and seconds >= timeout:
                    break
                show(int(seconds), _news(latest))
    except KeyboardInterrupt as interrupt:
        return latest, interrupt
    except ChildFailed as failure:
        return latest, LifeError(f"the solver failed: {failure}")
    return latest, None


def _news(latest: Finding) -> str:
    if latest.answer is Answer.FOUND:
        return f"best so far: {counted(len(latest.cells), 'cell')}"
    return "none in the margin; would a wider one help?" if latest.answer is Answer.NONE else ""
