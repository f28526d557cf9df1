"""CaDiCaL, by way of python-sat. Only for a child process: nothing but a kill stops it safely."""

from collections.abc import Iterator, Sequence
from itertools import count, islice

from sparselife.model.geometry import Cell
from sparselife.searches.sat.formula import TRUE, Formula

# In a round, which takes about a second. Other threads can run only between rounds.
_CONFLICTS = 20_000


class Solver:
    def __init__(self, formula: Formula, tries_dead_first: bool = False) -> None:
        from pysat.solvers import Cadical195

        self._formula, self._cadical = formula, Cadical195()
        if tries_dead_first:  # "lucky" would first try all cells alive
            self._cadical.configure({"phase": 0, "lucky": 0})
        for clause in formula.clauses():
            self._cadical.add_clause(clause)

    def is_solvable(self, rounds: int | None = None) -> bool | None:
        """Return whether there is an answer; None if that is still open after so many rounds."""
        for _ in islice(count(), rounds):
            self._cadical.conf_budget(_CONFLICTS)
            if (result := self._cadical.solve_limited()) is not None:
                return bool(result)
        return None

    def answer(self) -> list[Cell]:
        holding = set(self._cadical.get_model())
        return [cell for cell, literal in self._formula.answer.items() if literal in holding]

    def smaller_answers(self, best: Sequence[Cell]) -> Iterator[list[Cell]]:
        """Yield ever smaller answers, until there is proved to be no other."""
        from pysat.card import ITotalizer

        grid = self._formula.answer
        unknowns = [grid[cell] for cell in _patch_by_patch(list(grid)) if grid[cell] != TRUE]
        given = len(grid) - len(unknowns)
        if len(best) == given:
            return
        counter = ITotalizer(
            unknowns, ubound=len(best) - given - 1, top_id=self._formula.last_unknown
        )
        more_than = counter.rhs
        self._cadical.append_formula(counter.cnf.clauses)
        while len(best) > given:
            self._cadical.add_clause([-more_than[len(best) - given - 1]])
            if not self.is_solvable():
                return
            yield (best := self.answer())


def _patch_by_patch(cells: list[Cell]) -> list[Cell]:
    """Return the cells with neighbours together: sums of patches prove more than sums of rows."""
    if len(cells) < 2:
        return cells
    width, height = (max(each) - min(each) for each in zip(*cells, strict=True))
    cells = sorted(cells, key=lambda cell: cell if width >= height else cell[::-1])
    half = len(cells) // 2
    return _patch_by_patch(cells[:half]) + _patch_by_patch(cells[half:])
