"""Workers on this machine."""

from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from queue import SimpleQueue
from typing import Any, NamedTuple

from sparselife.engines.controls import Controls
from sparselife.errors import LifeError, Remedy
from sparselife.search.child_process import Child, ChildFailed


class Pool(NamedTuple):
    submit: Callable[..., Future[Any]]
    workers: Callable[[], int]  # at least 1; a cluster's can change


@contextmanager
def processes(jobs: int, controls: Controls) -> Iterator[Pool]:
    idle: SimpleQueue[Child] = SimpleQueue()

    def call(*function_and_arguments: Any) -> Any:
        child = idle.get()
        try:
            [result] = child.results(partial(_yielding, *function_and_arguments))
            return result
        finally:
            idle.put(child)

    with ExitStack() as stack:
        children = [stack.enter_context(closing(Child(controls.cancellation))) for _ in range(jobs)]
        couriers = stack.enter_context(ThreadPoolExecutor(jobs))
        for child in children:
            idle.put(child)
            stack.callback(child.kill)
        try:
            yield Pool(partial(couriers.submit, call), lambda: jobs)
        except ChildFailed as failure:
            raise LifeError(
                f"a worker failed: {failure}", Remedy("try fewer --jobs", "try fewer jobs")
            ) from None


def _yielding(function: Callable[..., Any], *arguments: Any) -> Iterator[Any]:
    yield function(*arguments)
