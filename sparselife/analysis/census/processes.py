"""Workers on this machine."""

import multiprocessing
import os
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from typing import Any, NamedTuple

from sparselife.engines.controls import Controls
from sparselife.errors import LifeError
from sparselife.errors.remedies import FewerJobs

_MOST_ON_WINDOWS = 61


class Pool(NamedTuple):
    submit: Callable[..., Future[Any]]
    workers: Callable[[], int]  # at least 1; a cluster's can change


@contextmanager
def processes(jobs: int, controls: Controls) -> Iterator[Pool]:
    jobs = min(jobs, _MOST_ON_WINDOWS) if sys.platform == "win32" else jobs
    others, starting = (
        set(multiprocessing.active_children()),
        controls.cancellation.starting_workers,
    )
    with starting():  # not forked: the shell and the viewport have threads
        executor = ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn"), _start_worker)

    def submit(*call: Any) -> Future[Any]:
        with starting():
            return executor.submit(*call)

    try:
        yield Pool(submit, lambda: jobs)
    except BrokenProcessPool:
        raise LifeError("a worker process was killed", FewerJobs()) from None
    finally:
        for worker in set(multiprocessing.active_children()) - others:
            worker.terminate()
        executor.shutdown()


def _start_worker() -> None:
    def end_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    # Errors go back with the results; and on Windows, a worker does hear Ctrl-C.
    sys.stderr = open(os.devnull, "w")  # noqa: SIM115
    threading.Thread(target=end_with_parent, daemon=True).start()
