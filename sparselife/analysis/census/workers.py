"""A census's batches, run in this process, on every core, or on a Dask cluster."""

import os
from concurrent.futures import FIRST_COMPLETED, Future, wait
from itertools import islice

from sparselife.analysis.census.cluster import cluster
from sparselife.analysis.census.processes import processes
from sparselife.analysis.census.soups import run_batch
from sparselife.analysis.census.totals import CensusTotals
from sparselife.engines.compiler import loader
from sparselife.engines.controls import Controls
from sparselife.model.rules.rule import Rule

_QUEUED_PER_WORKER = 3


def run(
    totals: CensusTotals,
    rule: Rule,
    seed: str,
    count: int,
    controls: Controls,
    jobs: int | None = None,
    scheduler: str | None = None,
) -> None:
    """Add to the totals batch by batch, so that they hold what was finished if this raises."""
    size = 250 if loader.works() else 4  # about a tenth of a second
    batches = (range(start, min(start + size, count)) for start in range(0, count, size))
    # Starting a process takes as long as a few batches do.
    jobs = min(jobs, -(-count // size)) if jobs else min(_cores(), count // (4 * size))
    with controls.progress("soups", count) as show:

        def add(batch: CensusTotals) -> None:
            with controls.cancellation.deferred():
                totals.add(batch)
            controls.cancellation.check()

        if scheduler is None and jobs <= 1:
            for batch in batches:
                add(run_batch(rule, seed, batch))
                show(totals.soups)
            return
        pool = processes(jobs, controls) if scheduler is None else cluster(scheduler, controls)
        with pool as (submit, workers):
            pending: set[Future[CensusTotals]] = set()
            while totals.soups < count:
                # Only a few batches wait at a time, so memory does not grow with the count.
                room = max(0, _QUEUED_PER_WORKER * workers() - len(pending))
                pending |= {submit(run_batch, rule, seed, batch) for batch in islice(batches, room)}
                done, pending = wait(pending, 0.2, FIRST_COMPLETED)
                for future in done:
                    add(future.result())
                show(totals.soups)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
