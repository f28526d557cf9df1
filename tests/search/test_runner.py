"""The runner, with a search that only counts."""

from functools import partial
from itertools import count

import pytest

from sparselife.engines.stepper import Controls
from sparselife.searches import runner
from sparselife.searches.runner import Checkpoint, Resources, Search


class Counting(Search):
    def __init__(self, end, found=()):
        self.end, self.found = end, list(found)

    def tasks(self):
        return (
            partial(range, n, min(n + 3, self.end)) for n in range(len(self.found), self.end, 3)
        )

    def take(self, result):
        self.found.append(result)

    def progress(self, seconds):
        return len(self.found), ""

    def jobs(self, wanted):
        return wanted

    def state(self):
        return self.found


@pytest.mark.parametrize("jobs", [1, 3])
def test_results_come_in_the_order_of_their_tasks(jobs):
    search = Counting(600)
    assert runner.run(search, Resources(jobs), Controls.unwatched()) is None
    assert search.found == list(range(600))


def test_a_search_that_ran_out_of_time_goes_on_from_its_file(monkeypatch):
    monkeypatch.setattr(runner, "monotonic", count().__next__)
    file = Checkpoint("kept", "count", 1)
    runner.run(Counting(10**9), Resources(1, timeout=10), Controls.unwatched(), file)
    search = Counting(30, file.read(list))
    assert 0 < len(search.found) < 30
    runner.run(search, Resources(1), Controls.unwatched(), file)
    assert file.read(list) == list(range(30))
