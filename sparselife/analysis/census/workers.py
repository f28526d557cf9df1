"""A census's batches, run in this process, on every core, or on a Dask cluster."""

import multiprocessing
import os
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, Executor, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from itertools import islice
from typing import NamedTuple

from sparselife.analysis.census.soups import run_batch
from sparselife.analysis.census.totals import CensusTotals
from sparselife.engines.compiler.loader import has_compiler
from sparselife.errors import LifeError
from sparselife.errors.remedies import FewerJobs
from sparselife.model.rule import Rule
from sparselife.support.cancellation import Cancellation
from sparselife.support.text import quoted, strip_controls

_CONNECT_SECONDS = 10
_QUEUED_PER_WORKER = 3


class _Pool(NamedTuple):
    executor: Executor
    workers: Callable[[], int]  # a cluster's can change


def run(
    totals: CensusTotals,
    rule: Rule,
    seed: str,
    count: int,
    jobs: int | None = None,
    scheduler: str | None = None,
    watch: Callable[[int], None] = lambda soups: None,
    cancellation: Cancellation | None = None,
) -> None:
    """Add to the totals batch by batch, so that they hold what was finished if this raises."""
    cancellation = cancellation or Cancellation()
    size = 250 if has_compiler() else 4  # about a tenth of a second
    batches = (range(start, min(start + size, count)) for start in range(0, count, size))
    # Starting a process takes as long as a few batches do.
    jobs = min(jobs, -(-count // size)) if jobs else min(_cores(), count // (4 * size))

    def add(batch: CensusTotals) -> None:
        with cancellation.deferred():
            totals.add(batch)
        cancellation.check()

    if scheduler is None and jobs <= 1:
        for batch in batches:
            add(run_batch(rule, seed, batch))
            watch(totals.soups)
        return
    with _cluster(scheduler) if scheduler is not None else _processes(jobs) as pool:
        pending: set[Future[CensusTotals]] = set()
        while totals.soups < count:
            # Only a few batches wait at a time, so memory does not grow with the count.
            room = max(0, _QUEUED_PER_WORKER * pool.workers() - len(pending))
            with cancellation.starting_workers():
                pending |= {
                    pool.executor.submit(run_batch, rule, seed, batch)
                    for batch in islice(batches, room)
                }
            done, pending = wait(pending, 0.2, FIRST_COMPLETED)
            for future in done:
                add(future.result())
            watch(totals.soups)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def _processes(jobs: int) -> Iterator[_Pool]:
    others = set(multiprocessing.active_children())
    # Not forked: the shell and the viewport have threads.
    executor = ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn"), _end_with_parent)
    try:
        yield _Pool(executor, lambda: jobs)
    except BrokenProcessPool:
        raise LifeError("a worker process was killed", FewerJobs()) from None
    finally:
        for worker in set(multiprocessing.active_children()) - others:
            worker.terminate()
        executor.shutdown()


def _end_with_parent() -> None:
    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    # Ctrl-C and a hang-up are the parent's business, and errors go back to it with the results.
    if hasattr(os, "setpgrp"):
        os.setpgrp()
    sys.stderr = open(os.devnull, "w")  # noqa: SIM115
    threading.Thread(target=watch, daemon=True).start()


@contextmanager
def _cluster(address: str) -> Iterator[_Pool]:
    try:
        from distributed import Client
    except ImportError:
        raise LifeError("a scheduler needs Dask; install the extra sparselife[cluster]") from None
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, TypeError) as error:
        raise LifeError(f"no Dask scheduler answers at {quoted(address)}: {error}") from None
    with client:
        try:
            # Dask gives a dead worker's batches to another.
            yield _Pool(
                client.get_executor(pure=False), lambda: sum(client.nthreads().values()) or 1
            )
        except BrokenPipeError:
            raise
        except Exception as error:  # whatever a worker raised, or the loss of the scheduler
            cause = strip_controls(f"{type(error).__name__}: {error}")[:200]
            raise LifeError(
                f"the cluster failed ({cause}); its workers need this version of sparselife"
            ) from error
