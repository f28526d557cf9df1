"""A census's batches, run in this process, on every core, or on a Dask cluster."""

import os
from collections import deque
from collections.abc import Generator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from itertools import islice
from typing import NamedTuple

from sparselife import jit
from sparselife.engines.controls import Controls
from sparselife.search.census.hauls import Haul, run_batch
from sparselife.search.census.totals import CensusTotals
from sparselife.search.cluster import cluster
from sparselife.search.processes import processes

_QUEUED_PER_WORKER = 3
_AHEAD_PER_WORKER = 64  # batches that may be finished while an earlier one is not


class Workforce(NamedTuple):
    jobs: int | None = None
    scheduler: str | None = None


def batches(
    totals: CensusTotals, haul: Haul, count: int, controls: Controls, force: Workforce
) -> Generator[CensusTotals, None, None]:
    """Those that the totals lack, in their order; and an empty one now and then, while waiting.

    Only a few are under way at a time, so memory does not grow with the count.
    """
    size = 4 if not jit.works() else 250  # about a tenth of a second, in most rules
    first, left = totals.soups, count - totals.soups
    ranges = (range(start, min(start + size, count)) for start in range(first, count, size))
    # Starting a process takes as long as some batches do.
    jobs = min(force.jobs, -(-left // size)) if force.jobs else min(_cores(), left // (8 * size))
    if force.scheduler is None and jobs <= 1:
        yield from (run_batch(haul, each, totals.bar) for each in ranges)
        return
    pool = (
        processes(jobs, controls) if force.scheduler is None else cluster(force.scheduler, controls)
    )
    with pool as (submit, workers):
        queue: deque[Future[CensusTotals]] = deque()
        while True:
            running, crew = [each for each in queue if not each.done()], workers()
            room = min(
                _QUEUED_PER_WORKER * crew - len(running), _AHEAD_PER_WORKER * crew - len(queue)
            )
            fresh = [submit(run_batch, haul, r, totals.bar) for r in islice(ranges, max(0, room))]
            queue += fresh
            if not queue:
                return
            if not queue[0].done():
                wait(running + fresh, 0.2, FIRST_COMPLETED)
            yield queue.popleft().result() if queue[0].done() else CensusTotals()


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
